/** Keys and events that are kept once in a hundred times, one of them while it is locked. */
public class RareEscapes {
    record Key(int page, int shelf) {}

    static final class Event {
        int count;

        synchronized void add(int amount) {
            count += amount;
        }
    }

    static final Object[] KEPT = new Object[16];
    static Key cachedKey = new Key(-1, -1);
    static int cachedValue;

    static int lookUp(int i) {
        Key key = new Key(i / 100, 7);
        if (!key.equals(cachedKey)) {
            cachedKey = key;
            cachedValue = key.hashCode();
        }
        return cachedValue;
    }

    static int log(int i) {
        Event event = new Event();
        synchronized (event) {
            event.add(i);
            if (i % 100 == 0) KEPT[i & 15] = event;
        }
        return event.count;
    }

    public static void main(String[] args) throws Exception {
        Rounds.run(args, () -> {
            long sum = 0;
            for (int i = 0; i < 10_000_000; i++) sum += lookUp(i) ^ log(i);
            return sum;
        });
    }
}
