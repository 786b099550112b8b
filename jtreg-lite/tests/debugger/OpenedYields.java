/*
 * @test
 * @summary Heap walks open the frames of virtual threads that are in the middle of yielding.
 * @key stress no-compare
 * @requires jdk.version.major >= 21
 * @library lib
 * @compile -g OpenedYields.java
 * @run main/othervm OpenedYields
 */
import com.sun.jdi.*;
import java.util.List;

public class OpenedYields {
    public static void main(String[] args) throws Exception {
        // A first yield allocates its chunk, so with these flags it is nearly always waiting to collect.
        try (Session session = new Session("-XX:+ScavengeALot", "-XX:StressInterval=10", "-XX:CompileCommand=dontinline,Yielders::*", "Yielders")) {
            session.runToStop();
            ClassType yielders = (ClassType) session.type("Yielders");
            session.vm.resume();
            for (int i = 0; i < 60; i++) session.vm.instanceCounts(List.of(yielders));
            yielders.setValue(yielders.fieldByName("isOver"), session.vm.mirrorOf(true));
        }
    }
}

class Yielders {
    static volatile boolean isOver;

    static int descend(int depth, Runnable bottom) {
        if (depth != 0) return descend(depth - 1, bottom) + 1;
        bottom.run();
        return 0;
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 3000; i++) descend(12, () -> {});
        Stop.here();
        Thread[] threads = new Thread[100];
        while (!isOver) {
            for (int i = 0; i < threads.length; i++) threads[i] = Thread.startVirtualThread(() -> descend(12, Thread::yield));
            for (Thread each : threads) each.join();
        }
    }
}
