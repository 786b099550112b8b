/*
 * @test
 * @summary Compiled code is invalidated while its frame waits for a monitor, or in one, without a carrier.
 * @key stress
 * @requires jdk.version.major >= 21
 * @library lib
 * @run main/othervm -Xbatch -Djdk.virtualThreadScheduler.parallelism=4 BlockedDeoptimization
 */
import java.util.List;

public class BlockedDeoptimization {
    static class Price {
        int of(int units) { return units * 2; }
    }

    static class Discount extends Price {
        @Override
        int of(int units) { return units; }
    }

    record Pair(long count, double weight) {}

    static Price price = new Price();
    static final Object SIGNAL = new Object();

    // @jit tier 4
    static long inBlock(Object lock, int units, String name) {
        Pair pair = new Pair(units * 3L, units / 2.0);
        synchronized (lock) {
            return price.of(units) + pair.count() + (long) pair.weight() + name.length();
        }
    }

    // @jit tier 4
    synchronized long inMethod(int units, double weight, String name) { return price.of(units) + (long) weight + name.length(); }

    // @jit dontinline
    static void pause(boolean waits) throws InterruptedException {
        if (waits) SIGNAL.wait();
    }

    // @jit tier 4
    static long inWait(boolean waits, int units) throws InterruptedException {
        Pair pair = new Pair(units * 3L, units / 2.0);
        synchronized (SIGNAL) {
            pause(waits);
            return price.of(units) + pair.count();
        }
    }

    public static void main(String[] args) throws Exception {
        BlockedDeoptimization lock = new BlockedDeoptimization();
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += inBlock(lock, i, "warm") + lock.inMethod(i, i, "warm") + inWait(false, i);
        System.out.println(sum);

        long[] results = new long[3];
        Thread waiting = Virtual.start(() -> results[0] = inWait(true, 100));
        Virtual.await(waiting, Thread.State.WAITING);
        List<Thread> blocked;
        synchronized (lock) {
            blocked = List.of(Virtual.start(() -> results[1] = inBlock(lock, 1000, "block".repeat(2))),
                    Virtual.start(() -> results[2] = lock.inMethod(10_000, 7.5, "method".repeat(2))));
            for (Thread thread : blocked) Virtual.await(thread, Thread.State.BLOCKED);
            price = (Price) Class.forName("BlockedDeoptimization$Discount").getDeclaredConstructor().newInstance();
            System.gc();
            for (Thread thread : blocked) System.out.println(Virtual.methodsOf("Blocked", thread.getStackTrace()).get(0));
            System.gc();
        }
        synchronized (SIGNAL) {
            SIGNAL.notify();
        }
        waiting.join();
        Virtual.joinAll(blocked);
        synchronized (lock) {
            System.out.println(java.util.Arrays.toString(results));
        }
    }
}
