/*
 * @test
 * @summary Objects merged at control-flow joins and carried round loops keep their values and identities at deoptimization.
 * @key stress
 * @run main/othervm -Xbatch -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,MergesAndLoops::test* MergesAndLoops
 */
public class MergesAndLoops {
    static class V { long a; int b; V(long a, int b) { this.a = a; this.b = b; } public String toString() { return "V(" + a + "," + b + ")"; } }
    static final class W extends V { W(long a) { super(a, -1); } public String toString() { return "W(" + a + ")"; } }

    static final V REAL = new V(1000, 1000);

    // @jit rematerialized V unless -XX:-DoEscapeAnalysis
    static long testTwoAllocations(int n, boolean rare) {
        V v = (n & 1) == 0 ? new V(n, 1) : new V(-n, 2);
        if (rare) System.out.println("two allocations " + v);
        return v.a + v.b;
    }

    // @jit deoptimized
    static long testFourKinds(int n, boolean rare) {
        V v = switch (n & 3) { case 0 -> new V(n, 0); case 1 -> new W(n); case 2 -> REAL; default -> null; };
        if (rare) System.out.println("four kinds " + v + " real=" + (v == REAL));
        return v == null ? 0 : v.a;
    }

    // @jit rematerialized V
    static long testMergeAliasesInput(int n, boolean rare) {
        V x = new V(1, n), y = new V(2, n);
        V chosen = (n & 1) == 0 ? x : y;
        chosen.a += 10;
        if (rare) { chosen.b = 0; System.out.println("aliased " + x + " " + y + " isX=" + (chosen == x) + " isY=" + (chosen == y)); }
        return x.a * 100 + y.a + x.b + y.b;
    }

    // @jit rematerialized V
    static long testFieldMerge(int n, boolean rare) {
        V v = new V(0, 0);
        if ((n & 1) == 0) v.a = n; else v.b = n;
        if (rare) System.out.println("field merge " + v);
        return v.a - v.b;
    }

    // @jit rematerialized V >= 3
    static long testCarried(int trips, int trapAt) {
        V previous = new V(0, -1), current = new V(1, 0);
        for (int i = 1; i <= trips; i++) {
            V next = new V(previous.a + current.a, i);
            if (i == trapAt) System.out.println("carried " + previous + " " + current + " " + next + " distinct=" + (previous != current && current != next));
            previous = current;
            current = next;
        }
        return current.a * 100 + previous.b;
    }

    // @jit rematerialized V
    static long testSwapped(int trips, int trapAt) {
        V first = new V(1, 1), p = first, q = new V(2, 2);
        for (int i = 0; i < trips; i++) {
            p.a = p.a * 3 + q.a;
            V t = p; p = q; q = t;
            if (i == trapAt) System.out.println("swapped p=" + p + " q=" + q + " q is first=" + (q == first));
        }
        return first.a * 1000 + p.b;
    }

    // @jit rematerialized V
    static long testSometimesReplaced(int trips, int trapAt) {
        V start = new V(5, 0), best = start;
        for (int i = 0; i < trips; i++) {
            if (i % 3 == 2) best = new V(best.a + i, i);
            best.b++;
            if (i == trapAt) System.out.println("replaced start=" + start + " best=" + best + " same=" + (best == start));
        }
        return best.a + start.b;
    }

    static long all(int n, boolean rare) {
        int trips = rare ? 9 : n & 7, trapAt = rare ? n : -1;
        return testTwoAllocations(n, rare) + testFourKinds(n, rare) + testMergeAliasesInput(n, rare) + testFieldMerge(n, rare)
            + testCarried(trips, trapAt) + testSwapped(trips, trapAt) + testSometimesReplaced(trips, trapAt);
    }

    public static void main(String[] args) {
        for (int cold : new int[] {1, 4, 6, 3}) {
            long sum = 0;
            for (int n = 0; n < 30_000; n++) sum += all(n, false);
            System.out.println("warm-up " + sum);
            System.out.println("cold " + cold + ": " + all(cold, true));
        }
    }
}
