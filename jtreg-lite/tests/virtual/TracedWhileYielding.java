/*
 * @test
 * @summary A stack trace that is taken while a thread yields, or returns into frozen frames, costs it none of them.
 * @key stress
 * @requires jdk.version.major >= 21
 * @library lib
 * @run main/othervm -Djdk.virtualThreadScheduler.parallelism=2 TracedWhileYielding
 */
/*
 * @test
 * @summary The same with so many collections that traces fall inside the yields.
 * @requires jdk.version.major >= 21 & vm.flagless
 * @library lib
 * @run main/othervm -XX:+ScavengeALot -XX:StressInterval=20 -Djdk.virtualThreadScheduler.parallelism=2 TracedWhileYielding
 */
import java.util.concurrent.atomic.AtomicLong;

public class TracedWhileYielding {
    static volatile Thread current;
    static volatile boolean done;

    /** Each yield has more frames than the last, so the room for them grows while older ones are still frozen. */
    static long descend(int depth, int stride) {
        if (depth == 0) return 1;
        String mine = "level " + depth;
        if (depth % stride == 0) Thread.yield();
        return descend(depth - 1, stride) * 3 + mine.length();
    }

    static long fail(int depth) {
        if (depth == 0) {
            Thread.yield();
            throw Failure.INSTANCE;
        }
        try {
            return fail(depth - 1);
        } catch (Failure e) {
            if (depth % 30 != 0) throw e;
            return depth;
        }
    }

    static class Failure extends RuntimeException {
        static final Failure INSTANCE = new Failure();
    }

    public static void main(String[] args) throws Exception {
        Thread watcher = Virtual.start(Thread.ofPlatform(), () -> {
            while (!done) {
                Thread target = current;
                if (target != null && target.getState() == Thread.State.RUNNABLE) target.getStackTrace();
            }
        });
        AtomicLong sum = new AtomicLong();
        for (int i = 0; i < 150; i++) {
            int stride = 5 + i % 7;
            current = Virtual.start(() -> sum.addAndGet(descend(60, stride) + fail(40)));
            current.join();
        }
        done = true;
        watcher.join();
        System.out.println(sum);
    }
}
