/*
 * @test
 * @summary A short stream becomes a plain loop with no allocation, although other pipelines share its profile.
 */
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

public class Streams {
    record Item(int quantity, int price) {}

    // @jit last allocations = 0 unless -XX:DisablePass=peel-chains
    // @jit last not nodes Call
    static long total(List<Item> items) { return items.stream().mapToLong(item -> item.quantity() * item.price()).sum(); }

    // @jit tier 4
    static long others(List<Item> items, int limit) {
        return items.stream().filter(item -> item.price() > limit).map(Item::quantity).findFirst().orElse(-1)
            + IntStream.range(0, limit).filter(n -> n % 2 == 1).mapToLong(n -> (long) n * n).sum();
    }

    public static void main(String[] args) {
        List<Item> items = new ArrayList<>(List.of(new Item(2, 3), new Item(5, 7), new Item(1, 1)));
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum = sum * 31 + total(items) + others(items, i % 9);
        System.out.println(sum);
        items.add(null);
        try {
            System.out.println(total(items));
        } catch (NullPointerException e) {
            System.out.println("null item");
        }
    }
}
