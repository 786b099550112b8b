/*
 * @test
 * @summary A crash, also one that a lack of memory asks for, writes ErrorFile, runs OnError and leaves no other file.
 * @key no-compare
 * @requires vm.flagless
 * @library /lib
 * @run main/othervm CrashActions
 */
import java.nio.file.Files;
import java.nio.file.Path;

public class CrashActions {
    public static class Greedy {
        public static void main(String[] args) throws Exception {
            RunningVm.beReady();
            System.out.println(new long[Integer.MAX_VALUE].length);
        }
    }

    public static void main(String[] args) throws Exception {
        RunningVm vm = new RunningVm("-XX:+CrashOnOutOfMemoryError", "-XX:-CreateCoredumpOnCrash", "-XX:+StartAttachListener",
                                     "-XX:ErrorFile=crash-%p.log", "-XX:OnError=cp crash-%p.log copy.log; echo 100%% done", "CrashActions$Greedy");
        vm.awaitCounters();
        vm.process.getOutputStream().close();
        vm.readUntil("Aborting due to java.lang.OutOfMemoryError: Requested array size");
        vm.readUntil("echo 100% done");
        ChildVm.check(vm.process.waitFor() == 1, "the exit code is " + vm.process.exitValue());
        String report = Files.readString(Path.of("crash-" + vm.id + ".log"));
        ChildVm.check(report.contains("OutOfMemory encountered") && report.contains("CrashActions$Greedy::main"), report);
        ChildVm.check(Files.readString(Path.of("copy.log")).equals(report), "the commands ran too early");
        ChildVm.check(!Files.exists(vm.socket()) && !Files.exists(vm.counterFile()), "the VM has left a file");
    }
}
