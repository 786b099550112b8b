import java.util.function.IntUnaryOperator;

/** One method for each kind of row that versus_test.py expects. */
public class Rivals {
    static final class Größe {
        int value;

        Größe(int value) {
            this.value = value;
        }

        synchronized int get() {
            return value;
        }
    }

    static Object kept;

    static int local(int i) {
        Größe size = new Größe(i); // local
        synchronized (size) {
            size.value++;
        }
        return size.get();
    }

    static int boxed(int i) {
        Long box = i + 1000L; // boxed
        return box.intValue();
    }

    static int captured(int i) {
        IntUnaryOperator add = x -> x + i; // captured
        return add.applyAsInt(3);
    }

    record Holder(Größe size) {}

    static int nested(int i) {
        return new Holder(new Größe(i)).size().value; // nested
    }

    static Größe make(int i) {
        return new Größe(i); // made for a caller
    }

    static int rarely(int i) {
        Größe size = make(i);
        if (i % 100 == 0) kept = size;
        return size.value;
    }

    static int indexed(int i) {
        if (i < 0) return 0;
        int[] counts = new int[8];
        counts[i & 7] = i;
        return counts[i >> 3 & 7];
    }

    static int published(int i) {
        kept = new long[1000];
        return i;
    }

    public static void main(String[] args) throws Exception {
        int sum = 0;
        for (int i = 0; i < 25_000; i++) {
            sum += local(i) + boxed(i) + captured(i) + nested(i) + rarely(i) + indexed(i) + published(i);
        }
        System.out.println("read " + System.in.read() + ", sum " + (sum + indexed(-1)));
    }
}
