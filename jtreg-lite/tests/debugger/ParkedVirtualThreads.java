/*
 * @test
 * @summary A debugger reads and changes the compiled frames of a virtual thread that is parked, and keeps it suspended.
 * @key stress
 * @requires jdk.version.major >= 21
 * @library lib
 * @compile -g ParkedVirtualThreads.java
 * @run main/othervm ParkedVirtualThreads
 */
import com.sun.jdi.*;
import java.util.concurrent.locks.LockSupport;

public class ParkedVirtualThreads {
    public static void main(String[] args) throws Exception {
        try (Session session = new Session("-XX:CompileCommand=dontinline,Sleeper::parkIn", "Sleeper")) {
            session.runToStop();
            ThreadReference parked = session.thread = (ThreadReference) session.local("main", "worker");
            System.out.println("suspended " + parked.isSuspended() + ", status " + parked.status() + " " + session.locals("measure"));
            Value span = session.local("measure", "span");
            System.out.println("one object: " + span.equals(session.local("measure", "span")));
            session.setField(span, "end", session.vm.mirrorOf(1000));
            parked.suspend();
            session.runToStop();
            session.thread = parked;
            System.out.println("still " + session.locals("measure"));
            parked.resume();
        }
    }
}

class Span {
    int start, end;
}

class Sleeper {
    static final int LAST = 30_000;
    static volatile boolean isDone;

    static void parkIn(int round) {
        if (round == LAST) LockSupport.park();
    }

    static int measure(int round) {
        Span span = new Span();
        span.start = round % 7;
        span.end = 9;
        parkIn(round);
        return span.end - span.start;
    }

    public static void main(String[] args) throws Exception {
        Thread worker = Thread.startVirtualThread(() -> {
            int last = 0;
            for (int round = 0; round <= LAST; round++) last = measure(round);
            isDone = true;
            System.out.println("> " + last);
        });
        while (worker.getState() != Thread.State.WAITING) Thread.sleep(1);
        Stop.here();
        System.gc();
        LockSupport.unpark(worker);
        Thread.sleep(100);
        System.out.println("> ran while suspended: " + isDone);
        Stop.here();
        worker.join();
    }
}
