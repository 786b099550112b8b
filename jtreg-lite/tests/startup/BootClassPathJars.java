/*
 * @test
 * @summary The boot class path reads a jar as the library does: the last of two equal names counts, and a script may come first.
 * @key no-compare
 * @library /lib
 * @run main/othervm BootClassPathJars
 */
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

public class BootClassPathJars {
    public static class Label {
        public static void main(String[] args) {
            System.out.println("edition 1 of loader " + Label.class.getClassLoader());
        }
    }

    public static void main(String[] args) throws Exception {
        String name = "BootClassPathJars$Label";
        String first = new String(BootClassPathJars.class.getResourceAsStream(name + ".class").readAllBytes(), ISO_8859_1);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            zip.putNextEntry(new ZipEntry(name + ".class"));
            zip.write(first.getBytes(ISO_8859_1));
            // The stream refuses a name that it has had, so the second gets its own afterwards.
            zip.putNextEntry(new ZipEntry(name + ".later"));
            zip.write(first.replace("edition 1", "edition 2").getBytes(ISO_8859_1));
        }
        String jar = bytes.toString(ISO_8859_1).replace(name + ".later", name + ".class");
        for (String script : new String[] {"", "#!/bin/sh\nexec java -jar \"$0\"\n"}) {
            Files.writeString(Path.of("label.jar"), script + jar, ISO_8859_1);
            ChildVm.run("-Xbootclasspath/a:label.jar", name).require("edition 2 of loader null");
        }
    }
}
