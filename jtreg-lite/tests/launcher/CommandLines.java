/*
 * @test
 * @summary Files of options as editors save them, and the messages for a command line that cannot work.
 * @key no-compare
 * @requires vm.flagless
 */
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

public class CommandLines {
    static class Show {
        public static void main(String[] args) {
            System.out.println("value=[" + System.getProperty("value") + "] " + Arrays.toString(args));
        }
    }

    static final String SHOW = Show.class.getName();
    static final int MAJOR_VERSION_OF_JAVA_1 = 45;

    public static void main(String[] args) throws Exception {
        optionFiles();
        badOptions();
        badClasses();
    }

    static void optionFiles() throws Exception {
        Files.writeString(Path.of("bom"), "\uFEFF-Dvalue=\"a b\"\r\n# comment\r\n" + SHOW + " x\r\n");
        expect(0, "value=[a b] [x, @bom]", "@bom", "@bom");
        Files.writeString(Path.of("wide"), "-Dvalue=1", UTF_16);
        expect(1, "'wide' is UTF-16", "@wide", SHOW);
        Files.write(Path.of("huge"), new byte[17 << 20]);
        expect(1, "larger than 16 MB", "@huge", SHOW);
        expect(1, "Could not open 'absent'", "@absent", SHOW);

        Files.writeString(Path.of("options"), "\uFEFF-Dvalue='from file'\r\n-Xint\r\n");
        expect(0, "value=[from file]", "-XX:VMOptionsFile=options", SHOW);
        Files.writeString(Path.of("flags"), "# comment\r\n+UseSerialGC\r\nTieredStopAtLevel=0\r\n");
        expect(0, "interpreted mode", "-XX:Flags=flags", "-version");
        Files.writeString(Path.of("commands"), "\uFEFFquiet\rexclude java/lang/String hashCode\r\nexcluder A.b\n");
        expect(0, "Unrecognized option 'excluder'", "-XX:CompileCommandFile=commands", SHOW);
    }

    static void badOptions() throws Exception {
        expect(1, "Did you mean '(+/-)PrintCompilation'?", "-XX:+PrintCompilaton", SHOW);
        expect(1, "did you mean '-Xbatch'?", "-Xbacth", SHOW);
        expect(0, "value=[null]", "-XX:+PrintCompilaton", "-XX:+IgnoreUnrecognizedVMOptions", SHOW);
        expect(1, "write -XX:+Inline or -XX:-Inline", "-XX:Inline=true", SHOW);
        expect(1, "Invalid heap size: -Xmx1.5g", "-Xmx1.5g", SHOW);
        expect(Map.of("JAVA_TOOL_OPTIONS", "-Dvalue='open"), 1, "Unmatched quote", SHOW);
        expect(Map.of("JAVA_HOME", "/"), 0, "JAVA_HOME (/) is not a JDK; using /", "-version");
    }

    static void badClasses() throws Exception {
        expect(1, "Could not find or load main class Absent", "Absent");
        expect(1, "Main method not found in class java.lang.Object", "java.lang.Object");
        byte[] bytes = Files.readAllBytes(Path.of(System.getProperty("test.classes"), SHOW + ".class"));
        Files.write(Path.of(SHOW + ".class"), Arrays.copyOf(bytes, bytes.length / 2));
        expect(1, "ClassFormatError", "-cp", ".", SHOW);
        int release = Runtime.version().feature();
        bytes[7] = (byte) (MAJOR_VERSION_OF_JAVA_1 + release);  // That of the next release.
        Files.write(Path.of(SHOW + ".class"), bytes);
        expect(1, "UnsupportedClassVersionError", "-cp", ".", SHOW);
        expect(1, "--release " + release, "-cp", ".", SHOW);
    }

    static void expect(int exitCode, String text, String... arguments) throws Exception {
        expect(Map.of(), exitCode, text, arguments);
    }

    static void expect(Map<String, String> variables, int exitCode, String text, String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(System.getProperty("test.vm"), "-cp", System.getProperty("test.classes")));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().putAll(variables);
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != exitCode || !output.contains(text)) {
            throw new AssertionError(command + " should say \"" + text + "\", but ended with " + process.exitValue() + ":\n" + output);
        }
    }
}
