/*
 * @test
 * @summary Virtual threads start, park, sleep, get interrupted, join, keep their locals and identity, and survive being pinned.
 * @key stress
 * @requires jdk.version.major >= 21
 * @run main/othervm -Djdk.virtualThreadScheduler.parallelism=3 VirtualThreadLifecycle
 */
import java.time.Duration;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

public class VirtualThreadLifecycle {
    interface Blocking { void run() throws Exception; }

    static final ThreadLocal<int[]> COUNTER = ThreadLocal.withInitial(() -> new int[1]);
    static final InheritableThreadLocal<String> INHERITED = new InheritableThreadLocal<>();
    static volatile boolean released;

    static Thread start(Blocking body) {
        return Thread.startVirtualThread(() -> {
            try {
                body.run();
            } catch (Exception e) {
                System.out.println("  " + e.getClass().getSimpleName() + ", still interrupted " + Thread.currentThread().isInterrupted());
            }
        });
    }

    static void await(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) Thread.sleep(1);
    }

    static void interrupt(String label, Thread.State state, Blocking body) throws InterruptedException {
        System.out.println("interrupting " + label);
        Thread thread = start(body);
        await(thread, state);
        thread.interrupt();
        thread.join();
    }

    /** Its initializer blocks, which no virtual thread can do away from its carrier. */
    static class SlowToInitialize {
        static final int VALUE;
        static {
            LockSupport.parkNanos(3_000_000);
            Thread.yield();
            VALUE = Thread.currentThread().isVirtual() ? 42 : -1;
        }
    }

    /** Compiled code may keep the current thread in a register, and must still be right on another carrier. */
    static int keepsItsIdentity(int turns) {
        Thread self = Thread.currentThread();
        long id = self.threadId();
        for (int i = 0; i < turns; i++) {
            COUNTER.get()[0]++;
            if (i % 16 == 0) Thread.yield();
            if (Thread.currentThread() != self || Thread.currentThread().threadId() != id) return -1;
        }
        return COUNTER.get()[0];
    }

    static List<String> ownFrames(StackTraceElement[] trace) {
        return Arrays.stream(trace).map(e -> e.getClassName().startsWith("VirtualThreadLifecycle") && e.getMethodName().startsWith("lambda") ? "lambda" : e.getMethodName()).toList();
    }

    public static void main(String[] args) throws Exception {
        Thread first = Thread.ofVirtual().name("worker-", 7).unstarted(() -> {
            while (!released) LockSupport.park("the gate");
        });
        System.out.println(first.getName() + " " + first.getState() + " " + first.isAlive() + " " + first.isVirtual() + " " + first.isDaemon() + " " + first.getPriority());
        first.start();
        await(first, Thread.State.WAITING);
        System.out.println("blocker " + LockSupport.getBlocker(first) + ", group " + first.getThreadGroup().getName() + ", joined " + first.join(Duration.ofMillis(5))
                + ", listed " + Thread.getAllStackTraces().containsKey(first));
        released = true;
        LockSupport.unpark(first);
        first.join();
        System.out.println(first.getState() + " " + first.isAlive() + " " + first.getThreadGroup() + " " + first.getStackTrace().length);
        start(first::start).join();
        start(() -> Thread.currentThread().setDaemon(false)).join();

        ReentrantLock held = new ReentrantLock();
        held.lock();
        Object monitor = new Object();
        Thread main = Thread.currentThread();
        interrupt("sleep", Thread.State.TIMED_WAITING, () -> Thread.sleep(Duration.ofHours(1)));
        interrupt("join", Thread.State.WAITING, main::join);
        interrupt("take", Thread.State.WAITING, new LinkedBlockingQueue<>()::take);
        interrupt("lock", Thread.State.WAITING, held::lockInterruptibly);
        interrupt("wait", Thread.State.WAITING, () -> { synchronized (monitor) { monitor.wait(); } });
        interrupt("sleep in a monitor", Thread.State.TIMED_WAITING, () -> { synchronized (monitor) { Thread.sleep(3_600_000); } });
        interrupt("park", Thread.State.WAITING, () -> {
            while (!Thread.currentThread().isInterrupted()) LockSupport.park();
            LockSupport.park();
            System.out.println("  returned, flag " + Thread.interrupted() + " then " + Thread.interrupted());
        });

        start(() -> {
            LockSupport.unpark(Thread.currentThread());
            LockSupport.park();
            long before = System.nanoTime();
            Thread.sleep(Duration.ofMillis(15));
            System.out.println("permit kept; slept long enough " + (System.nanoTime() - before >= 15_000_000) + ", initialized " + SlowToInitialize.VALUE);
            synchronized (monitor) {
                Thread.yield();
                Thread.sleep(2);
                System.out.println("holds the monitor " + Thread.holdsLock(monitor));
            }
            System.out.println("trace " + ownFrames(new Throwable().getStackTrace()));
            System.out.println("walk " + ownFrames(StackWalker.getInstance().walk(frames -> frames.map(frame -> {
                Thread.yield();
                return frame.toStackTraceElement();
            }).toArray(StackTraceElement[]::new))));
        }).join();

        Thread.ofVirtual().name("faulty").uncaughtExceptionHandler((thread, e) -> {
            Thread.yield();
            System.out.println("uncaught in " + thread.getName() + ": " + e.getMessage() + ", on itself " + (thread == Thread.currentThread()));
        }).start(() -> { throw new IllegalStateException("broken"); }).join();

        INHERITED.set("from main");
        for (boolean inherits : new boolean[] {true, false}) {
            Thread.ofVirtual().inheritInheritableThreadLocals(inherits).start(() -> System.out.println("inherited " + INHERITED.get())).join();
        }

        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Callable<Integer>> tasks = new ArrayList<>();
            for (int i = 0; i < 12; i++) {
                int turns = 30_000 + i;
                tasks.add(() -> keepsItsIdentity(turns));
            }
            System.out.println("locals " + executor.invokeAll(tasks).stream().map(Future::resultNow).toList());
            Future<?> stuck = executor.submit(() -> new CountDownLatch(1).await(1, TimeUnit.HOURS));
            System.out.println("any " + executor.invokeAny(List.<Callable<String>>of(() -> { throw new Exception(); }, () -> { Thread.sleep(3_600_000); return "slow"; }, () -> "quick")));
            System.out.println("cancelled " + stuck.cancel(true) + " " + stuck.state());
        }

        // A virtual thread is a daemon: this one must not hold up the exit.
        await(start(() -> Thread.sleep(3_600_000)), Thread.State.TIMED_WAITING);
        System.out.println("done");
    }
}
