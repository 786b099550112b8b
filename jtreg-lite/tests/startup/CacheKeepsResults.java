/*
 * @test
 * @summary Programs and options that could tell a cached class from a loaded one get the same result with a cache.
 * @key no-compare
 * @requires vm.compMode == "Xmixed"
 * @library /lib
 * @run main/othervm/timeout=600 CacheKeepsResults
 */
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.IntStream;

public class CacheKeepsResults {
    static final String LABEL = "public class Label { public static String text() { return \"first\"; } }";

    public static void main(String[] args) throws Exception {
        compile(LABEL, "first");
        compile(LABEL.replace("first", "second"), "second");
        repeatedEntry();
        lenientOptions();
        writtenClass();
        internedString();
        packageByName();
        // From JDK 18 a manager needs -Djava.security.manager, which rules out the image and the cache.
        if (Runtime.version().feature() < 18) lateSecurityManager();
        refusedCache();
    }

    static void repeatedEntry() throws Exception {
        compile("public class Shows { public static void main(String[] a) { System.out.println(Label.text()); } }",
                "shows", "-cp", "first");
        run("-XX:AOTCacheOutput=shows.aot -cp shows:shows:first Shows").require("first");
        run("-verbose -XX:AOTCache=shows.aot -cp shows:shows:first Shows").require("Label source: application cache");
        run("-XX:AOTCache=shows.aot -cp shows:second:first Shows").require("second");
    }

    static void lenientOptions() throws Exception {
        compile("public class Preview { public static void main(String[] a) { System.out.println(\"ran\"); } }", "preview");
        // No feature is in preview in every release, so this sets the minor version that says one is used.
        Path file = Path.of("preview/Preview.class");
        Files.write(file, ByteBuffer.wrap(Files.readAllBytes(file)).putShort(4, (short) 0xffff).array());
        run("--enable-preview -XX:+AOTCompileAll -XX:AOTCacheOutput=preview.aot -cp preview").requireSuccess();
        run("--enable-preview -XX:AOTCache=preview.aot -cp preview Preview").require("ran");
        run("-XX:AOTCache=preview.aot -cp preview Preview").require("UnsupportedClassVersionError");
    }

    static void writtenClass() throws Exception {
        compile("""
                import java.nio.file.*;

                public class Writes {
                    public static void main(String[] args) throws Exception {
                        Files.write(Path.of("writes/Label.class"), Files.readAllBytes(Path.of(args[0], "Label.class")));
                        System.out.println("loaded " + Class.forName("Label").getMethod("text").invoke(null));
                    }
                }""", "writes");
        // The write comes within a tick of the kernel's clock after the start, so the tick's phase matters.
        for (int round = 0; round < 4; round++) {
            Files.write(Path.of("writes/Writes.class"), Files.readAllBytes(Path.of("writes/Writes.class")));
            run("-XX:AOTCacheOutput=writes.aot -cp writes Writes first").require("loaded first");
            run("-verbose -XX:AOTCache=writes.aot -cp writes Writes second")
                    .require("Writes source: application cache").require("loaded second");
        }
    }

    static void internedString() throws Exception {
        compile("""
                public class Interns {
                    public static void main(String[] args) {
                        String made = new StringBuilder("marz").append("ipan").toString();
                        made.intern();
                        System.out.println("same " + (made == "marzipan"));
                    }
                }""", "interns");
        run("-XX:AOTCacheOutput=interns.aot -cp interns Interns").require("same true");
        run("-verbose -XX:AOTCache=interns.aot -cp interns Interns")
                .require("Interns source: application cache").require("same true");
    }

    static void packageByName() throws Exception {
        compile("package late; public class Late {}", "asks");
        compile("""
                public class Asks {
                    public static void main(String[] args) {
                        System.out.println("before " + Package.getPackage("late"));
                        new late.Late();
                    }
                }""", "asks", "-cp", "asks");
        run("-XX:AOTCacheOutput=asks.aot -cp asks Asks").require("before null");
        run("-verbose -XX:AOTCache=asks.aot -cp asks Asks").require("source: application cache").require("before null");
    }

    /** The recorded run has no manager, so the cache holds the call linked. */
    static void lateSecurityManager() throws Exception {
        compile("""
                public class Guarded {
                    public static void main(String[] args) {
                        if (args.length > 0) System.setSecurityManager(new SecurityManager());
                        System.out.println("signal " + new sun.misc.Signal("TERM").getNumber());
                    }
                }""", "guarded", "-nowarn");
        run("-XX:AOTCacheOutput=guarded.aot -cp guarded Guarded").require("signal 15");
        run("-verbose -XX:AOTCache=guarded.aot -cp guarded Guarded guard")
                .require("Guarded source: application cache").require("accessClassInPackage.sun.misc");
    }

    static void refusedCache() throws Exception {
        compile("""
                public class Many {
                    public static void main(String[] args) throws Exception {
                        for (int i = 0; i < 120; i++) Class.forName("Many$C" + i);
                    }
                    %s
                }""".formatted(IntStream.range(0, 120).mapToObj(i -> "class C" + i + " {}").collect(joining())), "many");
        String command = "-XX:+AutoCache -Djava.lang.Integer.IntegerCache.high=1000 -cp many Many";
        run(command).requireSuccess();
        Path cache;
        try (var files = Files.newDirectoryStream(Path.of("cache/minispot"), "app-*.image")) {
            cache = files.iterator().next();
        }
        FileTime made = Files.getLastModifiedTime(cache);
        run("-verbose " + command).require("IntegerCache.high is set");
        ChildVm.check(Files.getLastModifiedTime(cache).equals(made), "the cache was filled again");
    }

    static ChildVm.Result run(String command) throws Exception {
        ProcessBuilder builder = ChildVm.command(ChildVm.LAUNCHER, command.split(" "));
        builder.environment().put("XDG_CACHE_HOME", Path.of("cache").toAbsolutePath().toString());
        return ChildVm.resultOf(builder.start());
    }

    static void compile(String source, String folder, String... options) throws IOException {
        String name = source.replaceAll("(?s).*?public class (\\w+).*", "$1.java");
        List<String> words = new ArrayList<>(List.of(options));
        words.addAll(List.of("-d", folder, Files.writeString(Path.of(name), source).toString()));
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
        ChildVm.check(javac.run(System.out, System.err, words.toArray(String[]::new)) == 0, "javac failed");
    }
}
