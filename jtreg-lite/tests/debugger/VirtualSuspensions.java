/*
 * @test
 * @summary A suspended virtual thread has its frames and stands still, even in the scheduler, and keeps no other from a lock.
 * @key stress no-compare
 * @requires jdk.version.major >= 21
 * @library lib
 * @compile -g VirtualSuspensions.java
 * @run main/othervm VirtualSuspensions
 */
import com.sun.jdi.*;
import java.util.concurrent.locks.LockSupport;

public class VirtualSuspensions {
    public static void main(String[] args) throws Exception {
        try (Session session = new Session("-Djdk.virtualThreadScheduler.parallelism=4", "VirtualCrowd")) {
            session.runToStop();
            ThreadReference first = (ThreadReference) session.local("main", "first");
            first.suspend();
            session.runToStop();
            first.resume();

            ThreadReference napper = (ThreadReference) session.local("main", "napper");
            ReferenceType crowd = session.type("VirtualCrowd");
            session.vm.resume();
            for (int i = 0; i < 200; i++) {
                napper.suspend();
                Value before = crowd.getValue(crowd.fieldByName("naps"));
                session.thread = napper;
                session.frame("nap");
                if (!before.equals(crowd.getValue(crowd.fieldByName("naps")))) throw new AssertionError("it ran on");
                napper.resume();
            }
            ((ClassType) crowd).setValue(crowd.fieldByName("isOver"), session.vm.mirrorOf(true));
        }
    }
}

class VirtualCrowd {
    static volatile boolean isOver;
    static volatile long naps;

    static Thread blockOn(Object lock) {
        Thread thread = Thread.startVirtualThread(() -> {
            synchronized (lock) {}
        });
        while (thread.getState() != Thread.State.BLOCKED) Thread.yield();
        return thread;
    }

    static void nap() {
        for (; !isOver; naps++) LockSupport.parkNanos(1);
    }

    public static void main(String[] args) throws Exception {
        Object lock = new Object();
        Thread first, second;
        synchronized (lock) {
            first = blockOn(lock);
            second = blockOn(lock);
            Stop.here();
        }
        second.join();

        Thread napper = Thread.startVirtualThread(VirtualCrowd::nap);
        while (naps == 0) Thread.yield();
        Stop.here();
        napper.join();
    }
}
