/*
 * @test
 * @summary Methods and loops are compiled at exactly their thresholds, call counts decay, and sampling finds hot code.
 * @key no-compare
 * @library /lib
 * @run main/othervm ExactThresholds
 */
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

public class ExactThresholds {
    /** Each argument is an action: calls=N, loop=N, sleep=MILLISECONDS, or spin= until the process is ended. */
    public static class Subject {
        static int total;

        static void leaf() {
            total += total >> 1;
        }

        static void loop(int backEdges) {
            for (int i = 0; i < backEdges; i++) total += i;
        }

        public static void main(String[] actions) throws Exception {
            for (String action : actions) {
                String operand = action.substring(action.indexOf('=') + 1);
                if (action.startsWith("calls")) for (int i = Integer.parseInt(operand); i > 0; i--) leaf();
                if (action.startsWith("loop")) loop(Integer.parseInt(operand));
                if (action.startsWith("sleep")) Thread.sleep(Integer.parseInt(operand));
                if (action.startsWith("spin")) while (true) loop(1_000_000);
            }
        }
    }

    static ProcessBuilder subject(String flags, String actions) {
        List<String> words = new ArrayList<>(List.of("-Xbatch", "-XX:+PrintCompilation", "-XX:CompileCommand=quiet"));
        words.add("-XX:CompileCommand=compileonly,ExactThresholds$Subject::l*");
        words.addAll(List.of((flags + " ExactThresholds$Subject " + actions).split(" ")));
        return ChildVm.command(ChildVm.LAUNCHER, words.toArray(String[]::new));
    }

    static void expect(boolean isCompiled, String line, String flags, String actions) throws Exception {
        String log = ChildVm.resultOf(subject(flags, actions).start()).requireSuccess().output();
        boolean wasCompiled = Pattern.compile(line).matcher(log).find();
        ChildVm.check(wasCompiled == isCompiled, flags + " " + actions + " should " + (isCompiled ? "" : "not ") + "give " + line + ":\n" + log);
    }

    static void expectAt(int count, String action, String line, String flags) throws Exception {
        expect(false, line, flags, action + "=" + (count - 1));
        expect(true, line, flags, action + "=" + count);
    }

    static void sampling() throws Exception {
        expect(false, "::leaf", "-XX:+UseSampling -XX:CompileThresholdScaling=20", "calls=5000");
        expect(true, "::leaf", "-XX:-UseSampling -XX:CompileThresholdScaling=20", "calls=5000");
        Process process = subject("-XX:+UseSampling", "spin=").start();
        var log = process.inputReader();
        boolean reachesC2 = log.lines().anyMatch(Pattern.compile(" 4 +\\S+::loop").asPredicate());
        process.destroy();
        ChildVm.check(reachesC2, "sampling never took the loop to tier 4");
    }

    public static void main(String[] args) throws Exception {
        String untiered = "-XX:-TieredCompilation -XX:-UseCounterDecay";
        expectAt(10_000, "calls", "::leaf", untiered);
        expectAt(10_700, "loop", "%.*::loop @", untiered);
        expectAt(500, "calls", "::leaf", untiered + " -XX:CompileThreshold=500");
        expectAt(1_500, "calls", "::leaf", "-client -XX:-UseCounterDecay");
        expect(false, "%", untiered + " -XX:-UseOnStackReplacement", "loop=50000");

        String thresholds = "-XX:Tier3InvocationThreshold=200 -XX:Tier4InvocationThreshold=5000";
        expectAt(200, "calls", " 3 +\\S+::leaf", thresholds);
        expectAt(5_200, "calls", " 4 +\\S+::leaf", thresholds);
        expectAt(200, "calls", " 1 +\\S+::leaf", thresholds + " -XX:TieredStopAtLevel=1");
        expectAt(6_000, "loop", "%.* 3 +\\S+::loop @", "-XX:Tier3BackEdgeThreshold=6000");

        String withAPause = "calls=9000 sleep=1100 calls=2000";
        expect(true, "::leaf", untiered + " -XX:CounterHalfLifeTime=1", withAPause);
        expect(false, "::leaf", "-XX:-TieredCompilation -XX:CounterHalfLifeTime=1", withAPause);
        expect(true, "::loop", "-XX:-TieredCompilation -XX:CounterHalfLifeTime=1", "loop=9000 sleep=1100 loop=2000");
        sampling();
    }
}
