/*
 * @test
 * @summary A virtual thread yields with thousands of frames, overflows its stack, and yields next to the limit.
 * @comment It checks itself, since HotSpot 21 now and then overflows in a yield that has room.
 * @key stress no-compare
 * @requires jdk.version.major >= 21
 * @library lib
 * @run main/othervm -Djdk.virtualThreadScheduler.parallelism=2 DeepStacks
 */
import java.util.List;

public class DeepStacks {
    static long deep(int depth) {
        int[] mine = {depth};
        if (depth == 0) {
            Thread.yield();
            System.gc();
            Thread.yield();
            return 0;
        }
        long below = deep(depth - 1);
        if (depth % 500 == 0) Thread.yield();
        return below * 3 + mine[0];
    }

    static int endless(int depth) { return endless(depth + 1) + 1; }

    /** The frames that are frozen count towards the limit too, or this would fill the heap. */
    static int yieldsOnTheWay(int depth, int[] frames) {
        frames[0]++;
        try {
            if (depth % 400 == 0 && depth < 2000) Thread.yield();
            return yieldsOnTheWay(depth + 1, frames);
        } finally {
            frames[0]--;
        }
    }

    /** Goes back up until the scheduler's own frames are sure to fit. */
    static int yieldsNearTheLimit() {
        int above;
        try {
            above = yieldsNearTheLimit() + 1;
        } catch (StackOverflowError e) {
            return 0;
        }
        if (above == 1500) Thread.yield();
        return above;
    }

    static String overflow() {
        int[] frames = {0};
        try {
            return "returned " + yieldsOnTheWay(0, frames);
        } catch (StackOverflowError e) {
            Thread.yield();
            return "overflowed, with " + frames[0] + " frames left and a trace of " + e.getStackTrace().length;
        }
    }

    static void expect(Object expected, Object actual) {
        if (!expected.equals(actual)) throw new AssertionError(actual + " instead of " + expected);
    }

    public static void main(String[] args) throws Exception {
        long sum = 0;
        for (int depth = 1; depth <= 3000; depth++) sum = sum * 3 + depth;
        expect(List.of(sum, sum, sum), Virtual.callMany(3, i -> () -> deep(3000)));
        for (String outcome : Virtual.callMany(2, i -> () -> overflow())) expect("overflowed, with 0 frames left and a trace of 1024", outcome);
        expect(List.of(true, true), Virtual.callMany(2, i -> () -> yieldsNearTheLimit() > 1500));

        Throwable[] uncaught = {null};
        Thread.ofVirtual().uncaughtExceptionHandler((thread, e) -> uncaught[0] = e).start(() -> endless(0)).join();
        expect(StackOverflowError.class, uncaught[0].getClass());
        expect(sum, Virtual.call(() -> deep(3000)));
    }
}
