/*
 * @test
 * @summary The beans turn the logs of classes and of collections on and off.
 * @key no-compare
 * @library /lib
 * @run main/othervm VerboseBeans
 */
import java.lang.management.ManagementFactory;

public class VerboseBeans {
    static class Before {}

    static class During {}

    static class After {}

    public static class Child {
        static void setVerbose(boolean isVerbose) {
            ManagementFactory.getClassLoadingMXBean().setVerbose(isVerbose);
            ManagementFactory.getMemoryMXBean().setVerbose(isVerbose);
        }

        public static void main(String[] args) {
            new Before();
            System.gc();
            setVerbose(true);
            new During();
            System.gc();
            setVerbose(false);
            new After();
            System.gc();
        }
    }

    public static void main(String[] args) throws Exception {
        String log = ChildVm.run("VerboseBeans$Child").requireSuccess().require("VerboseBeans$During").output();
        ChildVm.check(!log.contains("$Before") && !log.contains("$After"), "a class is logged while the log is off:\n" + log);
        ChildVm.check(log.lines().filter(line -> line.contains("System.gc()")).count() == 1, "not one collection:\n" + log);
    }
}
