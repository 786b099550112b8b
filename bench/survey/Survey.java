import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;

/**
 * Times small operations: those that HotSpot has an intrinsic for, and the natives that programs call often.
 * Prints a line for each whose name has the pattern in it, with tabs between the name, the nanoseconds and a checksum.
 */
public class Survey {
    /** Does the operation so many times. The loop is its own, so that it is compiled for itself. */
    interface Operation {
        long repeat(int times) throws Throwable;
    }

    static final int MASK = 1023;
    static final int[] INTS = new Random(1).ints(MASK + 1).toArray();
    static final long[] LONGS = new Random(2).longs(MASK + 1).toArray();
    static final double[] DOUBLES = new Random(3).doubles(MASK + 1, -100, 100).toArray();
    static final float[] FLOATS = new float[MASK + 1];
    static final byte[] BYTES = new byte[16384];
    static Object sink;

    private static final Map<String, Operation> OPERATIONS = new LinkedHashMap<>();
    private static final long BATCH_NANOS = 2_000_000;
    private static final long ROW_NANOS = Long.getLong("milliseconds", 250) * 1_000_000;

    static {
        new Random(4).nextBytes(BYTES);
        for (int i = 0; i <= MASK; i++) FLOATS[i] = (float) DOUBLES[i];
    }

    static void add(String name, Operation operation) {
        OPERATIONS.put(name, operation);
    }

    /** The best batch. Batches grow until they are long enough to time. */
    private static double nanosOf(Operation operation) throws Throwable {
        double best = Double.MAX_VALUE;
        int times = 1;
        for (long end = System.nanoTime() + ROW_NANOS; System.nanoTime() < end; ) {
            long start = System.nanoTime();
            operation.repeat(times);
            long nanos = System.nanoTime() - start;
            if (nanos >= BATCH_NANOS / 2 || times == 1 << 26) best = Math.min(best, (double) nanos / times);
            if (nanos < BATCH_NANOS && times < 1 << 26) times *= 2;
        }
        return best;
    }

    public static void main(String[] args) throws Throwable {
        for (String group : "Numbers Texts Bulk Cryptography Runtimes Growth Newer".split(" ")) {
            if (!group.equals("Newer") || Runtime.version().feature() >= 25) Class.forName(group);
        }
        Pattern wanted = Pattern.compile(args.length > 0 ? args[0] : "");
        for (Map.Entry<String, Operation> each : OPERATIONS.entrySet()) {
            if (!wanted.matcher(each.getKey()).find()) continue;
            long checksum = each.getValue().repeat(3);
            System.out.println(each.getKey() + "\t" + nanosOf(each.getValue()) + "\t" + checksum);
        }
    }
}
