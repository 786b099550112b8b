import java.lang.management.ManagementFactory;

/** Has a hot line and a heavy allocation, and prints their true shares for profile_test.py. */
public class Planted {
    static final com.sun.management.ThreadMXBean THREADS =
            (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();

    record Heavy(long a, long b, long c, long d, long e) {}

    record Light(long a) {}

    static Object kept;
    static long result;

    static long hot(long x) {
        for (int i = 0; i < 200; i++) x = x * 31 + x % (i | 3); // the hot line
        return x;
    }

    static long warm(long x) {
        for (int i = 0; i < 200; i++) x = x * 37 + x % (i | 5);
        return x;
    }

    static void beHot() {
        for (int i = 0; i < 500; i++) result += hot(result);
    }

    static void beWarm() {
        for (int i = 0; i < 500; i++) result += warm(result);
    }

    // The two take turns, and a pair is 64 bytes, so a sampler with a fixed stride might see only one of them.
    static void allocate(int i) {
        kept = new Heavy(i, i, i, i, i);
        kept = new Light(i);
    }

    static long spend(long milliseconds, Runnable work) {
        long start = THREADS.getCurrentThreadCpuTime();
        while (THREADS.getCurrentThreadCpuTime() - start < milliseconds * 1_000_000) work.run();
        return THREADS.getCurrentThreadCpuTime() - start;
    }

    public static void main(String[] args) {
        int pairs = 4_000_000;
        for (int i = 0; i < pairs; i++) allocate(i);
        long hotTime = spend(1500, Planted::beHot);
        spend(500, Planted::beWarm);
        double time = THREADS.getCurrentThreadCpuTime();
        double bytes = THREADS.getCurrentThreadAllocatedBytes();
        System.out.println(hotTime / time + " " + 48.0 * pairs / bytes + " " + bytes);
    }
}
