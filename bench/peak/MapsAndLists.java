import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;

/** Everyday work with HashMap, HashSet, TreeMap and ArrayList, on boxed numbers and a composite key. */
public class MapsAndLists {
    static final int BATCHES = 150;
    static final int BATCH_SIZE = 2_000;

    record Cell(int row, int column) {}

    static List<Integer> draw(SplittableRandom random) {
        List<Integer> values = new ArrayList<>();
        for (int i = 0; i < BATCH_SIZE; i++) {
            values.add(random.nextInt(4_096));
        }
        return values;
    }

    static long histogram(List<Integer> values) {
        Map<Integer, Long> totals = new HashMap<>();
        for (int value : values) {
            totals.merge(value % 1_021, (long) value, Long::sum);
        }
        long sum = 0;
        for (Map.Entry<Integer, Long> entry : totals.entrySet()) {
            sum += entry.getKey() * entry.getValue();
        }
        return sum;
    }

    static long buckets(List<Integer> values) {
        Map<Integer, List<Integer>> groups = new HashMap<>();
        for (Integer value : values) {
            groups.computeIfAbsent(value >> 4, key -> new ArrayList<>()).add(value);
        }
        long sum = 0;
        for (List<Integer> group : groups.values()) {
            group.removeIf(value -> value % 3 == 0);
            sum += group.size() * group.size();
        }
        return sum;
    }

    static long neighbours(List<Integer> values) {
        Set<Cell> occupied = new HashSet<>();
        long touching = 0;
        for (int value : values) {
            int row = value >> 6;
            int column = value & 63;
            if (occupied.contains(new Cell(row, column + 1)) || occupied.contains(new Cell(row + 1, column))) {
                touching++;
            }
            occupied.add(new Cell(row, column));
        }
        return touching;
    }

    static long orderBook(List<Integer> values) {
        TreeMap<Integer, Integer> offers = new TreeMap<>();
        long sum = 0;
        for (int i = 0; i < values.size(); i++) {
            Integer price = values.get(i);
            if (i % 3 != 2) {
                offers.put(price, i);
                continue;
            }
            Map.Entry<Integer, Integer> match = offers.floorEntry(price);
            if (match != null) {
                sum += offers.remove(match.getKey());
            }
        }
        for (int position : offers.subMap(1_000, 2_000).values()) {
            sum = sum * 3 + position;
        }
        return sum;
    }

    static long round() {
        SplittableRandom random = new SplittableRandom(4);
        long sum = 0;
        for (int i = 0; i < BATCHES; i++) {
            List<Integer> values = draw(random);
            sum = sum * 31 + histogram(values) + buckets(values) + neighbours(values) + orderBook(values);
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Rounds.run(args, MapsAndLists::round);
    }
}
