import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Sequential stream queries over a list of orders: lambdas, collectors, and call sites shared by many pipelines. */
public class StreamPipelines {
    static final int ORDERS = 80;
    static final int REPEATS = 7_000;

    record Item(int product, int quantity, int price) {
        long cost() { return (long) quantity * price; }
    }

    record Order(int id, String region, boolean express, List<Item> items) {
        long total() { return items.stream().mapToLong(Item::cost).sum(); }
    }

    static final List<Order> BOOK = generate();

    static List<Order> generate() {
        Random random = new Random(5);
        List<String> regions = List.of("north", "south", "east", "west", "coast", "hills");
        List<Order> orders = new ArrayList<>();
        for (int id = 0; id < ORDERS; id++) {
            List<Item> items = new ArrayList<>();
            for (int count = 1 + random.nextInt(4); count > 0; count--) {
                items.add(new Item(random.nextInt(200), 1 + random.nextInt(9), 50 + random.nextInt(950)));
            }
            orders.add(new Order(id, regions.get(random.nextInt(regions.size())), random.nextInt(4) == 0, items));
        }
        return orders;
    }

    static long revenueByRegion(int skipped) {
        Map<String, Long> revenue = BOOK.stream()
                .filter(order -> order.id() % 5 != skipped)
                .collect(Collectors.groupingBy(Order::region, TreeMap::new, Collectors.summingLong(Order::total)));
        return revenue.values().stream().reduce(0L, (hash, value) -> hash * 31 + value);
    }

    static long distinctProducts(int minimumPrice) {
        return BOOK.stream()
                .flatMap(order -> order.items().stream())
                .filter(item -> item.price() >= minimumPrice)
                .map(Item::product)
                .distinct()
                .count();
    }

    static long cheapestExpress(int count) {
        return BOOK.stream()
                .filter(Order::express)
                .map(order -> order.items().get(0))
                .sorted(Comparator.comparingInt(Item::price))
                .limit(count)
                .map(Item::product)
                .toList()
                .hashCode();
    }

    static long oddSquares(int limit) {
        return IntStream.range(0, limit).filter(n -> n % 2 == 1).mapToLong(n -> (long) n * n).sum();
    }

    static long firstLargeOrder(int threshold) {
        return BOOK.stream().filter(order -> order.total() > threshold).findFirst().map(Order::id).orElse(-1);
    }

    static long round() {
        long sum = 0;
        for (int i = 0; i < REPEATS; i++) {
            sum = sum * 31 + revenueByRegion(i % 5) + distinctProducts(i % 900) + cheapestExpress(5 + i % 10)
                    + oddSquares(150 + i % 100) + firstLargeOrder(8_000 + i % 100 * 80);
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Rounds.run(args, StreamPipelines::round);
    }
}
