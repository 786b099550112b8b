import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** An LRU cache holds 1 GB of small object graphs. Misses replace the oldest, so data dies in order of age. */
public class LruCatalog {
    static final int CAPACITY = 360_000;
    static final int HOT_KEYS = 30_000;
    static final int COLD_KEYS = 50_000_000;
    static final int LOOKUPS_PER_REQUEST = 8;
    static final int REQUESTS = 400_000;
    /** Longer than HotSpot's mean service time, and the same for every VM. */
    static final long ARRIVAL_NANOS = 50_000;

    record Offer(int depot, long cents, long expires) {}

    record Product(String title, List<Offer> offers, int[] related, byte[] thumbnail) {}

    final SplittableRandom random = new SplittableRandom(1);
    final Map<String, Product> cache = new LinkedHashMap<>(CAPACITY * 2, 0.75f, true) {
        @Override
        protected boolean removeEldestEntry(Map.Entry<String, Product> eldest) {
            return size() > CAPACITY;
        }
    };

    LruCatalog() {
        while (cache.size() < CAPACITY) {
            find(HOT_KEYS + random.nextInt(COLD_KEYS));
        }
    }

    Product load(int id) {
        List<Offer> offers = new ArrayList<>();
        for (int n = 1 + random.nextInt(20); n > 0; n--) {
            offers.add(new Offer(random.nextInt(90), 100 + random.nextInt(50_000), random.nextLong()));
        }
        int[] related = new int[4 + random.nextInt(12)];
        Arrays.setAll(related, i -> id ^ i * 977);
        byte[] thumbnail = new byte[600 + random.nextInt(3_200)];
        Arrays.fill(thumbnail, (byte) id);
        return new Product("article " + id + ", size " + random.nextInt(60), offers, related, thumbnail);
    }

    Product find(int id) {
        return cache.computeIfAbsent("sku-" + id, key -> load(id));
    }

    /** Renders a page of products. Half of them are popular, and nearly all of the others miss. */
    long request() {
        StringBuilder page = new StringBuilder();
        long sum = 0;
        for (int i = 0; i < LOOKUPS_PER_REQUEST; i++) {
            Product product = find(random.nextInt(random.nextBoolean() ? HOT_KEYS : COLD_KEYS));
            if (random.nextInt(16) == 0) {
                product.offers().set(0, new Offer(i, 100 + random.nextInt(50_000), sum));
            }
            long best = Long.MAX_VALUE;
            for (Offer offer : product.offers()) {
                best = Math.min(best, offer.cents());
            }
            page.append(product.title()).append(" from ").append(best).append('\n');
            sum += best + product.related()[3] + product.thumbnail()[i];
        }
        return sum + page.toString().length();
    }

    public static void main(String[] args) {
        Requests.serve(REQUESTS, ARRIVAL_NANOS, new LruCatalog()::request);
    }
}
