/*
 * @test
 * @summary A frame of the VM keeps a virtual thread on its carrier, and it leaves again once that frame has gone.
 * @key stress
 * @requires jdk.version.major >= 21
 * @library lib
 * @run main/othervm -Djdk.virtualThreadScheduler.parallelism=1 -Djdk.virtualThreadScheduler.maxPoolSize=1 Pinning
 */
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;

public class Pinning {
    /** There is one carrier, so the other thread runs only if this one gives that up. */
    static String behaviour() {
        AtomicBoolean otherRan = new AtomicBoolean();
        Thread.startVirtualThread(() -> otherRan.set(true));
        try {
            Thread.sleep(30);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        Thread.yield();
        return otherRan.get() ? "leaves" : "pinned";
    }

    static class Initialized {
        static final String BEHAVIOUR = behaviour();
    }

    static class Loader extends ClassLoader {
        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            throw new ClassNotFoundException(behaviour());
        }
    }

    static String inLoader() {
        try {
            return Class.forName("Absent", false, new Loader()).getName();
        } catch (ClassNotFoundException e) {
            return e.getMessage();
        }
    }

    static synchronized String inMethodMonitor() { return behaviour(); }

    static String inBlock(Object lock) {
        synchronized (lock) {
            return behaviour();
        }
    }

    static final Object LOCK = new Object();

    /** Blocks and waits on its carrier, while frames below it are frozen. */
    static class Waits {
        static String outcome;

        static {
            synchronized (LOCK) {
                try {
                    LOCK.wait(5);
                    Thread.currentThread().interrupt();
                    LOCK.wait();
                } catch (InterruptedException e) {
                    outcome = "interrupted, then " + Thread.currentThread().isInterrupted();
                }
            }
        }
    }

    static String below(int depth, Callable<String> task) throws Exception {
        if (depth > 0) return below(depth - 1, task);
        Thread.yield();
        return task.call() + ", and afterwards " + behaviour();
    }

    static void show(String place, Callable<String> task) throws Exception {
        System.out.println(place + ": " + Virtual.call(() -> below(10, task)));
    }

    public static void main(String[] args) throws Exception {
        show("plain", Pinning::behaviour);
        show("initializer", () -> Initialized.BEHAVIOUR);
        show("class loader", Pinning::inLoader);
        show("stack walker", () -> StackWalker.getInstance().walk(frames -> behaviour() + " " + (frames.count() > 10)));
        show("reflection", () -> (String) Pinning.class.getDeclaredMethod("behaviour").invoke(null));
        show("synchronized method", Pinning::inMethodMonitor);
        show("synchronized block", () -> inBlock(LOCK));
        show("wait in an initializer", () -> Waits.outcome);
    }
}
