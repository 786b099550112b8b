/*
 * @test
 * @summary However a program ends, its hooks, its other threads and its exit code behave as usual.
 * @run main/othervm WaysToEnd
 */
import java.util.*;
import java.util.concurrent.locks.LockSupport;

public class WaysToEnd {
    static volatile Object sink;
    static volatile boolean hasHookRun;

    static void start(boolean isDaemon, Runnable body) {
        Thread thread = new Thread(body, "other");
        thread.setDaemon(isDaemon);
        thread.start();
    }

    static void onExit(Runnable hook) { Runtime.getRuntime().addShutdownHook(new Thread(hook, "hook")); }
    static void forever() { while (true) LockSupport.park(); }
    static class Exiter { static { System.exit(9); } }
    static class Unprintable extends RuntimeException { public String toString() { throw new IllegalStateException(); } }

    static void end(String way) throws Exception {
        onExit(() -> { System.out.println("hook ran"); hasHookRun = true; });
        switch (way) {
            case "halt" -> Runtime.getRuntime().halt(3);
            case "negative" -> System.exit(-2);
            case "exit in initializer" -> new Exiter();
            case "exit in daemon" -> { start(true, () -> System.exit(4)); forever(); }
            case "exit after main" -> start(false, () -> { LockSupport.parkNanos(30_000_000); System.exit(5); });
            case "halt in hook" -> { onExit(() -> { while (!hasHookRun) Thread.yield(); Runtime.getRuntime().halt(6); }); System.exit(1); }
            case "failing hook" -> onExit(() -> { throw new Unprintable(); });
            case "failing thread" -> start(false, () -> { throw new Unprintable(); });
            case "failing main" -> throw new Unprintable();
            case "handled" -> { Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> System.out.println(thread.getName() + " " + thread.isAlive())); throw new Error(); }
            case "joins main" -> { Thread main = Thread.currentThread(); start(false, () -> { while (main.isAlive()) Thread.yield(); System.out.println(main.getState() + " " + main.getThreadGroup()); }); }
            case "busy daemons" -> {
                start(true, () -> { while (true) sink = new byte[1000]; });
                start(true, () -> { while (true) System.gc(); });
                start(true, () -> { while (true) start(true, () -> {}); });
                start(true, () -> { while (true) Thread.onSpinWait(); });
                Thread.sleep(100);
            }
            case "blocked daemon" -> { java.nio.channels.Selector selector = java.nio.channels.Selector.open(); start(true, () -> { try { selector.select(); } catch (Exception e) { throw new Error(e); } }); }
            case "full heap" -> { LinkedList<Object> all = new LinkedList<>(); while (true) all.add(new long[100]); }
            default -> throw new AssertionError(way);
        }
    }

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            end(args[0]);
            return;
        }
        String launcher = ProcessHandle.current().info().command().get();
        for (String way : List.of("halt", "negative", "exit in initializer", "exit in daemon", "exit after main", "halt in hook", "failing hook", "failing thread", "failing main",
                "handled", "joins main", "busy daemons", "blocked daemon", "full heap")) {
            Process child = new ProcessBuilder(launcher, "-Xmx32m", "-cp", System.getProperty("java.class.path"), "WaysToEnd", way).start();
            System.out.println(way + ": " + child.inputReader().lines().toList() + ", " + child.errorReader().lines().filter(line -> !line.startsWith("\t")).toList() + ", code " + child.waitFor());
        }
    }
}
