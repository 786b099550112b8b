/*
 * @test
 * @summary 100,000 virtual threads are parked at once through collections, and thousands more share queues, locks and timers.
 * @requires jdk.version.major >= 21
 * @run main/othervm -Xmx512m ManyVirtualThreads
 */
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

public class ManyVirtualThreads {
    static final int CROWD = 100_000;
    static volatile boolean open;
    static volatile Object sink;

    /** The array and the string are reachable only from the parked frame. */
    static long member(int id, CountDownLatch arrived) {
        int[] mine = {id, id * 3, ~id};
        String label = Integer.toString(id, 36);
        double half = id / 2.0;
        arrived.countDown();
        while (!open) LockSupport.park();
        return mine[0] + mine[1] + mine[2] + Integer.parseInt(label, 36) + (long) (half * 2);
    }

    static void crowd() throws InterruptedException {
        CountDownLatch arrived = new CountDownLatch(CROWD);
        long[] results = new long[CROWD];
        Thread[] threads = new Thread[CROWD];
        for (int i = 0; i < CROWD; i++) {
            int id = i;
            threads[i] = Thread.startVirtualThread(() -> results[id] = member(id, arrived));
        }
        arrived.await();
        System.out.println("alive " + Arrays.stream(threads).filter(Thread::isAlive).count()
                + ", distinct ids " + Arrays.stream(threads).mapToLong(Thread::threadId).distinct().count());
        for (int i = 0; i < 20_000; i++) sink = new byte[1000];
        System.gc();
        open = true;
        for (Thread thread : threads) LockSupport.unpark(thread);
        for (Thread thread : threads) thread.join();
        System.out.println("crowd " + Arrays.stream(results).sum() + " " + Arrays.hashCode(results));
    }

    /** Each thread starts its children and waits for them. */
    static long tree(int first, int count) {
        if (count == 1) return (long) first * first;
        long[] parts = new long[4];
        Thread[] children = new Thread[4];
        for (int i = 0; i < 4; i++) {
            int part = i;
            children[i] = Thread.startVirtualThread(() -> parts[part] = tree(first + part * count / 4, count / 4));
        }
        try {
            for (Thread child : children) child.join();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        return parts[0] + parts[1] + parts[2] + parts[3];
    }

    static void ring(int size, int laps) throws InterruptedException {
        List<BlockingQueue<Long>> links = new ArrayList<>();
        for (int i = 0; i <= size; i++) links.add(i % 2 == 0 ? new ArrayBlockingQueue<>(1) : new SynchronousQueue<>());
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < size; i++) {
                int place = i;
                executor.submit(() -> {
                    for (int lap = 0; lap < laps; lap++) links.get(place + 1).put(links.get(place).take() * 31 + place);
                    return null;
                });
            }
            long token = 1;
            for (int lap = 0; lap < laps; lap++) {
                links.getFirst().put(token);
                token = links.getLast().take();
            }
            System.out.println("ring " + token);
        }
    }

    static long guarded;

    static void sleepersAndLocks() {
        Semaphore permits = new Semaphore(200);
        ReentrantLock lock = new ReentrantLock();
        AtomicInteger inside = new AtomicInteger(), most = new AtomicInteger(), wrongLocals = new AtomicInteger();
        ThreadLocal<Integer> local = new ThreadLocal<>();
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 4_000; i++) {
                int id = i;
                executor.submit(() -> {
                    local.set(id);
                    permits.acquire();
                    most.accumulateAndGet(inside.incrementAndGet(), Math::max);
                    Thread.sleep(id % 3);
                    inside.decrementAndGet();
                    permits.release();
                    lock.lock();
                    try {
                        long seen = guarded;
                        if (id % 8 == 0) Thread.yield();
                        guarded = seen + id;
                    } finally {
                        lock.unlock();
                    }
                    if (local.get() != id) wrongLocals.incrementAndGet();
                    return null;
                });
            }
        }
        System.out.println("guarded " + guarded + ", within the limit " + (most.get() <= 200) + ", wrong locals " + wrongLocals);
    }

    static void shutDown() throws InterruptedException {
        ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor();
        CountDownLatch started = new CountDownLatch(2_000);
        LongAdder interrupted = new LongAdder();
        for (int i = 0; i < 2_000; i++) {
            executor.execute(() -> {
                try {
                    started.countDown();
                    Thread.sleep(3_600_000);
                } catch (InterruptedException e) {
                    interrupted.increment();
                }
            });
        }
        started.await();
        executor.shutdownNow();
        System.out.println("terminated " + executor.awaitTermination(1, TimeUnit.HOURS) + ", interrupted " + interrupted);
    }

    public static void main(String[] args) throws Exception {
        crowd();
        System.out.println("tree " + tree(0, 4096));
        ring(400, 12);
        sleepersAndLocks();
        shutDown();
    }
}
