/*
 * @test
 * @summary Traces and StackWalker show all of a virtual thread's frames, frozen or not, and none of its carrier's.
 * @key stress
 * @requires jdk.version.major >= 21
 * @library lib
 * @run main/othervm -Djdk.virtualThreadScheduler.parallelism=1 VirtualTraces
 */
import static java.lang.StackWalker.Option.RETAIN_CLASS_REFERENCE;
import static java.lang.StackWalker.Option.SHOW_HIDDEN_FRAMES;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

public class VirtualTraces {
    static volatile boolean spins, released;

    static void nested(int depth, Virtual.Body body) throws Exception {
        if (depth > 0) {
            nested(depth - 1, body);
            return;
        }
        Thread.yield();
        body.run();
    }

    static void show(String what, StackTraceElement[] trace) {
        List<String> own = Virtual.methodsOf("VirtualTraces", trace);
        System.out.println(what + ": " + own.stream().filter("nested"::equals).count() + " nested, "
                + Virtual.methodsOf("java.util.concurrent.ForkJoin", trace).size() + " of the carrier, ends in "
                + (trace.length == 0 ? "nothing" : trace[trace.length - 1].getClassName() + "." + trace[trace.length - 1].getMethodName()));
    }

    static Class<?> caller() { return StackWalker.getInstance(RETAIN_CLASS_REFERENCE).getCallerClass(); }

    static void fromInside() throws Exception {
        List<Virtual.Body> ways = List.of(
                () -> show("throwable", new Throwable().getStackTrace()),
                () -> show("own", Thread.currentThread().getStackTrace()),
                () -> show("walker", StackWalker.getInstance().walk(frames -> frames.map(StackWalker.StackFrame::toStackTraceElement).toArray(StackTraceElement[]::new))),
                () -> System.out.println(StackWalker.getInstance(SHOW_HIDDEN_FRAMES).<List<String>>walk(frames -> frames.map(StackWalker.StackFrame::getMethodName).toList()).getLast()),
                () -> System.out.println(StackWalker.getInstance(RETAIN_CLASS_REFERENCE).<String>walk(frames -> frames.skip(5).findFirst()
                        .map(frame -> frame.getDeclaringClass() + " " + frame.getMethodType() + " " + frame.getLineNumber()).get())),
                () -> System.out.println(caller()));
        for (Virtual.Body way : ways) Virtual.start(() -> nested(100, way)).join();
    }

    static void fromOutside() throws Exception {
        Thread thread = Virtual.start(() -> nested(40, () -> {
            while (!released) LockSupport.park();
            spins = true;
            while (spins) Thread.onSpinWait();
        }));
        Virtual.await(thread, Thread.State.WAITING);
        show("parked", thread.getStackTrace());
        System.out.println(Arrays.asList(thread.getStackTrace()).subList(0, 4));
        released = true;
        LockSupport.unpark(thread);
        while (!spins) Thread.sleep(1);
        show("mounted", thread.getStackTrace());
        Thread.getAllStackTraces().forEach((each, trace) -> {
            if (each.isVirtual() || each.getName().contains("worker")) {
                System.out.println("carrier: " + Virtual.methodsOf("VirtualTraces", trace) + " " + Virtual.methodsOf("VirtualTraces", each.getStackTrace()));
            }
        });
        spins = false;
        thread.join();
        show("ended", thread.getStackTrace());
        show("new", Thread.ofVirtual().unstarted(() -> {}).getStackTrace());
    }

    static void inMonitors() throws Exception {
        Object lock = new Object();
        Thread thread;
        synchronized (lock) {
            thread = Virtual.start(() -> nested(7, () -> {
                synchronized (lock) {
                    lock.wait();
                }
            }));
            Virtual.await(thread, Thread.State.BLOCKED);
            show("blocked", thread.getStackTrace());
            System.out.println(thread.getStackTrace()[0].getMethodName());
        }
        Virtual.await(thread, Thread.State.WAITING);
        show("waiting", thread.getStackTrace());
        System.out.println(thread.getStackTrace()[0]);
        synchronized (lock) {
            lock.notify();
        }
        thread.join();
    }

    public static void main(String[] args) throws Exception {
        fromInside();
        fromOutside();
        inMonitors();
    }
}
