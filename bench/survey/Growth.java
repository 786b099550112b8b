import java.io.InputStream;
import java.io.Serializable;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.RandomAccess;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntConsumer;

/** Operations whose cost may grow with something else. Those that leave threads or classes behind come last. */
final class Growth extends Survey {
    public static class Counted {
        static int made;

        static {
            for (int i = 0; i < 20_000_000; i++) new Counted();
        }

        Counted() { made++; }
    }

    public static class Script {}

    static class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static final Object[] LOCKS = java.util.stream.Stream.generate(Object::new).limit(1000).toArray();
    static final Object[] LISTS = {new ArrayList<>(), new java.util.LinkedList<>(), List.of(), new java.util.Vector<>()};
    static final RuntimeException FAILURE = new RuntimeException();
    static final List<Thread> IDLE = new ArrayList<>();
    static int count;

    static byte[] bytesOf(String name) throws Exception {
        try (InputStream in = Growth.class.getResourceAsStream("Growth$" + name + ".class")) {
            return in.readAllBytes();
        }
    }

    static long holding(int locks, Operation operation, int times) throws Throwable {
        synchronized (LOCKS[locks - 1]) {
            return locks == 1 ? operation.repeat(times) : holding(locks - 1, operation, times);
        }
    }

    static long inTwoThreads(int times, IntConsumer work) throws InterruptedException {
        // Else the best batch would be one in which the threads did not overlap.
        var hasStarted = new java.util.concurrent.atomic.AtomicBoolean();
        Thread other = new Thread(() -> {
            hasStarted.set(true);
            work.accept(times);
        });
        other.start();
        while (!hasStarted.get()) Thread.onSpinWait();
        work.accept(times);
        other.join();
        return 0;
    }

    static int fail(int depth) {
        if (depth == 0) throw FAILURE;
        return depth % 2 == 0 ? fail(depth - 1) + 1 : fail(depth - 1) * 3;
    }

    static List<Thread> idleThreads() {
        while (IDLE.size() < 2000) {
            Thread thread = new Thread(() -> { while (true) LockSupport.park(); });
            thread.setDaemon(true);
            thread.start();
            IDLE.add(thread);
        }
        return IDLE;
    }

    static {
        add("locking again, under 1,000 locks", n -> holding(1000, times -> { for (int i = 0; i < times; i++) synchronized (LOCKS[999 - (i & 1)]) { count++; } return 0; }, n));
        add("Thread.holdsLock, under 1,000 locks", n -> holding(1000, times -> { long s = 0; for (int i = 0; i < times; i++) s += Thread.holdsLock(LISTS) ? 1 : 0; return s; }, n));
        // A shorter batch would often end before the two threads met.
        add("contended monitor, 500,000 times", n -> inTwoThreads(500_000 * n, times -> { for (int i = 0; i < times; i++) synchronized (LISTS) { count++; } }));
        ReentrantLock lock = new ReentrantLock();
        add("contended ReentrantLock, 500,000 times", n -> inTwoThreads(500_000 * n, times -> { for (int i = 0; i < times; i++) { lock.lock(); count++; lock.unlock(); } }));
        add("tests of interfaces, in two threads", n -> inTwoThreads(n, times -> {
            int found = 0;
            for (int i = 0; i < times; i++) found += (LISTS[i & 3] instanceof RandomAccess ? 1 : 0) + (LISTS[i & 3] instanceof Serializable ? 1 : 0) + (LISTS[i & 3] instanceof Cloneable ? 1 : 0);
            count = found;
        }));
        add("throw and catch in one loop", n -> { long s = 0; for (int i = 0; i < n; i++) try { if (INTS[i & MASK] < 0) throw FAILURE; } catch (RuntimeException e) { s++; } return s; });
        add("implicit exception in one loop", n -> { long s = 0; for (int i = 0; i < n; i++) try { s += INTS[i & 2047]; } catch (IndexOutOfBoundsException e) { s++; } return s; });
        add("throw through 20 frames", n -> { long s = 0; for (int i = 0; i < n; i++) try { fail(20 + (i & 1)); } catch (RuntimeException e) { s++; } return s; });
        add("a class that is being initialized", n -> { for (int i = 0; i < n; i++) { Loader loader = new Loader(); Class.forName(loader.define(bytesOf("Counted")).getName(), true, loader); } return 0; });
        add("unloading half of 4,000 classes", n -> {
            byte[] bytes = bytesOf("Script");
            for (int i = 0; i < n; i++) {
                Object[] scripts = new Object[4000];
                for (int j = 0; j < scripts.length; j++) scripts[j] = new Loader().define(bytes).getConstructor().newInstance();
                sink = java.util.Arrays.copyOfRange(scripts, 2000, 4000);
                scripts = null;
                System.gc();
            }
            return 0;
        });
        add("processor time of one in 2,000 threads", n -> { var bean = ManagementFactory.getThreadMXBean(); long s = 0; for (int i = 0; i < n; i++) s += bean.getThreadCpuTime(idleThreads().get(i * 7 % 2000).getId()) >= 0 ? 1 : 0; return s; });
        add("stack trace of one in 2,000 threads", n -> { for (int i = 0; i < n; i++) sink = idleThreads().get(i * 7 % 2000).getStackTrace(); return 0; });
        add("start and join among 2,000 threads", n -> { idleThreads(); for (int i = 0; i < n; i++) inTwoThreads(1, times -> {}); return 0; });
    }
}
