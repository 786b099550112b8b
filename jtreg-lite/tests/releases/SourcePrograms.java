/*
 * @test
 * @summary Source programs: compact, with no .java in the name, spread over files, and failing.
 * @requires jdk.version.major >= 21 & vm.flagless
 * @library lib /lib
 */
public class SourcePrograms {
    public static void main(String[] args) throws Exception {
        String release = "" + Launches.RELEASE;
        Launches.write("script", "#!/usr/bin/env java\nvoid main(String[] args) { System.out.println(args[0] + System.getProperty(\"jdk.launcher.sourcefile\")); }");
        Launches.show("--source", release, "--enable-preview", "script", "from ");

        Launches.write("tree/app/parts/Part.java", "package app.parts; public record Part(int size) { public int fail() { return 1 / size; } }");
        Launches.show(Launches.write("tree/app/Main.java", """
                package app;
                public class Main {
                    public static void main(String[] args) {
                        System.out.println(new app.parts.Part(3));
                        new app.parts.Part(0).fail();
                    }
                }
                """));
        Launches.show(Launches.write("Compact.java", "int code = 7;\nvoid main() { System.exit(code); }"));
    }
}
