/*
 * @test
 * @summary The requests for compilations and the use of the code cache are printed in java's form.
 * @key no-compare
 * @requires vm.flagless
 * @library /lib
 * @run main/othervm TieringLogs
 */
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

public class TieringLogs {
    static final String CODE_CACHE = "CodeCache: size=(\\d+)Kb,? used=(\\d+)Kb,? max_used=(\\d+)Kb,? free=(\\d+)Kb";

    static int hot(int x) { return x * 3; }

    static List<MatchResult> find(String pattern, String flag) throws Exception {
        String output = ChildVm.run("-Xbatch", "-XX:ReservedCodeCacheSize=32m", "-XX:CompileCommand=compileonly,TieringLogs::hot", flag,
                "TieringLogs", "child").requireSuccess().output();
        return Pattern.compile(pattern).matcher(output).results().toList();
    }

    static int number(MatchResult line, int group) { return Integer.parseInt(line.group(group)); }

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            for (int i = 0; i < 20_000; i++) hot(i);
            return;
        }
        List<Integer> levels = find("\\[compile level=(\\d) \\[TieringLogs\\S+hot.* @-1 queues=\\d+,\\d+", "-XX:+PrintTieredEvents")
                .stream().map(line -> number(line, 1)).toList();
        ChildVm.check(levels.equals(List.of(3, 4)), "the requests were for " + levels);

        ChildVm.check(!find("made not compilable .* excluded by CompileCommand", "-XX:+PrintCompilation").isEmpty(), "nothing is excluded");

        List<MatchResult> atExit = find(CODE_CACHE, "-XX:+PrintCodeCache");
        ChildVm.check(atExit.size() == 1, atExit.size() + " lines at exit");
        MatchResult line = atExit.get(0);
        int size = number(line, 1), used = number(line, 2), most = number(line, 3), free = number(line, 4);
        ChildVm.check(size >= 32 << 10 && size < 36 << 10, "the wrong size: " + line.group());
        ChildVm.check(used > 0 && used <= most && Math.abs(size - used - free) <= 1, "it does not add up: " + line.group());

        int count = find(CODE_CACHE, "-XX:+PrintCodeCacheOnCompilation").size();
        ChildVm.check(count == levels.size(), count + " lines for " + levels.size() + " compilations");
    }
}
