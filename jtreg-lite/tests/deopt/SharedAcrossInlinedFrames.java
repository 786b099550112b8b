/*
 * @test
 * @summary An object seen by five inlined frames is rebuilt once, and each frame resumes with its own locals.
 * @key stress
 * @run main/othervm -Xbatch -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,SharedAcrossInlinedFrames::test* SharedAcrossInlinedFrames
 */
public class SharedAcrossInlinedFrames {
    static final class Ledger { long value; int steps; Ledger side; }

    // @jit rematerialized Ledger >= 3 unless -XX:-DoEscapeAnalysis
    static long testDeep(int n, boolean rare) {
        Ledger shared = new Ledger(), outerOnly = new Ledger();
        outerOnly.value = n * 7L;
        long got = 1_000_000_007L + first(shared, n, rare);
        if (rare) System.out.println("outer value=" + shared.value + " steps=" + shared.steps + " side=" + shared.side.value + " outerOnly=" + outerOnly.value);
        return got + shared.value + outerOnly.value;
    }

    static long first(Ledger l, int n, boolean rare) {
        Ledger mine = new Ledger();
        mine.value = n + 1;
        l.side = mine;
        l.steps++;
        double half = n / 2.0;
        long got = second(l, mine, rare);
        if (rare) System.out.println("first mine=" + mine.value + " linked=" + (l.side == mine) + " half=" + half);
        return got + mine.value + (long) half;
    }

    static long second(Ledger l, Ledger mine, boolean rare) {
        l.steps++;
        return mine.value * third(l, (byte) mine.value, rare) + mine.value;
    }

    static int third(Ledger l, byte small, boolean rare) {
        l.value += small;
        int got = fourth(l, l, rare);
        l.steps++;
        return got + small;
    }

    static int fourth(Ledger a, Ledger b, boolean rare) {
        if (rare) {
            StringBuilder names = new StringBuilder("frames");
            for (StackTraceElement e : new Throwable().getStackTrace()) names.append(' ').append(e.getMethodName());
            System.out.println(names + " same=" + (a == b) + " steps=" + a.steps);
            a.value += 500;
            b.side.value = -9;
        }
        return (int) b.value;
    }

    // The same method is inlined into itself: two frames of one method, with different objects.
    static int recurse(Ledger parent, int depth, boolean rare) {
        Ledger own = new Ledger();
        own.side = parent;
        own.value = parent.value * 10 + depth;
        if (depth == 0) {
            if (rare) for (Ledger p = own; p != null; p = p.side) { System.out.println("recursion value=" + p.value); p.steps = 4; }
            return 1;
        }
        return recurse(own, depth - 1, rare) + own.steps;
    }

    // @jit rematerialized Ledger >= 3
    static int testRecursive(int n, boolean rare) {
        Ledger root = new Ledger();
        root.value = n;
        return recurse(root, 1, rare) * 100 + root.steps;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int n = 0; n < 30_000; n++) sum += testDeep(n, false) + testRecursive(n, false);
        System.out.println("warm-up " + sum);
        System.out.println("deep " + testDeep(200, true));
        System.out.println("recursive " + testRecursive(3, true));
        System.out.println("again " + testDeep(200, false) + " " + testRecursive(3, false));
    }
}
