/*
 * @test
 * @summary What docs/limits.md lists as unsupported is refused by name.
 * @key no-compare
 * @library /lib
 * @run main/othervm Refusals
 */
public class Refusals {
    public static class Recorded extends jdk.jfr.Event {
        public static void main(String[] args) {
            new Recorded().commit();
            System.out.println("recorder available: " + jdk.jfr.FlightRecorder.isAvailable());
        }
    }

    static void refused(String option, String message) throws Exception {
        ChildVm.check(ChildVm.run(option, "Refusals$Recorded").require(message).exitCode() == 1, option + " did not stop the VM");
    }

    public static void main(String[] args) throws Exception {
        refused("-Djava.ext.dirs=lib", "is not supported");
        refused("-XX:StartFlightRecording=duration=1s", "Flight Recorder is not supported");
        ChildVm.run("-XX:FlightRecorderOptions=stackdepth=256", "-version").requireSuccess().require("Flight Recorder is not supported");
        refused("--add-modules=java.sql,jdk.incubator.foreign", "jdk.incubator.foreign is not supported");
        ChildVm.run("Refusals$Recorded").requireSuccess().require("recorder available: false");
    }
}
