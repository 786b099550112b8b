/*
 * @test
 * @summary Code that was inlined late, threaded or built from method handles meets, one by one, all that it had bet against.
 * @key stress
 * @run main/othervm -Xbatch -XX:CompileThresholdScaling=0.1 LateSurprises
 */
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.List;

public class LateSurprises {
    static final int ROUNDS = 2_500;
    static int effects;

    interface Step { int apply(int x); }

    record Add(int amount) implements Step { public int apply(int x) { return x + amount; } }

    record Divide(int divisor) implements Step { public int apply(int x) { return x / divisor; } }

    static class Locked implements Step {
        public synchronized int apply(int x) {
            effects++;
            if (x % 7 == 0) throw new IllegalStateException("seven");
            return Thread.holdsLock(this) ? x : -1;
        }
    }

    // Large enough to wait for the pass that inlines by frequency.
    static Step choose(Object[] steps, int index, int surprise) {
        effects += index;
        effects ^= effects >>> 3;
        effects += surprise * 5;
        if (surprise == 1) return null;
        if (surprise == 2) throw new UnsupportedOperationException();
        return (Step) steps[surprise == 3 ? steps.length : surprise > 3 ? surprise - 2 : index & 1];
    }

    static int underHandlers(Object[] steps, int x, int surprise) {
        int progress = 0;
        try {
            synchronized (steps) {
                progress = 1;
                Step step = choose(steps, x, surprise);
                progress = step == null ? 2 : 3;
                try {
                    return step.apply(x) + step.apply(x + 1);
                } catch (ArithmeticException e) {
                    return -progress;
                } finally {
                    effects += progress;
                }
            }
        } catch (NullPointerException | IndexOutOfBoundsException | ClassCastException | IllegalStateException e) {
            return progress * 100 + e.getClass().getName().length() + (Thread.holdsLock(steps) ? 1 << 20 : 0);
        }
    }

    static Integer find(int[] keys, int key) {
        for (int i = 0; i < keys.length; i++) {
            if (keys[i] == key) return i * 100;
        }
        return null;
    }

    static long afterMerges(int[] keys, int x, int surprise) {
        Integer found = find(keys, x & 7);
        long wide = found == null ? x * 3L : found;
        boolean odd = (x & 1) != 0 && found != null;
        if (odd) effects++;
        if (surprise == 1 && !odd) wide += found == null ? 1 : found == Integer.valueOf(0) ? 2 : 3;
        if (odd) wide ^= keys[surprise == 2 ? x : 0];
        return wide + (surprise == 3 ? found : 0);
    }

    static boolean isSmall(int x) { return x < ROUNDS; }

    static int twice(int x) { return 2 * x; }

    static int hundredth(int x) { return 100 / (x - ROUNDS - 5); }

    static MethodHandle find(String name, Class<?> result) {
        try {
            return MethodHandles.lookup().findStatic(LateSurprises.class, name, MethodType.methodType(result, int.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static final MutableCallSite SITE = new MutableCallSite(find("twice", int.class));
    static final MethodHandle GUARDED = MethodHandles.catchException(
        MethodHandles.guardWithTest(find("isSmall", boolean.class), SITE.dynamicInvoker(), find("hundredth", int.class)),
        ArithmeticException.class, MethodHandles.dropArguments(MethodHandles.constant(int.class, -9), 0, Exception.class));
    static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

    static int throughHandles(byte[] bytes, int x, int surprise) throws Throwable {
        if (surprise == 4 && x % 500 == 0) SITE.setTarget(x % 1000 == 0 ? MethodHandles.identity(int.class) : find("twice", int.class));
        bytes[3] = 1;
        INTS.set(bytes, surprise == 2 ? x & 7 : 0, (int) GUARDED.invokeExact(surprise == 1 ? x + 10 : x));
        return bytes[3] + (int) INTS.get(bytes, 1) + ("" + (surprise == 5 ? List.of(x) : "text")).length();
    }

    interface Probe { long run(int x, int surprise) throws Throwable; }

    static void surprise(String name, Probe probe) {
        for (int surprise = 0; surprise < 7; surprise++) {
            long hash = 0;
            for (int x = 0; x < ROUNDS; x++) {
                try {
                    hash = hash * 31 + probe.run(x, x % 10 < 3 || x > ROUNDS - 20 ? surprise : 0);
                } catch (Throwable e) {
                    hash = hash * 31 + e.getClass().getName().hashCode();
                }
            }
            System.out.println(name + " " + surprise + ": " + hash + " " + effects);
        }
    }

    public static void main(String[] args) {
        Object[] steps = {new Add(3), new Divide(2), new Divide(0), new Locked(), "no step"};
        int[] keys = {0, 3, 5, 6};
        byte[] bytes = new byte[8];
        surprise("handlers", (x, surprise) -> underHandlers(steps, x, surprise));
        surprise("merges", (x, surprise) -> afterMerges(keys, x, surprise));
        surprise("handles", (x, surprise) -> throughHandles(bytes, x, surprise));
    }
}
