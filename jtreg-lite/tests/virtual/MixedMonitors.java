/*
 * @test
 * @summary Virtual and platform threads contend for monitors, and wake each other by notification, timeout and interrupt.
 * @key stress
 * @requires jdk.version.major >= 21
 * @library lib
 * @run main/othervm -Djdk.virtualThreadScheduler.parallelism=8 MixedMonitors
 */
/*
 * @test
 * @summary The same with fewer carriers than threads, where a monitor does not pin.
 * @key stress
 * @requires jdk.version.major >= 25
 * @library lib
 * @run main/othervm -Djdk.virtualThreadScheduler.parallelism=2 -Djdk.virtualThreadScheduler.maxPoolSize=2 MixedMonitors
 */
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

public class MixedMonitors {
    static final int THREADS = 8;

    static List<Thread> startMixed(IntFunction<Virtual.Body> bodies) {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < THREADS; i++) threads.add(Virtual.start(i % 4 == 0 ? Thread.ofPlatform() : Thread.ofVirtual(), bodies.apply(i)));
        return threads;
    }

    long count;
    static long staticCount;

    /** Its arguments are live while it waits for the lock. */
    synchronized double add(int turn, double weight, String name, long a, long b, long c, String last) {
        long before = count;
        if (turn % 200 == 0) Thread.yield();
        count = before + 1;
        return weight + name.length() + a + b + c + last.length();
    }

    static synchronized void addStatic(int turn) {
        long before = staticCount;
        if (turn % 200 == 1) Thread.yield();
        staticCount = before + 1;
    }

    static void contend() throws Exception {
        MixedMonitors shared = new MixedMonitors();
        double[] sums = new double[THREADS];
        Virtual.joinAll(startMixed(id -> () -> {
            double sum = 0;
            for (int turn = 0; turn < 5000; turn++) {
                String name = "n" + turn;
                sum += shared.add(turn, turn * 0.5, name, id, 2, 3, name);
                addStatic(turn);
                synchronized (shared) {
                    sum += shared.add(turn + 100, sum / 1e6, name, 1, 2, 3, "");
                }
            }
            sums[id] = sum;
        }));
        System.out.println(shared.count + " " + staticCount + " " + java.util.Arrays.toString(sums));
    }

    /** With a single notify and no timeout, one lost wake-up stops the ring. */
    static void ring() throws Exception {
        int[][] tokens = new int[THREADS][1];
        tokens[0][0] = 1;
        Virtual.joinAll(startMixed(id -> () -> {
            int[] mine = tokens[id], next = tokens[(id + 1) % THREADS];
            for (int turn = 0; turn < 200; turn++) {
                int token;
                synchronized (mine) {
                    synchronized (mine) {
                        while (mine[0] == 0) mine.wait();
                    }
                    token = mine[0];
                    mine[0] = 0;
                }
                synchronized (next) {
                    next[0] = token + 1;
                    next.notify();
                }
            }
        }));
        System.out.println("token " + tokens[0][0]);
    }

    /** Timeouts and interrupts race with the notifications. */
    static void disturbedTurns() throws Exception {
        int[] turn = {0};
        List<Thread> threads = startMixed(id -> () -> {
            for (int i = 0; i < 60; i++) {
                synchronized (turn) {
                    while (turn[0] % THREADS != id) {
                        try {
                            turn.wait(id % 3);
                        } catch (InterruptedException e) {
                            if (!Thread.holdsLock(turn)) throw new AssertionError(e);
                        }
                    }
                    turn[0]++;
                    turn.notifyAll();
                }
            }
        });
        for (int i = 0; threads.get(THREADS - 1).isAlive(); i++) {
            threads.get(i % THREADS).interrupt();
            if (i % THREADS == 0) Thread.sleep(1);
        }
        Virtual.joinAll(threads);
        System.out.println("turns " + turn[0]);
    }

    static void interruptedWhileLocked() throws Exception {
        Object lock = new Object();
        Thread waiter = Virtual.start(() -> {
            synchronized (lock) {
                try {
                    lock.wait(Long.MAX_VALUE);
                } catch (InterruptedException e) {
                    System.out.println("interrupted: " + Thread.holdsLock(lock) + " " + Thread.interrupted());
                }
                lock.wait(2);
                System.out.println("timed out: " + Thread.holdsLock(lock));
            }
        });
        Virtual.await(waiter, Thread.State.TIMED_WAITING);
        synchronized (lock) {
            waiter.interrupt();
            Virtual.await(waiter, Thread.State.BLOCKED);
            System.gc();
        }
        waiter.join();
    }

    static int nest(Object[] locks, int depth) throws InterruptedException {
        if (depth == locks.length * 2) {
            Thread.sleep(1);
            locks[3].wait(1);
            return 0;
        }
        synchronized (locks[depth % locks.length]) {
            return nest(locks, depth + 1) + (Thread.holdsLock(locks[depth % locks.length]) ? 1 : 0);
        }
    }

    static void manyLocks() throws Exception {
        System.out.println(Virtual.callMany(4, id -> () -> {
            Object[] locks = new Object[50];
            java.util.Arrays.setAll(locks, i -> new Object());
            return nest(locks, 0) + " " + Thread.holdsLock(locks[0]);
        }));
    }

    public static void main(String[] args) throws Exception {
        contend();
        ring();
        disturbedTurns();
        interruptedWhileLocked();
        manyLocks();
    }
}
