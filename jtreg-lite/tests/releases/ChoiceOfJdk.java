/*
 * @test
 * @summary JAVA_HOME chooses the JDK, or else PATH; an old one is refused by name; a class that is too new gets advice.
 * @key no-compare
 * @requires vm.flagless
 * @library lib /lib
 */
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

public class ChoiceOfJdk {
    static final String HOME = System.getProperty("test.jdk");
    static final int NEWEST_SUPPORTED = 25;

    /** A null `javaHome` leaves the variable out. */
    static ChildVm.Result run(String javaHome, String path, String... arguments) throws Exception {
        ProcessBuilder command = Launches.command(arguments);
        command.environment().compute("JAVA_HOME", (name, old) -> javaHome);
        command.environment().put("PATH", path);
        return ChildVm.resultOf(command.start());
    }

    static ChildVm.Result settings(String javaHome, String path) throws Exception { return run(javaHome, path, "-XshowSettings:properties", "-version"); }

    static String folderWithJava(String name, Path java) throws Exception {
        Path folder = Files.createDirectories(Path.of(name)).toAbsolutePath();
        Files.createSymbolicLink(folder.resolve("java"), java);
        return folder.toString();
    }

    static void choice() throws Exception {
        Launches.write("old/jre/lib/rt.jar", "");
        Path oldJava = Path.of(Launches.write("old/bin/java", "")).toAbsolutePath();
        oldJava.toFile().setExecutable(true);
        String oldPath = folderWithJava("old links", oldJava), ownPath = folderWithJava("own links", Path.of(HOME, "bin/java"));
        String chosen = "java.home = " + System.getProperty("java.home") + "\n";

        settings(HOME + "/", oldPath).requireSuccess().require(chosen).require("java.vm.specification.version = " + Launches.RELEASE);
        settings(null, "/absent:" + ownPath + ":" + oldPath).requireSuccess().require(chosen);
        settings("", ownPath).requireSuccess().require(chosen);
        settings("absent", ownPath).requireSuccess().require("JAVA_HOME (absent) is not a JDK").require(chosen);
        for (ChildVm.Result refusal : new ChildVm.Result[] {settings("old", ownPath), settings(null, oldPath + ":" + ownPath)}) {
            ChildVm.check(refusal.require("/old) is JDK 8 or older").exitCode() == 1, "an old JDK was swapped for another");
        }
    }

    static String complaintAbout(int release, String javaHome) throws Exception {
        byte[] file = Scripts.classFile("Fresh", "java/lang/Object", 0);
        ByteBuffer.wrap(file).putShort(6, (short) (release + 44));
        Files.write(Files.createDirectories(Path.of("classes")).resolve("Fresh.class"), file);
        return run(javaHome, "", "Fresh").output();
    }

    static void advice() throws Exception {
        String recompile = "compile it with --release " + Launches.RELEASE;
        String hopeless = complaintAbout(NEWEST_SUPPORTED + 1, HOME);
        ChildVm.check(hopeless.contains("; " + recompile), hopeless);
        if (Launches.RELEASE == NEWEST_SUPPORTED) return;

        String complaint = complaintAbout(Launches.RELEASE + 1, HOME);
        ChildVm.check(complaint.contains(", or " + recompile), complaint);
        Matcher installed = Pattern.compile("run it with JAVA_HOME=(.*), or").matcher(complaint);
        String next = installed.find() ? complaintAbout(Launches.RELEASE + 1, installed.group(1)) : null;
        ChildVm.check(next != null ? next.contains("Main method not found") : complaint.contains("install JDK "), complaint + next);
    }

    public static void main(String[] args) throws Exception {
        choice();
        advice();
    }
}
