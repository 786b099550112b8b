/*
 * @test
 * @summary Deoptimization before, inside and between constructors shows exactly the fields written so far.
 * @key stress
 * @run main/othervm -Xbatch -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,MidConstructor::test* MidConstructor
 */
public class MidConstructor {
    static int constructed;

    static abstract class Parent {
        final long first;
        int second;
        Parent(long n, boolean rare) {
            first = n;
            if (rare) System.out.println("in parent: " + dump());
            second = (int) n + 1;
        }
        abstract String dump();
    }

    static final class Early extends Parent {
        final double third;
        String label = "set";
        Early(long n, boolean rare) { super(n, rare); third = n / 8.0; constructed++; }
        String dump() { return first + " " + second + " " + third + " " + label; }
    }

    static final class Late {
        final int a; final int[] b; final long c; Late self;
        Late(int n, boolean rare) {
            a = n;
            b = new int[] {n, -n};
            self = this;
            if (rare) System.out.println("between fields: " + dump());
            c = n * 1_000_000_000L;
            constructed++;
        }
        String dump() { return a + " " + b[0] + "," + b[1] + " " + c + " " + (self == this); }
    }

    static final class Wrap {
        final Wrap inner; final int v;
        Wrap(Wrap inner, int v) { this.inner = inner; this.v = v; constructed++; }
        Wrap(int v, boolean rare) { this(new Wrap(null, v), rare ? -v : v); }   // `this` is not initialized at the branch
    }

    final int base;
    MidConstructor(int base) { this.base = base; }

    final class Inner extends Parent {                                          // the outer pointer is stored before super()
        Inner(boolean rare) { super(rare ? 5 : 6, false); }
        String dump() { return first + " " + second + " outer " + base; }
    }

    // @jit rematerialized Early unless -XX:-DoEscapeAnalysis
    static long testInSuper(int n, boolean rare) {
        Early e = new Early(n, rare);
        if (rare) System.out.println("finished: " + e.dump());
        return e.first + e.second + (long) e.third;
    }

    // @jit rematerialized Late
    // @jit rematerialized int[]
    static long testBetweenFields(int n, boolean rare) {
        Late l = new Late(n, rare);
        if (rare) System.out.println("finished: " + l.dump());
        return l.c + l.b[1];
    }

    // Three objects are allocated, none is constructed.
    // @jit rematerialized Wrap >= 3
    static int testBeforeConstructor(int n, boolean rare) {
        Wrap w = new Wrap(new Wrap(new Wrap(null, rare ? n * 100 : n), 2), 3);
        return w.v + w.inner.v + w.inner.inner.v;
    }

    // @jit rematerialized Wrap >= 2
    static int testDelegating(int n, boolean rare) {
        Wrap w = new Wrap(n, rare);
        return w.v * 1000 + w.inner.v;
    }

    // @jit rematerialized Inner
    // @jit rematerialized MidConstructor
    static long testInner(int n, boolean rare) {
        Inner i = new MidConstructor(n).new Inner(rare);
        if (rare) System.out.println("inner: " + i.dump());
        return i.first;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int n = 0; n < 30_000; n++) {
            sum += testInSuper(n, false) + testBetweenFields(n, false) + testBeforeConstructor(n, false) + testDelegating(n, false) + testInner(n, false);
        }
        System.out.println("warm-up " + sum + " constructed " + constructed);
        System.out.println(testInSuper(20, true));
        System.out.println(testBetweenFields(7, true));
        System.out.println(testBeforeConstructor(4, true));
        System.out.println(testDelegating(9, true));
        System.out.println(testInner(31, true));
        System.out.println("constructed " + constructed);
    }
}
