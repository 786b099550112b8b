/*
 * @test
 * @summary A code cache far smaller than the hot code is swept again and again, and the program and its compilers go on.
 * @run main/othervm -XX:ReservedCodeCacheSize=200k FullCodeCache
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

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 1_500; i++) sum = sum * 31 + work(i);
        System.out.println(sum);
    }
}
