import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Keeps the same number of bytes alive for a long time, in objects whose sizes drift from a few bytes to megabytes and
 * back, and which die at random ages. That is what fragments an old space. Each line of the output is one whole cycle
 * of the sizes, so all lines should look alike. 
 * Arguments: live megabytes, minutes, and optionally the most megabytes to allocate in a second.
 */
public class MixedSizes {
    static final int SHELF_BYTES = 1 << 20;
    static final int[] SIZE_SHIFTS = {5, 7, 9, 11, 14, 17, 20, 15, 10, 6};
    /** How often all the data is replaced before the next size comes. */
    static final int TURNOVERS = 2;

    record Item(byte[] bytes, int stamp) {}

    /** A megabyte of items. Its first ones are replaced last, so that a few outlive their neighbours by far. */
    static final class Shelf {
        Item[] items = new Item[4];
        int count;
        long bytes;

        void add(Item item) {
            if (count == items.length) items = Arrays.copyOf(items, 2 * count);
            items[count++] = item;
            bytes += weight(item);
        }

        void removeOne(SplittableRandom random) {
            int index = Math.max(random.nextInt(count), random.nextInt(count));
            Item item = items[index];
            if (item.bytes[item.bytes.length - 1] != (byte) item.stamp) throw new AssertionError("damaged");
            items[index] = items[--count];
            items[count] = null;
            bytes -= weight(item);
        }

        static int weight(Item item) { return item.bytes.length + 40; }
    }

    static final SplittableRandom random = new SplittableRandom(1);
    static long longestStall;
    static double nanosForByte;

    static void churn(Shelf[] shelves, int sizeShift, long bytes) {
        for (long last = System.nanoTime(); bytes > 0; ) {
            Shelf shelf = shelves[random.nextInt(shelves.length)];
            int batch = 0;
            while (batch < 16_384) {
                Item item = new Item(new byte[1 + random.nextInt(1 << sizeShift)], random.nextInt());
                item.bytes[item.bytes.length - 1] = (byte) item.stamp;
                shelf.add(item);
                while (shelf.bytes > SHELF_BYTES) shelf.removeOne(random);
                batch += Shelf.weight(item);
            }
            bytes -= batch;
            long now = System.nanoTime();
            longestStall = Math.max(longestStall, now - last);
            long due = last + (long) (batch * nanosForByte);
            for (last = now; last < due; last = System.nanoTime()) Thread.onSpinWait();
        }
    }

    public static void main(String[] args) {
        Shelf[] shelves = new Shelf[Integer.parseInt(args[0])];
        Arrays.setAll(shelves, i -> new Shelf());
        if (args.length > 2) nanosForByte = 1e9 / SHELF_BYTES / Integer.parseInt(args[2]);
        long end = System.nanoTime() + (long) (Double.parseDouble(args[1]) * 60e9);
        for (int cycle = 1; cycle == 1 || System.nanoTime() < end; cycle++) {
            long start = System.nanoTime();
            longestStall = 0;
            for (int shift : SIZE_SHIFTS) churn(shelves, shift, (long) TURNOVERS * shelves.length * SHELF_BYTES);
            System.out.printf("cycle %d: %.1f s, longest stall %.0f ms%n", cycle, (System.nanoTime() - start) / 1e9, longestStall / 1e6);
        }
    }
}
