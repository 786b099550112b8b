/*
 * @test
 * @summary Null, range, zero, cast, store, size, receiver and class-initialization checks fail for the first time while an object is virtual.
 * @key stress
 * @run main/othervm -Xbatch -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,FailedChecks::test* FailedChecks
 */
public class FailedChecks {
    static final class Progress {
        int step; long note;
        Progress(long note) { this.note = note; step = 1; }
        int report(String what, Throwable t) {
            System.out.println(what + " step=" + step + " note=" + note + " effects=" + effects + " " + (t == null ? "-" : t.getClass().getName()));
            return -step;
        }
    }

    interface Shape { int sides(); }
    static final class Square implements Shape { public int sides() { return 4; } }
    static final class Triangle implements Shape { public int sides() { return 3; } }
    static class Lazy { static int value; static { System.out.println("Lazy initialized, effects=" + effects); value = 40; effects += 100; } }
    static class Broken { static int value = 1 / (effects - effects); }

    static int effects;     // counts each call once: nothing before the failing check may run twice

    // @jit rematerialized Progress unless -XX:-DoEscapeAnalysis
    static int testNull(int[] a, int n) {
        Progress p = new Progress(n);
        try { effects++; p.step++; p.note += a.length; p.step++; return p.step; } catch (NullPointerException e) { return p.report("null", e); }
    }

    // @jit rematerialized Progress
    static int testRange(int[] a, int i) {
        Progress p = new Progress(i);
        try { effects++; p.note += a[i]; p.step++; p.note += a[i + 1]; p.step++; return (int) p.note; } catch (IndexOutOfBoundsException e) { return p.report("range", e); }
    }

    // @jit rematerialized Progress
    static int testDivision(int d, long e) {
        Progress p = new Progress(1000);
        try { effects++; p.note /= d; p.step++; p.note %= e; p.step++; return (int) p.note; } catch (ArithmeticException x) { return p.report("division", x); }
    }

    // @jit rematerialized Progress
    static int testCast(Object o) {
        Progress p = new Progress(5);
        try { effects++; p.step++; p.note = ((String) o).length(); return (int) p.note; } catch (ClassCastException e) { return p.report("cast", e); }
    }

    // @jit rematerialized Progress
    static int testStore(Object[] a, Object o) {
        Progress p = new Progress(6);
        try { effects++; a[0] = null; p.step++; a[0] = o; p.step++; return p.step; } catch (ArrayStoreException e) { return p.report("store left " + a[0], e); }
    }

    // @jit rematerialized Progress
    static int testSize(int n) {
        Progress p = new Progress(n);
        try { effects++; p.step += new long[n].length + 1; return p.step; } catch (NegativeArraySizeException e) { return p.report("size", e); }
    }

    // @jit rematerialized Progress
    static int testReceiver(Shape s, boolean show) {
        Progress p = new Progress(8);
        effects++;
        p.note = p.note * 10 + s.sides();
        return show ? p.report("receiver", null) : (int) p.note;
    }

    // @jit rematerialized Progress
    static int testLazy(boolean rare) {
        Progress p = new Progress(9);
        effects++;
        if (rare) {
            p.note += Lazy.value;
            for (int i = 0; i < 2; i++) {
                try { p.step++; p.note += Broken.value; } catch (LinkageError e) { p.report("initialization", e); }
            }
        }
        return (int) p.note;
    }

    public static void main(String[] args) {
        int[] a = {10, 20, 30};
        Object[] objects = new Object[1];
        Shape square = new Square(), triangle = new Triangle();
        long sum = 0;
        for (int n = 0; n < 30_000; n++) {
            sum += testNull(a, n) + testRange(a, n & 1) + testDivision(n + 1, 7) + testCast("abc") + testStore(objects, "x")
                + testSize(n & 3) + testReceiver(square, false) + testLazy(false);
        }
        System.out.println("warm-up " + sum + " effects " + effects);
        effects = 0;
        System.out.println(testNull(null, 77) + " " + testRange(a, 2) + " " + testDivision(3, 0) + " " + testCast(a)
            + " " + testStore(new Integer[] {1}, "x") + " " + testSize(-2) + " " + testReceiver(triangle, true) + " " + testLazy(true));
        System.out.println(testRange(a, -1) + " " + testDivision(0, 1) + " effects " + effects);
    }
}
