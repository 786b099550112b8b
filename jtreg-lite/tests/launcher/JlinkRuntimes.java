/*
 * @test
 * @summary A compressed jlink runtime boots with its built-in options, by JAVA_HOME or with libjvm.so copied into it.
 * @key no-compare
 * @requires vm.flagless
 * @library /lib
 */
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.stream.Stream;

public class JlinkRuntimes {
    public static class Report {
        public static void main(String[] args) {
            System.out.println(System.getProperty("java.vm.vendor") + " " + ModuleLayer.boot() + " " + System.getProperty("kept")
                    + " " + System.getProperty("replaced") + " " + Stream.of(61).map(Duration::ofSeconds).toList() + " at " + System.getProperty("java.home"));
        }
    }

    static ChildVm.Result report(Path program, Object javaHome) throws Exception {
        ProcessBuilder command = ChildVm.command(program, "-Xshare:off", "-Dreplaced=given", "JlinkRuntimes$Report");
        command.environment().put("JAVA_HOME", javaHome.toString());
        return ChildVm.resultOf(command.start()).requireSuccess().require("minispot java.base built-in given [PT1M1S] at ");
    }

    static void check(String name, String compression) throws Exception {
        Path runtime = Path.of(name).toAbsolutePath(), jdk = Path.of(System.getProperty("test.jdk"));
        ChildVm.resultOf(new ProcessBuilder(jdk + "/bin/jlink", "-J-XX:TieredStopAtLevel=1", "--add-modules=java.base", compression,
                "--add-options=-Dkept=built-in -Dreplaced=built-in", "--output", name).redirectErrorStream(true).start()).requireSuccess();

        // A copy of minispot, since it keeps a home for each JDK that it has run on.
        Path vm = ChildVm.LAUNCHER.getParent().resolveSibling("lib/minispot/libjvm.so");
        Files.copy(vm, Files.createDirectories(Path.of(name + "-vm/lib/minispot")).resolve("libjvm.so"));
        Path launcher = Files.copy(ChildVm.LAUNCHER, Files.createDirectories(Path.of(name + "-vm/bin")).resolve("minispot"));
        String home = report(launcher, runtime).output().strip().replaceFirst(".* at ", "");
        report(Path.of(home, "bin/java"), jdk).require(" at " + home + "\n");

        Files.copy(vm, runtime.resolve("lib/server/libjvm.so"), StandardCopyOption.REPLACE_EXISTING);
        report(runtime.resolve("bin/java"), jdk).require(" at " + runtime + "\n");
    }

    public static void main(String[] args) throws Exception {
        check("zipped", "--compress=2");
        check("shared-strings", "--compress=1:filter=/java.base/java/lang/*,/java.base/java/time/*");
    }
}
