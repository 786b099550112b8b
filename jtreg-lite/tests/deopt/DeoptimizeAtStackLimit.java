/*
 * @test
 * @summary Frames grow when they are deoptimized. With the stack full, that ends in StackOverflowError at worst, and frees every lock.
 * @run main/othervm -Xbatch -Xss512k DeoptimizeAtStackLimit
 */
public class DeoptimizeAtStackLimit {
    static class Step {
        int size() { return 1; }
    }

    static class LongStep extends Step {
        int size() { return 2; }
    }

    static final class Tally {
        long steps;
    }

    static Step step = new Step();
    static int overflows;

    // A large frame in the interpreter, and next to nothing once it is inlined.
    static long wide(int depth, int limit, Tally tally) {
        long a = depth, b = a + 1, c = b + 1, d = c + 1, e = d + 1, f = e + 1, g = f + 1, h = g + 1;
        return descend(depth + 1, limit) + (h - a - 7) + tally.steps - depth;
    }

    // @jit rematerialized Tally >= 100
    // @jit relocked >= 100
    static long descend(int depth, int limit) {
        if (depth == limit) return 0;
        Tally tally = new Tally();
        tally.steps = depth + step.size() / 4;
        synchronized (tally) {
            try {
                return wide(depth, limit, tally);
            } catch (StackOverflowError e) {
                // Loading a class needs room, so this goes on failing until enough frames are gone.
                if (!Thread.holdsLock(tally)) throw new AssertionError("the lock was lost");
                step = (Step) load();
                overflows++;
                return 0;
            }
        }
    }

    // @jit exclude
    static Object load() {
        return new LongStep();
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 5_000; i++) sum += descend(0, 5);
        for (int round = 0; round < 3; round++) sum += descend(0, -1);
        System.out.println(sum + " " + overflows + " " + step.size());
    }
}
