/*
 * @test
 * @summary A VM's counters are its user's alone, obey their flags, and leave no file behind, even after a kill.
 * @key no-compare
 * @requires vm.flagless
 * @library /lib
 * @run main/othervm CounterFiles
 */
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;

public class CounterFiles {
    public static void main(String[] args) throws Exception {
        RunningVm killed = new RunningVm("RunningVm");
        killed.awaitCounters();
        ChildVm.check(PosixFilePermissions.toString(Files.getPosixFilePermissions(killed.counterFile())).equals("rw-------"), "others may read");
        try (RunningVm unshared = new RunningVm("-XX:+PerfDisableSharedMem", "RunningVm");
             RunningVm without = new RunningVm("-XX:-UsePerfData", "RunningVm");
             RunningVm neighbour = new RunningVm("RunningVm")) {
            neighbour.awaitCounters();
            killed.process.destroyForcibly().waitFor();
            try (RunningVm next = new RunningVm("RunningVm")) {
                next.awaitCounters();
                RunningVm.await("the removal of a dead VM's file", () -> !Files.exists(killed.counterFile()));
                ChildVm.check(Files.exists(neighbour.counterFile()), "a live VM's file has gone");
            }
            for (RunningVm vm : new RunningVm[] {unshared, without}) {
                vm.jcmd("VM.uptime").requireSuccess();
                ChildVm.check(!Files.exists(vm.counterFile()), "there is a file");
            }
            neighbour.process.destroy();
            neighbour.process.waitFor();
            ChildVm.check(!Files.exists(neighbour.counterFile()), "SIGTERM has left a file");
        }
    }
}
