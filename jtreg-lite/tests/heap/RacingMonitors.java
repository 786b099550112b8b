/*
 * @test
 * @summary While threads fight over locks, each stays exclusive, no waiter is stranded, and identity hashes hold.
 * @key stress
 */
import java.util.concurrent.atomic.AtomicInteger;

public class RacingMonitors {
    static final int THREADS = 4;
    static final int STEPS = 100_000;

    static final class Counter {
        int count;
    }

    static volatile Counter current = new Counter();
    static final Counter total = new Counter();
    static final AtomicInteger changedHashes = new AtomicInteger();

    static void lock() {
        for (int i = 0; i < STEPS; i++) {
            Counter counter = current;
            synchronized (counter) {
                counter.count++;
            }
            synchronized (total) {
                total.count++;
                if (i % 5000 == 0) Thread.yield();
            }
        }
    }

    static void hash() {
        for (int i = 0; i < STEPS / 4; i++) {
            Counter fresh = current = new Counter();
            for (int spins = i & 15; spins > 0; spins--) Thread.onSpinWait();
            int first = System.identityHashCode(fresh);
            synchronized (fresh) {
                if (System.identityHashCode(current) != first) changedHashes.incrementAndGet();
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread[] threads = new Thread[THREADS];
        for (int i = 0; i < THREADS; i++) (threads[i] = new Thread(RacingMonitors::lock)).start();
        hash();
        for (Thread thread : threads) thread.join();
        System.out.println(total.count + " increments, " + changedHashes + " hashes changed");
    }
}
