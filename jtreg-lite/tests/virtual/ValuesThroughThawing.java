/*
 * @test
 * @summary Arguments on the stack, results of every type and exceptions pass between frames that are thawed at different times.
 * @key stress
 * @requires jdk.version.major >= 21
 * @library lib
 * @run main/othervm -Djdk.virtualThreadScheduler.parallelism=2 ValuesThroughThawing
 */
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;

public class ValuesThroughThawing {
    static final MethodHandle WIDE;
    static final Method REFLECTED;
    static volatile Object garbage;

    static {
        try {
            Class<?>[] types = {int.class, String.class, long.class, String.class, double.class, String.class, String.class, String.class, String.class};
            WIDE = MethodHandles.lookup().findStatic(ValuesThroughThawing.class, "wide", MethodType.methodType(long.class, types));
            REFLECTED = ValuesThroughThawing.class.getDeclaredMethod("wide", types);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static void pause() {
        garbage = new byte[2000];
        Thread.yield();
    }

    static long wide(int depth, String a, long b, String c, double d, String e, String f, String g, String h) throws Throwable {
        if (depth == 0) pause();
        String fresh = "#" + depth;
        long below = depth == 0 ? 0 : switch (depth % 4) {
            case 0 -> (long) WIDE.invokeExact(depth - 1, h, b + 1, a, d * 2, c, e, f, fresh);
            case 1 -> (long) REFLECTED.invoke(null, depth - 1, h, b + 1, a, d * 2, c, e, fresh, g);
            default -> wide(depth - 1, h, b + 1, a, d * 2, c, fresh, f, g);
        };
        if (depth == 6) pause();
        return below * 7 + b + (long) d + a.hashCode() + c.hashCode() + e.hashCode() + f.hashCode() + g.hashCode() * 3L + h.hashCode();
    }

    /** With the receiver, its last argument is the first that finds no register. */
    // @jit dontinline
    String justTooWide(int depth, int a, int b, int c, int d, String last) {
        if (depth == 0) pause();
        return (depth == 0 ? "" : justTooWide(depth - 1, b, c, d, a, "x" + a)) + last;
    }

    // @jit dontinline
    static double floats(int depth, double a, float b, double c, double d, double e, double f, double g, double h, float i, double j) {
        if (depth == 0) pause();
        return (depth == 0 ? 0.5 : floats(depth - 1, j, i, a, c, d, e, f, g, b, h) / 3) + a + b * c + i - j;
    }

    static float single(int depth) {
        if (depth == 0) pause();
        return depth == 0 ? -1.5f : single(depth - 1) * 1.25f;
    }

    static int negative(int depth) {
        if (depth == 0) pause();
        return depth == 0 ? -7 : negative(depth - 1) - depth;
    }

    static int thrown(int depth, int[] finished) {
        try {
            if (depth > 0) return thrown(depth - 1, finished);
            pause();
            return 1 / depth;
        } catch (ArithmeticException e) {
            if (depth < 5) throw e;
            pause();
            throw new IllegalStateException(e);
        } catch (IllegalStateException e) {
            if (depth < 9) throw e;
            return Virtual.methodsOf("ValuesThroughThawing", e.getStackTrace()).indexOf("round");
        } finally {
            if (depth % 4 == 0) pause();
            finished[0] += depth;
        }
    }

    static long round(int turn) throws Throwable {
        int[] finished = {0};
        return wide(9, "a" + turn, turn, "c", turn / 4.0, "e", "f", "g", "h" + turn)
                + new ValuesThroughThawing().justTooWide(6, turn, 2, 3, 4, "end").hashCode()
                + Double.doubleToLongBits(floats(6, turn, 1, 2, 3, 4, 5, 6, 7, 8, 9))
                + Float.floatToIntBits(single(turn % 8)) + negative(turn % 9) + thrown(11, finished) * 1000L + finished[0];
    }

    public static void main(String[] args) throws Exception {
        System.out.println(Virtual.callMany(4, id -> () -> {
            long sum = 0;
            for (int turn = 0; turn < 600; turn++) {
                try {
                    sum = sum * 31 + round(turn + id);
                } catch (Throwable e) {
                    throw new AssertionError(e);
                }
            }
            return sum;
        }));
    }
}
