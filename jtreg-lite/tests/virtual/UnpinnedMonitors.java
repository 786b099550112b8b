/*
 * @test
 * @summary With one carrier, virtual threads park while they hold monitors, block on them and wait in them. A VM that pins them hangs.
 * @key stress
 * @requires jdk.version.major >= 25
 * @run main/othervm -Djdk.virtualThreadScheduler.parallelism=1 -Djdk.virtualThreadScheduler.maxPoolSize=1 UnpinnedMonitors
 */
import java.util.*;
import java.util.concurrent.*;

public class UnpinnedMonitors {
    interface Action { void run() throws Exception; }

    static Thread start(Thread.Builder builder, Action action) {
        return builder.start(() -> {
            try {
                action.run();
            } catch (Exception e) {
                System.out.println("  " + e.getClass().getSimpleName());
            }
        });
    }

    static Thread start(Action action) { return start(Thread.ofVirtual(), action); }

    static Thread await(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) Thread.sleep(1);
        return thread;
    }

    static void ownership() throws Exception {
        Object lock = new Object();
        Semaphore gate = new Semaphore(0);
        Thread owner = await(start(() -> {
            synchronized (lock) {
                synchronized (lock) { gate.acquire(); }
                System.out.println("owner still holds it " + Thread.holdsLock(lock));
            }
        }), Thread.State.WAITING);
        start(() -> {
            System.out.println("next on the carrier holds it " + Thread.holdsLock(lock));
            lock.notify();
        }).join();
        Thread blocked = await(start(() -> {
            synchronized (lock) { System.out.println("entered, interrupted " + Thread.interrupted()); }
        }), Thread.State.BLOCKED);
        blocked.interrupt();
        System.gc();
        System.out.println("blocked in " + blocked.getStackTrace()[0].getClassName());
        gate.release();
        owner.join();
        blocked.join();
    }

    static void waiting() throws Exception {
        Object outer = new Object(), lock = new Object();
        Thread waiter = await(start(() -> {
            synchronized (outer) { synchronized (lock) { synchronized (lock) {
                try {
                    while (true) lock.wait();
                } catch (InterruptedException _) {
                    System.out.println("interrupted, holds " + Thread.holdsLock(lock) + " " + Thread.holdsLock(outer) + ", flag " + Thread.interrupted());
                }
            } lock.wait(5); System.out.println("timed out, holds " + Thread.holdsLock(lock)); } }
        }), Thread.State.WAITING);
        start(() -> {
            synchronized (lock) {
                waiter.interrupt();
                await(waiter, Thread.State.BLOCKED);
                System.out.println("the waiter needs the monitor before it can throw");
            }
        }).join();
        waiter.join();
    }

    static final class Counter {
        static long shared;
        long value;

        synchronized void add(int turn, int depth) {
            long seen = value;
            if (depth > 0) add(turn, depth - 1);
            else if (turn % 50 == 0) Thread.yield();
            if (depth == 0) value = seen + turn;
        }

        static synchronized void addShared(long a, double b, String c) {
            long seen = shared;
            if (a % 70 == 0) Thread.yield();
            shared = seen + a + (long) b + c.length();
        }
    }

    /** Virtual and platform threads compete, in synchronized methods whose arguments are live while they block. */
    static void contention() throws Exception {
        Counter counter = new Counter();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 22; i++) {
            threads.add(start(i < 2 ? Thread.ofPlatform() : Thread.ofVirtual(), () -> {
                for (int turn = 0; turn < 5_000; turn++) {
                    counter.add(turn, turn % 3);
                    Counter.addShared(turn, 2.5, Integer.toString(turn));
                    new Counter().add(turn, 0);
                }
            }));
        }
        for (Thread thread : threads) thread.join();
        System.out.println("counters " + counter.value + " " + Counter.shared);
    }

    static final class Slot {
        Long item;

        synchronized void put(long value) throws InterruptedException {
            while (item != null) wait();
            item = value;
            notifyAll();
        }

        synchronized long take() throws InterruptedException {
            while (item == null) wait(60_000);
            long value = item;
            item = null;
            notifyAll();
            return value;
        }
    }

    /** Far more threads wait at once than there could be carriers, each holding a monitor of its own. */
    static void chain(int length, int items) throws Exception {
        Slot[] slots = new Slot[length + 1];
        Arrays.setAll(slots, _ -> new Slot());
        for (int i = 0; i < length; i++) {
            int place = i;
            start(() -> {
                synchronized (Thread.currentThread()) {
                    for (int n = 0; n < items; n++) slots[place + 1].put(slots[place].take() * 3 + place);
                }
            });
        }
        start(() -> { for (int n = 0; n < items; n++) slots[0].put(n); });
        long hash = 0;
        for (int n = 0; n < items; n++) {
            hash = hash * 31 + slots[length].take();
            if (n == 2) System.gc();
        }
        System.out.println("chain " + hash);
    }

    public static void main(String[] args) throws Exception {
        ownership();
        waiting();
        contention();
        chain(2_000, 15);
    }
}
