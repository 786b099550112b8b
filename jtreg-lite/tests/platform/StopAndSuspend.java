/*
 * @test
 * @summary Thread.stop ends a thread that spins, sleeps or waits, and frees its locks; Thread.suspend holds one still.
 * @requires jdk.version.major <= 19
 * @run main/othervm StopAndSuspend
 */
import java.lang.management.ManagementFactory;
import java.util.concurrent.locks.LockSupport;

@SuppressWarnings({"deprecation", "removal"})
public class StopAndSuspend {
    static final Object LOCK = new Object();
    static volatile long progress;

    interface Body { void run() throws Exception; }

    static void spin() { while (true) progress++; }
    static void recurse(int depth) { if (depth > 0) { recurse(depth - 1); recurse(depth - 1); } progress++; }

    static Thread start(String name, Body body) throws Exception {
        progress = 0;
        Thread thread = new Thread(() -> {
            try {
                synchronized (LOCK) {
                    progress++;
                    body.run();
                }
            } catch (Throwable thrown) {
                System.out.println(name + " ended by " + thrown);
            }
        });
        thread.start();
        while (progress == 0) Thread.sleep(1);
        Thread.sleep(100);
        return thread;
    }

    static void stop(Thread thread) throws Exception {
        thread.stop();
        thread.join();
        synchronized (LOCK) { System.out.println(thread.getState()); }
    }

    public static void main(String[] args) throws Exception {
        stop(start("loop", StopAndSuspend::spin));
        stop(start("calls", () -> recurse(60)));
        stop(start("sleep", () -> Thread.sleep(1_000_000)));
        stop(start("wait", LOCK::wait));
        stop(start("park", () -> { while (true) LockSupport.park(); }));

        Thread spinner = start("suspended", StopAndSuspend::spin);
        spinner.suspend();
        System.out.println("reported " + ManagementFactory.getThreadMXBean().getThreadInfo(spinner.getId()).isSuspended());
        long before = progress;
        System.gc();
        Thread.sleep(50);
        System.out.println("held still " + (progress == before) + ", " + spinner.getState());
        spinner.resume();
        while (progress == before) Thread.sleep(1);
        spinner.suspend();
        stop(spinner);
    }
}
