/*
 * @test
 * @summary Looking into a frame that waits under a nested lock, which C2 has left out, leaves the monitor free.
 * @key stress
 * @library lib
 * @compile -g NestedWaits.java
 * @run main/othervm NestedWaits
 */
import com.sun.jdi.*;

public class NestedWaits {
    public static void main(String[] args) throws Exception {
        try (Session session = new Session("-XX:CompileCommand=dontinline,Mailbox::await*", "Mailbox")) {
            session.runToStop();
            session.thread = (ThreadReference) session.local("main", "reader");
            System.out.println(session.locals("read") + ", holding " + session.thread.ownedMonitors());
        }
    }
}

class Mailbox {
    static final int LAST = 30_000;
    static boolean isFull;

    static void await(Object lock, int round) {
        try {
            while (round == LAST && !isFull) lock.wait();
        } catch (InterruptedException unexpected) {
            throw new AssertionError(unexpected);
        }
    }

    static void read(Object lock, int round) {
        synchronized (lock) {
            synchronized (lock) {
                await(lock, round);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Object lock = new Object();
        Thread reader = new Thread(() -> {
            for (int round = 0; round <= LAST; round++) read(lock, round);
            System.out.println("> still holds it: " + Thread.holdsLock(lock));
        });
        reader.start();
        while (reader.getState() != Thread.State.WAITING) Thread.sleep(1);
        Stop.here();
        synchronized (lock) {
            isFull = true;
            lock.notify();
        }
        reader.join();
    }
}
