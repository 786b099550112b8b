/*
 * @test
 * @summary SIGQUIT prints the threads with their locks and deadlocks, SIGTERM runs the hooks, and Java can handle others.
 * @key no-compare
 * @library /lib
 * @compile -XDignore.symbol.file Signals.java
 * @run main/othervm Signals
 */
import java.util.concurrent.CountDownLatch;
import sun.misc.Signal;

public class Signals {
    public static class Child {
        static Thread cross(String name, Object first, Object second, CountDownLatch both) {
            Thread thread = new Thread(() -> {
                synchronized (first) {
                    both.countDown();
                    while (both.getCount() > 0) Thread.yield();
                    synchronized (second) { System.out.println("no deadlock"); }
                }
            }, name);
            thread.start();
            return thread;
        }

        static void send(String signal) throws Exception {
            new ProcessBuilder("sh", "-c", "kill -" + signal + " " + ProcessHandle.current().pid()).start().waitFor();
        }

        public static void main(String[] args) throws Exception {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook ran")));
            CountDownLatch both = new CountDownLatch(2), handled = new CountDownLatch(1);
            Object list = new java.util.ArrayList<>();
            for (Thread thread : new Thread[] {cross("left", list, Child.class, both), cross("right", Child.class, list, both)}) {
                while (thread.getState() != Thread.State.BLOCKED) Thread.sleep(1);
            }
            Signal.handle(new Signal("USR1"), signal -> {
                System.out.println("handled " + signal);
                handled.countDown();
            });
            send("QUIT");
            send("USR1");
            handled.await();
            send("TERM");
        }
    }

    public static void main(String[] args) throws Exception {
        ChildVm.Result result = ChildVm.run("Signals$Child");
        result.require("Full thread dump").require("java.lang.Thread.State: BLOCKED (on object monitor)").require("- waiting to lock <").require("- locked <");
        result.require("(a java.lang.Class for Signals$Child)").require("which is held by \"left\"").require("Found 1 deadlock.");
        result.require("handled SIGUSR1").require("hook ran");
        ChildVm.check(result.exitCode() == 143, "exit code " + result.exitCode());
    }
}
