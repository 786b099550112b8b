/*
 * @test
 * @summary A suspended thread stays where it was, whatever it waited for, and keeps no other from a lock.
 * @key stress
 * @library lib
 * @compile -g Suspensions.java
 * @run main/othervm Suspensions
 */
import com.sun.jdi.*;
import java.util.*;
import java.util.concurrent.locks.LockSupport;

public class Suspensions {
    public static void main(String[] args) throws Exception {
        try (Session session = new Session("Crowd")) {
            session.runToStop();
            List<ThreadReference> held = session.vm.allThreads().stream().filter(each -> each.name().startsWith("held")).toList();
            held.forEach(ThreadReference::suspend);
            List<String> before = stacksOf(held);
            session.runToStop();
            System.out.println(held.size() + " stay where they were: " + before.equals(stacksOf(held)));
            held.forEach(ThreadReference::resume);
        }
    }

    static List<String> stacksOf(List<ThreadReference> threads) throws Exception {
        List<String> stacks = new ArrayList<>();
        for (ThreadReference each : threads) stacks.add(each.frames().stream().map(frame -> frame.location() + "@" + frame.location().codeIndex()).toList().toString());
        return stacks;
    }
}

class Crowd {
    static final Object LOCK = new Object();
    static volatile boolean isOver;
    static volatile long spins;

    static Thread start(String name, Thread.State state, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.start();
        while (thread.getState() != state) Thread.yield();
        return thread;
    }

    static void lock() {
        synchronized (LOCK) {}
    }

    public static void main(String[] args) throws Exception {
        start("held spinner", Thread.State.RUNNABLE, () -> { while (!isOver) spins++; });
        Thread parker = start("held parker", Thread.State.WAITING, () -> { while (!isOver) LockSupport.park(); });
        Thread sleeper = start("held sleeper", Thread.State.TIMED_WAITING, () -> {
            try {
                Thread.sleep(1_000_000);
            } catch (InterruptedException expected) {
            }
        });
        List<Thread> free = new ArrayList<>();
        synchronized (LOCK) {
            for (int i = 0; i < 3; i++) {
                start("held locker", Thread.State.BLOCKED, Crowd::lock);
                free.add(start("free locker", Thread.State.BLOCKED, Crowd::lock));
            }
            Stop.here();
        }
        long spun = spins;
        LockSupport.unpark(parker);
        sleeper.interrupt();
        for (Thread each : free) each.join();
        Thread.sleep(50);
        System.out.println("> spins since: " + (spins - spun));
        isOver = true;
        LockSupport.unpark(parker);
        Stop.here();
    }
}
