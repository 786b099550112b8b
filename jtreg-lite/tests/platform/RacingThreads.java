/*
 * @test
 * @summary Threads race on volatiles, final fields, class initialization, monitors and locks that C2 may remove.
 * @requires vm.compMode != "Xint"
 * @run main/othervm RacingThreads
 */
import java.lang.invoke.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.function.IntConsumer;

public class RacingThreads {
    static void race(int threads, IntConsumer body) throws Exception {
        CyclicBarrier start = new CyclicBarrier(threads);
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        List<Callable<Object>> tasks = new ArrayList<>();
        for (int i = 0; i < threads; i++) {
            int id = i;
            tasks.add(() -> { start.await(); body.accept(id); return null; });
        }
        try {
            for (Future<Object> result : pool.invokeAll(tasks)) result.get();
        } finally {
            pool.shutdown();
        }
    }

    // Each thread stores its flag and then loads the other's. Without a fence between them, both may see zero.
    static final class Flags { volatile int left, right; int leftSaw, rightSaw; }

    static void storeThenLoad() throws Exception {
        int forbidden = 0;
        for (int round = 0; round < 30; round++) {
            Flags[] cells = new Flags[20_000];
            Arrays.setAll(cells, i -> new Flags());
            race(2, id -> {
                for (Flags cell : cells) {
                    if (id == 0) { cell.left = 1; cell.leftSaw = cell.right; } else { cell.right = 1; cell.rightSaw = cell.left; }
                }
            });
            for (Flags cell : cells) forbidden += cell.leftSaw + cell.rightSaw == 0 ? 1 : 0;
        }
        System.out.println("both loads passed their stores: " + forbidden);
    }

    static long message;
    static volatile long published;
    static boolean opaqueStop;

    static void messagePassing() throws Exception {
        VarHandle stop = MethodHandles.lookup().findStaticVarHandle(RacingThreads.class, "opaqueStop", boolean.class);
        AtomicInteger stale = new AtomicInteger(), torn = new AtomicInteger();
        race(2, id -> {
            if (id == 0) {
                for (long i = 1; i <= 1_000_000; i++) { message = i; published = i << 32 | i; }
                stop.setOpaque(true);
            }
            while (!(boolean) stop.getOpaque()) {
                long seen = published;
                if (message < (int) seen) stale.incrementAndGet();
                if (seen >>> 32 != (int) seen) torn.incrementAndGet();
            }
        });
        System.out.println("stale messages: " + stale + ", torn longs: " + torn);
    }

    static final class Frozen {
        final int value;
        final int[] copies;
        Frozen(int value) { this.value = value; copies = new int[] {value, value}; }
    }

    static Frozen shared = new Frozen(1);
    static volatile boolean isDone;

    static void finalFields() throws Exception {
        AtomicInteger unfinished = new AtomicInteger();
        race(2, id -> {
            if (id == 0) {
                for (int i = 1; i <= 2_000_000; i++) shared = new Frozen(i);
                isDone = true;
            }
            while (!isDone) {
                Frozen seen = shared;
                if (seen.value == 0 || seen.copies[1] != seen.value) unfinished.incrementAndGet();
            }
        });
        System.out.println("unfinished objects seen: " + unfinished);
    }

    static final AtomicInteger INITIALIZATIONS = new AtomicInteger();

    // Its methods become hot, and so compiled, while it is still being initialized.
    static class Slow {
        static int ready;
        static int read() { return ready; }
        static {
            INITIALIZATIONS.incrementAndGet();
            long sum = 0;
            for (int i = 0; i < 2_000_000; i++) sum += RacingThreads.readSlow() + new Slow().hashCode() % 1;
            ready = 1 + (int) sum;
        }
    }

    static int readSlow() { return Slow.read(); }

    static void initialization() throws Exception {
        AtomicInteger early = new AtomicInteger();
        race(6, id -> {
            java.util.concurrent.locks.LockSupport.parkNanos(id * 15_000_000L);
            if (readSlow() != 1) early.incrementAndGet();
        });
        System.out.println("initializations: " + INITIALIZATIONS + ", early readers: " + early);
    }

    static final class Counter {
        long count;
        synchronized void add(int amount) { count += amount; }
        synchronized void addTwice(int amount) { add(amount); add(amount); }
    }

    static void monitors() throws Exception {
        Counter counter = new Counter();
        Set<Integer> hashes = ConcurrentHashMap.newKeySet();
        race(4, id -> {
            for (int i = 0; i < 200_000; i++) {
                counter.addTwice(1);
                counter.add(1);
                if (i % 50_000 == 1000) hashes.add(counter.hashCode());
            }
        });
        System.out.println("count: " + counter.count + ", hashes: " + hashes.size());
    }

    static volatile Counter escaped;

    // The lock is on a local object, until a rare branch publishes that object while it is held.
    static long lockLocal(boolean publishes) {
        Counter local = new Counter();
        synchronized (local) {
            local.count = 1;
            if (publishes) {
                escaped = local;
                Thread.yield();
            }
            local.count++;
            return local.count;
        }
    }

    static void elidedLocks() throws Exception {
        AtomicInteger intrusions = new AtomicInteger();
        isDone = false;
        race(2, id -> {
            if (id == 0) {
                for (int i = 1; i <= 2_000_000; i++) {
                    if (lockLocal(i > 1_000_000 && i % 20_000 == 0) != 2) intrusions.incrementAndGet();
                }
                isDone = true;
            }
            while (!isDone) {
                Counter seen = escaped;
                if (seen == null) continue;
                synchronized (seen) {
                    if (seen.count != 2) intrusions.incrementAndGet();
                }
            }
        });
        System.out.println("intrusions into a held lock: " + intrusions);
    }

    public static void main(String[] args) throws Exception {
        storeThenLoad();
        messagePassing();
        finalFields();
        initialization();
        monitors();
        elidedLocks();
    }
}
