import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.function.IntFunction;

/** Starts virtual threads, and waits for them. */
public class Virtual {
    public interface Body { void run() throws Exception; }

    /** An exception ends the program, so that no test passes with a dead thread. */
    public static Thread start(Thread.Builder builder, Body body) {
        return builder.start(() -> {
            try {
                body.run();
            } catch (Throwable e) {
                e.printStackTrace();
                Runtime.getRuntime().halt(1);
            }
        });
    }

    public static Thread start(Body body) { return start(Thread.ofVirtual(), body); }

    public static <T> T call(Callable<T> task) throws Exception { return callMany(1, i -> task).get(0); }

    public static <T> List<T> callMany(int count, IntFunction<Callable<T>> tasks) throws Exception {
        List<FutureTask<T>> futures = new ArrayList<>();
        for (int i = 0; i < count; i++) futures.add(new FutureTask<>(tasks.apply(i)));
        futures.forEach(Thread::startVirtualThread);
        List<T> results = new ArrayList<>();
        for (FutureTask<T> future : futures) results.add(future.get());
        return results;
    }

    public static void await(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) Thread.sleep(1);
    }

    public static void joinAll(List<Thread> threads) throws InterruptedException {
        for (Thread thread : threads) thread.join();
    }

    /** The names of the methods whose class's name starts so. */
    public static List<String> methodsOf(String prefix, StackTraceElement[] trace) {
        List<String> names = new ArrayList<>();
        for (StackTraceElement frame : trace) {
            if (frame.getClassName().startsWith(prefix)) names.add(frame.getMethodName());
        }
        return names;
    }
}
