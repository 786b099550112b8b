import java.util.Arrays;
import java.util.function.LongSupplier;

/** Times a service. Prints its figures in nanoseconds on standard error, and the checksum on standard output. */
final class Requests {
    private static final int WARM_UP_REQUESTS = 20_000;

    static void serve(int count, long arrivalNanos, LongSupplier request) {
        long[] service = new long[count];
        long checksum = 0;
        for (int i = 0; i < WARM_UP_REQUESTS; i++) {
            checksum = checksum * 31 + request.getAsLong();
        }
        long before = System.nanoTime();
        for (int i = 0; i < count; i++) {
            checksum = checksum * 31 + request.getAsLong();
            long after = System.nanoTime();
            service[i] = after - before;
            before = after;
        }
        report(service, arrivalNanos);
        System.out.println("checksum " + checksum);
    }

    /**
     * Request i is due at i * arrivalNanos, and waits for those before it. Its latency runs from when it was due, so a
     * stall counts against every request that it delays.
     */
    private static void report(long[] service, long arrivalNanos) {
        long[] latency = new long[service.length];
        long previous = 0;
        for (int i = 0; i < service.length; i++) {
            latency[i] = previous = Math.max(0, previous - arrivalNanos) + service[i];
        }
        Arrays.sort(latency);
        System.err.println("total " + Arrays.stream(service).sum());
        System.err.println("p999 " + latency[latency.length - 1 - latency.length / 1000]);
        System.err.println("longest " + Arrays.stream(service).max().getAsLong());
    }
}
