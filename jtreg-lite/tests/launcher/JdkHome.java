/*
 * @test
 * @summary --print-home and java.home name a JDK that runs on minispot, wherever it can be written, and after updates.
 * @key no-compare
 * @requires vm.flagless
 * @library /lib
 */
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

public class JdkHome {
    static final Path JDK = Path.of(System.getProperty("test.jdk"));
    static final Path HERE = Path.of("").toAbsolutePath();
    static final Path LIBRARIES = ChildVm.LAUNCHER.getParent().resolveSibling("lib/minispot");

    public static class Report {
        public static void main(String[] args) {
            System.out.println(System.getProperty("java.vm.name") + " at " + System.getProperty("java.home"));
        }
    }

    static Process start(Map<String, Object> variables, Path program, String... arguments) throws Exception {
        ProcessBuilder command = ChildVm.command(program, arguments);
        command.environment().putAll(Map.of("XDG_DATA_HOME", HERE + "/data", "TMPDIR", HERE + "/tmp", "XDG_CACHE_HOME", HERE + "/cache"));
        command.environment().put("JAVA_HOME", JDK.toString());
        variables.forEach((name, value) -> command.environment().put(name, value.toString()));
        return command.start();
    }

    static Path printedHome(Map<String, Object> variables, Path launcher) throws Exception {
        return Path.of(ChildVm.resultOf(start(variables, launcher, "--print-home")).requireSuccess().output().strip());
    }

    static void requireRunAt(Path home, Process run) throws Exception {
        String output = ChildVm.resultOf(run).requireSuccess().output();
        ChildVm.check(output.equals("minispot 64-Bit Server VM for OpenJDK at " + home + "\n"), "not at " + home + ": " + output);
    }

    static Process report(Map<String, Object> variables, Path program) throws Exception { return start(variables, program, "-Xshare:off", "JdkHome$Report"); }

    /** Gives its launcher. */
    static Path install(String folder) throws Exception {
        Files.copy(LIBRARIES.resolve("libjvm.so"), Files.createDirectories(Path.of(folder, "lib/minispot")).resolve("libjvm.so"));
        return Files.copy(ChildVm.LAUNCHER, Files.createDirectories(HERE.resolve(folder + "/bin")).resolve("minispot"));
    }

    static void everyWayIn() throws Exception {
        Path home = printedHome(Map.of(), ChildVm.LAUNCHER), java = home.resolve("bin/java");
        ChildVm.check(java.toRealPath().equals(java), "a tool that follows links would leave " + home);
        requireRunAt(home, start(Map.of(), ChildVm.LAUNCHER, "-Xshare:on", "JdkHome$Report"));
        requireRunAt(home, start(Map.of("JAVA_HOME", "/absent"), java, "-Xshare:on", "JdkHome$Report"));
        requireRunAt(home, report(Map.of(), Files.createSymbolicLink(HERE.resolve("alternative"), java)));
        requireRunAt(home, report(Map.of("JAVA_HOME", home), ChildVm.LAUNCHER));
        requireRunAt(home, report(Map.of("JAVA_HOME", "", "PATH", home + "/bin"), ChildVm.LAUNCHER));
        requireRunAt(home, start(Map.of(), JDK.resolve("bin/java"), "-XXaltjvm=" + LIBRARIES, "JdkHome$Report"));
        ChildVm.resultOf(start(Map.of(), home.resolve("bin/javap"), "-J-showversion", "JdkHome$Report")).requireSuccess()
                .require("minispot 64-Bit").require("public static void main");
    }

    static void firstRunsAtOnceAndMove() throws Exception {
        Path launcher = install("first");
        List<Process> runs = new ArrayList<>();
        for (int i = 0; i < 4; i++) runs.add(report(Map.of(), launcher));
        Path home = printedHome(Map.of(), launcher);
        for (Process run : runs) requireRunAt(home, run);

        Path moved = Files.move(HERE.resolve("first"), HERE.resolve("moved here"));
        Path movedHome = moved.resolve(HERE.resolve("first").relativize(home));
        requireRunAt(movedHome, report(Map.of(), movedHome.resolve("bin/java")));

        Files.delete(movedHome.resolve("bin/java"));
        ChildVm.check(printedHome(Map.of(), moved.resolve("bin/minispot")).equals(movedHome), "the home did not move with its tree");
        requireRunAt(movedHome, report(Map.of(), movedHome.resolve("bin/java")));
    }

    /** A file in a folder's place stops root too. */
    static void unwritablePlaces() throws Exception {
        Path launcher = install("read-only");
        Path file = Files.createFile(HERE.resolve("read-only/lib/minispot/homes"));
        Path ownHome = printedHome(Map.of(), launcher);
        ChildVm.check(ownHome.startsWith(HERE.resolve("data/minispot")), "not in the user's folder: " + ownHome);
        requireRunAt(ownHome, report(Map.of(), ownHome.resolve("bin/java")));

        Map<String, Object> withoutData = Map.of("XDG_DATA_HOME", file);
        Path temporaryHome = printedHome(withoutData, launcher);
        ChildVm.check(temporaryHome.startsWith(HERE.resolve("tmp")), "not in the temporary folder: " + temporaryHome);
        requireRunAt(temporaryHome, report(withoutData, launcher));

        Files.setPosixFilePermissions(temporaryHome.getParent().getParent(), PosixFilePermissions.fromString("rwxrwxrwx"));
        ChildVm.resultOf(report(withoutData, launcher)).requireSuccess().require("cannot make a JDK home").require(" at " + JDK + "\n");
        ChildVm.check(ChildVm.resultOf(start(withoutData, launcher, "--print-home")).require("set XDG_DATA_HOME").exitCode() == 1, "it printed a home");
    }

    static void update() throws Exception {
        Path jdk = HERE.resolve("jdk"), launcher = install("updated");
        Files.createDirectories(jdk.resolve("lib"));
        try (Stream<Path> files = Files.list(JDK.resolve("lib"))) {
            for (Path file : files.toList()) Files.createSymbolicLink(jdk.resolve("lib").resolve(file.getFileName()), file);
        }
        Files.copy(JDK.resolve("bin/java"), Files.createDirectories(jdk.resolve("bin")).resolve("java"));
        Files.writeString(jdk.resolve("bin/changed"), "old");
        Files.writeString(jdk.resolve("bin/dropped"), "old");
        Files.writeString(jdk.resolve("lib/dropped"), "old");
        Path home = printedHome(Map.of("JAVA_HOME", jdk), launcher);

        Files.writeString(jdk.resolve("bin/changed"), "new");
        Files.move(jdk.resolve("bin/dropped"), jdk.resolve("bin/added"));
        Files.move(jdk.resolve("lib/dropped"), jdk.resolve("lib/added"));
        requireRunAt(home, report(Map.of(), home.resolve("bin/java")));
        ChildVm.check(Files.readString(home.resolve("bin/changed")).equals("new"), "an old launcher was kept");
        for (String folder : List.of("bin", "lib")) {
            ChildVm.check(Files.exists(home.resolve(folder + "/added")), "nothing was added to " + folder);
            ChildVm.check(Files.notExists(home.resolve(folder + "/dropped"), LinkOption.NOFOLLOW_LINKS), "nothing was dropped from " + folder);
        }
    }

    public static void main(String[] args) throws Exception {
        everyWayIn();
        firstRunsAtOnceAndMove();
        unwritablePlaces();
        update();
    }
}
