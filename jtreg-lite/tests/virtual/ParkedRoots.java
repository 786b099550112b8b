/*
 * @test
 * @summary A parked frame keeps its objects, its class and its code, and lets them go once it has returned.
 * @key stress
 * @requires jdk.version.major >= 21
 * @library lib /lib
 * @run main/othervm -Xmx64m -Djdk.trackAllThreads=false ParkedRoots
 */
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongUnaryOperator;

public class ParkedRoots {
    public static final Semaphore GATE = new Semaphore(0);

    /** While `work` waits, nothing but its frame refers to this class. */
    public static class Plugin implements LongUnaryOperator {
        static final long[] TABLE = {3, 5, 7, 11};

        public long applyAsLong(long value) { return work(value); }

        static long work(long value) {
            if (value % 1000 == 0) pass(value);
            return TABLE[(int) (value & 3)] * value + Plugin.class.getName().indexOf("Plugin");
        }
    }

    // @jit dontinline
    public static void pass(long value) {
        if (value < 0) GATE.acquireUninterruptibly();
    }

    static boolean isCollected(WeakReference<?> reference, int tries) throws InterruptedException {
        for (int i = 0; i < tries && !reference.refersTo(null); i++) {
            System.gc();
            Thread.sleep(5);
        }
        return reference.refersTo(null);
    }

    static WeakReference<Class<?>> loaded;

    static LongUnaryOperator load(boolean hidden, int calls) throws Exception {
        byte[] file = Scripts.bytesOf("ParkedRoots$Plugin");
        Class<?> plugin = hidden ? MethodHandles.lookup().defineHiddenClass(file, true).lookupClass() : new Scripts.Loader().define(file);
        loaded = new WeakReference<>(plugin);
        LongUnaryOperator operator = (LongUnaryOperator) plugin.getConstructor().newInstance();
        for (int i = 0; i < calls; i++) operator.applyAsLong(i);
        return operator;
    }

    static void classes(boolean hidden, int calls) throws Exception {
        Thread thread = Virtual.start(() -> System.out.println(load(hidden, calls).applyAsLong(-1000)));
        while (!GATE.hasQueuedThreads()) Thread.sleep(1);
        Virtual.await(thread, Thread.State.WAITING);
        System.out.println("unloaded while parked: " + isCollected(loaded, 2));
        GATE.release();
        thread.join();
    }

    static volatile WeakReference<Object> local;

    static int hold(int depth) {
        if (depth > 0) return hold(depth - 1);
        int[] mine = {42};
        local = new WeakReference<>(mine);
        GATE.acquireUninterruptibly();
        return mine[0];
    }

    static void objects() throws Exception {
        Semaphore second = new Semaphore(0);
        Thread thread = Virtual.start(() -> {
            System.out.println(hold(20));
            second.acquire();
        });
        Virtual.await(thread, Thread.State.WAITING);
        System.out.println("collected while held: " + isCollected(local, 2));
        GATE.release();
        while (!second.hasQueuedThreads()) Thread.sleep(1);
        System.out.println("collected after the return: " + isCollected(local, 100));
        second.release();
        thread.join();
    }

    static WeakReference<Thread> abandon() throws Exception {
        Thread thread = Virtual.start(() -> {
            while (true) LockSupport.park();
        });
        Virtual.await(thread, Thread.State.WAITING);
        return new WeakReference<>(thread);
    }

    public static void main(String[] args) throws Exception {
        objects();
        for (int calls : new int[] {0, 30_000}) {
            classes(false, calls);
            classes(true, calls);
        }
        System.out.println("unloaded at the end: " + isCollected(loaded, 100));
        System.out.println("a thread that nobody can wake is collected: " + isCollected(abandon(), 100));
    }
}
