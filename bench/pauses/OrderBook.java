import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;

/** An exchange holds 1 GB of resting orders in trees and linked queues. They die at random ages, all over the heap. */
public class OrderBook {
    static final int INSTRUMENTS = 64;
    static final int PRICES = 256;
    static final int RESTING_ORDERS = 300_000;
    static final int ORDERS_PER_REQUEST = 4;
    static final int REQUESTS = 330_000;
    /** Longer than HotSpot's mean service time, and the same for every VM. */
    static final long ARRIVAL_NANOS = 60_000;

    record Share(int account, long quantity, Share next) {}

    record Fill(long quantity, int price, Fill earlier) {}

    static final class Order {
        final Long id;
        final String reference;
        final byte[] message;
        final Level level;
        long quantity;
        Share shares;
        Fill fills;
        Order previous;
        Order next;

        Order(long id, byte[] message, Level level, long quantity) {
            this.id = id;
            this.reference = "ref-" + id;
            this.message = message;
            this.level = level;
            this.quantity = quantity;
        }
    }

    /** The orders at one price, oldest first. */
    static final class Level {
        final TreeMap<Integer, Level> side;
        final int price;
        Order first;
        Order last;

        Level(TreeMap<Integer, Level> side, int price) {
            this.side = side;
            this.price = price;
        }

        void append(Order order) {
            order.previous = last;
            if (last == null) {
                first = order;
            } else {
                last.next = order;
            }
            last = order;
        }

        void remove(Order order) {
            if (order.previous == null) {
                first = order.next;
            } else {
                order.previous.next = order.next;
            }
            if (order.next == null) {
                last = order.previous;
            } else {
                order.next.previous = order.previous;
            }
            order.previous = order.next = null;
            if (first == null) {
                side.remove(price);
            }
        }
    }

    final SplittableRandom random = new SplittableRandom(2);
    final List<TreeMap<Integer, Level>> sides = new ArrayList<>();
    final Map<Long, Order> orders = new HashMap<>(RESTING_ORDERS * 2);
    /** What the clients remember: the id of each one's latest order. */
    final long[] latest = new long[RESTING_ORDERS];
    long nextId;

    OrderBook() {
        for (int i = 0; i < INSTRUMENTS; i++) {
            sides.add(new TreeMap<>(Comparator.reverseOrder()));
            sides.add(new TreeMap<>());
        }
        Arrays.setAll(latest, client -> place());
    }

    long place() {
        TreeMap<Integer, Level> side = sides.get(random.nextInt(sides.size()));
        Level level = side.computeIfAbsent(1_000 + random.nextInt(PRICES), price -> new Level(side, price));
        byte[] message = new byte[800 + random.nextInt(4_000)];
        Arrays.fill(message, (byte) nextId);
        Order order = new Order(nextId++, message, level, 1 + random.nextInt(500));
        for (int n = 1 + random.nextInt(32); n > 0; n--) {
            order.shares = new Share(random.nextInt(10_000), order.quantity / n, order.shares);
        }
        level.append(order);
        orders.put(order.id, order);
        return order.id;
    }

    long cancel(long id) {
        Order order = orders.remove(id);
        if (order == null) {
            return 0;
        }
        order.level.remove(order);
        return order.shares.account() + order.message[0] + (order.fills == null ? 0 : order.fills.price());
    }

    /** Takes the best prices of one side, and returns what that costs. */
    long trade(TreeMap<Integer, Level> side, long wanted) {
        long cost = 0;
        while (wanted > 0 && !side.isEmpty()) {
            Order order = side.firstEntry().getValue().first;
            long quantity = Math.min(wanted, order.quantity);
            order.fills = new Fill(quantity, order.level.price, order.fills);
            order.quantity -= quantity;
            wanted -= quantity;
            cost += quantity * order.level.price + order.reference.length();
            if (order.quantity == 0) {
                cancel(order.id);
            }
        }
        return cost;
    }

    /** A few clients replace their orders, and one trades. */
    long request() {
        long sum = 0;
        for (int i = 0; i < ORDERS_PER_REQUEST; i++) {
            int client = random.nextInt(RESTING_ORDERS);
            sum += cancel(latest[client]);
            latest[client] = place();
        }
        return sum + trade(sides.get(random.nextInt(sides.size())), 1 + random.nextInt(80));
    }

    public static void main(String[] args) {
        Requests.serve(REQUESTS, ARRIVAL_NANOS, new OrderBook()::request);
    }
}
