/*
 * @test
 * @summary A flag that guards a process takes effect or gets a warning. Only tuning is ignored in silence.
 * @key no-compare
 * @requires vm.flagless
 * @library /lib
 * @run main/othervm GuardingFlags
 */
import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

public class GuardingFlags {
    static Object answer(String question) throws Exception {
        Runtime runtime = Runtime.getRuntime();
        switch (question) {
            case "heap": return runtime.maxMemory() >> 20;
            case "first heap": return runtime.totalMemory() >= 150 << 20;
            case "files": return ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getMaxFileDescriptorCount();
            case "boxes": return Integer.valueOf(900) == Integer.valueOf(900);
            case "direct": return ByteBuffer.allocateDirect(1).capacity();
            case "array": return new long[Integer.MAX_VALUE].length;
            case "soft":
                SoftReference<Object> soft = new SoftReference<>(new Object());
                for (int i = 0; i < 3; i++) {
                    Thread.sleep(5);
                    System.gc();
                }
                return soft.get() == null ? "cleared" : "kept";
            default: return "nothing";
        }
    }

    static ChildVm.Result ask(String question, String... flags) throws Exception {
        List<String> words = new ArrayList<>(List.of("sh", "-c", "ulimit -Sn 333 && exec \"$@\"", "sh"));
        words.addAll(ChildVm.command(ChildVm.LAUNCHER, flags).command());
        words.addAll(List.of("GuardingFlags", question));
        return ChildVm.resultOf(new ProcessBuilder(words).redirectErrorStream(true).start());
    }

    static void expect(String answer, String question, String... flags) throws Exception {
        String output = ask(question, flags).requireSuccess().output();
        ChildVm.check(output.equals(answer + "\n"), List.of(flags) + " gave " + output);
    }

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            System.out.println(answer(args[0]));
            return;
        }
        expect("256", "heap", "-XX:MaxRAM=1g");
        expect("1024", "heap", "-XX:MaxRAM=1g", "-XX:MaxRAMFraction=1");
        expect("512", "heap", "-XX:MaxRAM=1g", "-XX:MaxRAMFraction=1", "-XX:MaxRAMPercentage=50");
        expect("125", "heap", "-XX:MaxRAM=300m");
        expect("100", "heap", "-XX:MaxRAM=200m");
        expect("40", "heap", "-XX:MaxRAM=200m", "-XX:MinRAMPercentage=20");
        expect("true", "first heap", "-XX:MaxRAM=1g", "-XX:InitialRAMPercentage=15");
        expect("333", "files", "-XX:-MaxFDLimit");
        expect("true", "boxes", "-XX:AutoBoxCacheMax=1000");
        expect("kept", "soft");
        expect("cleared", "soft", "-XX:SoftRefLRUPolicyMSPerMB=0");
        ask("direct", "-XX:MaxDirectMemorySize=0").require("OutOfMemoryError");
        ask("array", "-XX:OnOutOfMemoryError=echo alarm$((6 * 7)); kill -0 %p && echo it'' lives").require("alarm42").require("it lives");
        ChildVm.check(ask("array", "-XX:+ExitOnOutOfMemoryError").exitCode() == 3, "the process went on");

        expect("nothing", "", "-XX:+UseG1GC", "-XX:G1ConcRSLogCacheSize=8", "-XX:-ShowMessageBoxOnError", "-XX:+ClassUnloading");
        for (String flag : List.of("-XX:+ShowMessageBoxOnError", "-XX:SelfDestructTimer=9", "-XX:-ClassUnloading", "-verbose:module")) {
            ask("", flag).requireSuccess().require("warning: " + flag + " has no effect");
        }
        expect("nothing", "", "-XX:SelfDestructTimer=9", "-XX:-PrintWarnings");
    }
}
