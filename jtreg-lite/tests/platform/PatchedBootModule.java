/*
 * @test
 * @summary --patch-module replaces a class of java.base, and -Xbootclasspath/a adds one to the boot loader.
 * @key no-compare
 * @library /lib
 * @run main/othervm PatchedBootModule
 */
import java.nio.charset.StandardCharsets;
import java.nio.file.*;

public class PatchedBootModule {
    public static class Child {
        public static void main(String[] args) {
            System.out.println(java.util.OptionalInt.empty() + " from loader " + Child.class.getClassLoader());
        }
    }

    public static void main(String[] args) throws Exception {
        String name = "java/util/OptionalInt.class";
        String original = new String(Object.class.getResourceAsStream("/" + name).readAllBytes(), StandardCharsets.ISO_8859_1);
        Files.createDirectories(Path.of("patch/java/util"));
        Files.writeString(Path.of("patch", name), original.replace("OptionalInt.empty", "OptionalInt.patch"), StandardCharsets.ISO_8859_1);
        ChildVm.run("--patch-module", "java.base=patch", "PatchedBootModule$Child").require("OptionalInt.patch from loader jdk.");
        ChildVm.run("-Xbootclasspath/a:" + System.getProperty("java.class.path"), "PatchedBootModule$Child").require("OptionalInt.empty from loader null");
        ChildVm.run("--patch-module=java.base=a", "--patch-module=java.base=b", "-version").require("java.base more than once to");

        String root = new String(Object.class.getResourceAsStream("Object.class").readAllBytes(), StandardCharsets.ISO_8859_1);
        Files.createDirectories(Path.of("patch/java/lang"));
        Files.writeString(Path.of("patch/java/lang/Object.class"), root.replace("equals", "equalz"), StandardCharsets.ISO_8859_1);
        ChildVm.run("--patch-module", "java.base=patch", "PatchedBootModule$Child").require("Incompatible definition of java.lang.Object");
    }
}
