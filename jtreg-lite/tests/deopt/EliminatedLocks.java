/*
 * @test
 * @summary Elided locks, nested and re-entrant, are really held after deoptimization, and released the right number of times.
 * @key stress
 * @run main/othervm -Xbatch -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,EliminatedLocks::test* EliminatedLocks
 */
public class EliminatedLocks {
    static final class Guard {
        int count; boolean answered;
        synchronized int outer(boolean rare) { count++; return inner(rare) + held(rare, "outer"); }
        synchronized int inner(boolean rare) { count += 10; return held(rare, "inner") + count; }
        int held(boolean rare, String where) { if (rare) System.out.println(where + " holds=" + Thread.holdsLock(this)); return 0; }
    }

    static Guard published;

    // Hides from the bytecode that a lock is re-entered; some VMs do not compile a method where that is plain to see.
    static <T> T same(T o) { return o; }

    static void state(String where, Object a, Object b) {
        System.out.println(where + " a=" + Thread.holdsLock(a) + " b=" + Thread.holdsLock(b));
    }

    static void otherThreadLocks(Guard g) throws InterruptedException {
        Thread t = new Thread(() -> { synchronized (g) { g.count += 1000; } });
        t.start();
        t.join();
    }

    // @jit rematerialized Guard >= 2 unless -XX:-DoEscapeAnalysis
    // @jit relocked
    static int testNested(int n, boolean rare) throws InterruptedException {
        Guard a = new Guard(), b = new Guard();
        synchronized (a) {
            synchronized (b) {
                synchronized (same(a)) {
                    a.count = n;
                    if (rare) state("depth 3", a, b);
                }
                if (rare) state("depth 2", a, b);
            }
            if (rare) state("depth 1", a, b);
        }
        if (rare) { state("depth 0", a, b); otherThreadLocks(a); otherThreadLocks(b); }
        return a.count + b.count;
    }

    // Re-entered by an inlined callee: the locks must be taken again from the outermost frame inwards.
    // The late escape leaves this case to partial escape analysis, because HotSpot 17 gets the order wrong.
    // @jit rematerialized Guard
    // @jit relocked
    static int testMethods(int n, boolean rare) {
        Guard g = new Guard();
        g.count = n;
        int r = g.outer(rare);
        if (n % 64 == 63) published = g;
        if (rare) {
            try { g.notify(); } catch (IllegalMonitorStateException e) { System.out.println("notify refused after the return"); }
        }
        return r;
    }

    static void waitForAnswer(Guard g) throws InterruptedException {
        Thread t = new Thread(() -> { synchronized (g) { g.count *= 2; g.answered = true; g.notifyAll(); } });
        t.start();
        g.count += 1;                       // the other thread cannot be inside yet
        while (!g.answered) g.wait();       // gives up both levels
        t.join();
    }

    // @jit rematerialized Guard
    // @jit relocked
    static int testWait(int n, boolean rare) throws InterruptedException {
        Guard g = new Guard();
        synchronized (g) {
            synchronized (same(g)) {
                g.count = n;
                if (rare) waitForAnswer(g);
            }
            g.held(rare, "after wait, one level");
        }
        g.held(rare, "after wait, no level");
        return g.count;
    }

    // A real lock around an elided one, and a redundant inner lock of the real object.
    // @jit rematerialized Guard
    // @jit relocked
    static int testMixed(Object real, int n, boolean rare) {
        Guard g = new Guard();
        synchronized (real) {
            synchronized (g) {
                synchronized (same(real)) {
                    g.count = n;
                    if (rare) { int hash = g.hashCode(); state("mixed", real, g); g.count += hash - System.identityHashCode(g); }
                }
            }
            if (rare) state("mixed, outer only", real, g);
        }
        return g.count;
    }

    public static void main(String[] args) throws InterruptedException {
        Object real = new Object();
        long sum = 0;
        for (int n = 0; n < 30_000; n++) sum += testNested(n, false) + testMethods(n, false) + testWait(n, false) + testMixed(real, n, false);
        System.out.println("warm-up " + sum);
        System.out.println("nested " + testNested(1, true));
        System.out.println("methods " + testMethods(2, true));
        System.out.println("wait " + testWait(3, true));
        System.out.println("mixed " + testMixed(real, 4, true) + " real held=" + Thread.holdsLock(real));
    }
}
