/*
 * @test
 * @summary Fields of virtual objects are the only references to heap objects while collections move them; then the frame deoptimizes.
 * @key stress
 * @run main/othervm -Xbatch -Xmx48m -Xmn4m -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,GcThroughVirtualFields::test* -XX:CompileCommand=dontinline,GcThroughVirtualFields::opaque* GcThroughVirtualFields
 */
import java.lang.ref.WeakReference;

public class GcThroughVirtualFields {
    static final class Payload { final int[] data; Payload(int n) { data = new int[] {n, n * n, -n}; } }
    static final class Pair { Object first, second; long filler = -1; }

    static WeakReference<Object> watched;
    static Object sink;

    static Payload opaqueMake(int n, boolean watch) {
        Payload p = new Payload(n);
        if (watch) watched = new WeakReference<>(p);
        return p;
    }

    static void opaqueCollect(boolean really) {
        if (!really) return;
        for (int i = 0; i < 40_000; i++) sink = new long[40];
        System.gc();
        for (int i = 0; i < 40_000; i++) sink = new long[40];
    }

    static int value(Object o) { int[] d = ((Payload) o).data; return d[0] + d[1] * 3 + d[2] * 5; }

    // The fields are read only after the deoptimization, so only its records keep the payloads alive.
    // @jit rematerialized Pair >= 2 unless -XX:-DoEscapeAnalysis
    static int testOnlyNeededByInterpreter(int n, boolean rare) {
        Pair outer = new Pair(), inner = new Pair();
        outer.first = inner;
        outer.second = opaqueMake(n, rare);
        inner.first = opaqueMake(n + 1, false);
        inner.second = outer.second;
        opaqueCollect(rare);
        if (rare) {
            opaqueCollect(true);
            Pair back = (Pair) outer.first;
            System.out.println("fields " + value(outer.second) + " " + value(back.first) + " shared=" + (back.second == outer.second)
                + " watched=" + (watched.get() == outer.second) + " filler=" + back.filler);
        }
        return n;
    }

    // @jit rematerialized Object[]
    static int testArray(int n, boolean collect, boolean rare) {
        Object[] slots = {opaqueMake(n, collect), null, opaqueMake(n + 2, false), opaqueMake(n + 3, false)};
        opaqueCollect(collect);
        if (rare) System.out.println("elements " + value(slots[0]) + " " + slots[1] + " " + value(slots[2]) + " watched=" + (watched.get() == slots[0]));
        return value(slots[0]) + value(slots[3]);
    }

    static void opaqueFill(Pair p, int n, boolean collect) {
        p.first = new Payload(n);
        opaqueCollect(collect);
        p.second = new Payload(n + 1);
    }

    // Passed to a callee but not escaping: a candidate for the stack, and so a root.
    // @jit deoptimized
    static int testArgument(int n, boolean rare) {
        Pair p = new Pair();
        opaqueFill(p, n, rare);
        opaqueCollect(rare);
        if (rare) { sink = p; opaqueCollect(true); System.out.println("argument " + value(p.first) + " " + value(p.second)); }
        return value(p.first) - value(p.second);
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int n = 0; n < 30_000; n++) sum += testOnlyNeededByInterpreter(n, false) + testArray(n, false, false) + testArgument(n, false);
        System.out.println("warm-up " + sum);
        System.out.println("collected, still compiled " + testArray(6, true, false));
        System.out.println(testOnlyNeededByInterpreter(3, true));
        System.out.println(testArray(7, true, true));
        System.out.println(testArgument(9, true));
    }
}
