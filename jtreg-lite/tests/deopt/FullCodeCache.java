/*
 * @test
 * @summary A code cache far smaller than the hot code is swept again and again, and the program and its compilers go on.
 * @key no-compare
 * @library /lib
 * @build ChildVm
 * @requires vm.compMode == "Xmixed"
 */
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

public class FullCodeCache {
    static int work(int seed) {
        List<String> lines = IntStream.range(0, 20).mapToObj(i -> String.format("%d:%x:%.2f", i, seed, i / 3.0)).toList();
        Map<Integer, Long> lengths = lines.stream().map(line -> line.replaceAll("[a-f]+", "-"))
                .collect(Collectors.groupingBy(String::length, TreeMap::new, Collectors.counting()));
        return lengths.toString().hashCode();
    }

    static String result() {
        long sum = 0;
        for (int i = 0; i < 400; i++) sum = sum * 31 + work(i);
        return "result " + sum;
    }

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            System.out.println(result());
            return;
        }
        String log = ChildVm.run("-XX:ReservedCodeCacheSize=200k", "-XX:TieredStopAtLevel=1", "-Xbatch", "-XX:+PrintCompilation",
                "FullCodeCache", "child").requireSuccess().require(result()).require("made zombie").output();
        String afterFirstSweep = log.substring(log.indexOf("made zombie"));
        ChildVm.check(afterFirstSweep.lines().anyMatch(line -> line.endsWith(" bytes)")), "nothing was compiled after a sweep");
    }
}
