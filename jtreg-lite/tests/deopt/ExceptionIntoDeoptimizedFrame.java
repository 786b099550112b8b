/*
 * @test
 * @summary A callee invalidates its caller and then throws: handlers, finally blocks and unlocking see the rebuilt objects.
 * @key stress
 * @run main/othervm -Xbatch -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,ExceptionIntoDeoptimizedFrame::test* -XX:CompileCommand=dontinline,ExceptionIntoDeoptimizedFrame::opaque* ExceptionIntoDeoptimizedFrame
 */
public class ExceptionIntoDeoptimizedFrame {
    public static class A { int id() { return 1; } }
    public static class A2 extends A { int id() { return 10; } }
    public static class B { int id() { return 2; } }
    public static class B2 extends B { int id() { return 20; } }
    public static class C { int id() { return 3; } }
    public static class C2 extends C { int id() { return 30; } }

    static final class Trail { long digits; void add(int d) { digits = digits * 100 + d; } }
    static final class Signal extends RuntimeException { Signal() { super("signal", null, false, false); } }

    static A a = new A();
    static B b = new B();
    static C c = new C();
    static final Signal SIGNAL = new Signal();
    static final Object REAL = new Object();
    static long lastTrail;

    static void opaqueFail(String load, boolean fail) {
        if (load != null) {
            try {
                Object o = Class.forName("ExceptionIntoDeoptimizedFrame$" + load).getDeclaredConstructor().newInstance();
                if (o instanceof A x) a = x; else if (o instanceof B x) b = x; else c = (C) o;
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
            System.gc();
        }
        if (fail) throw SIGNAL;
    }

    // The handler is hot, so it is compiled too.
    // @jit rematerialized Trail unless -XX:-DoEscapeAnalysis
    static long testCaughtHere(String load, boolean fail) {
        Trail t = new Trail();
        t.add(a.id());
        try { t.add(4); opaqueFail(load, fail); t.add(5); } catch (Signal s) { t.add(s == SIGNAL ? 6 : 99); } finally { t.add(a.id()); }
        return t.digits;
    }

    static void lockedStep(Trail t, String load, boolean fail) {
        synchronized (t) {
            try { t.add(b.id()); opaqueFail(load, fail); } catch (IllegalStateException wrong) { t.add(98); } finally { t.add(b.id()); }
        }
    }

    // The exception leaves an inlined frame that holds an elided lock, and is caught one frame up.
    // @jit rematerialized Trail
    // @jit relocked
    static long testCaughtInInliningCaller(String load, boolean fail) {
        Trail t = new Trail();
        try {
            lockedStep(t, load, fail);
        } catch (Signal s) {
            t.add(7);
            if (load != null) System.out.println("handler holds the elided lock: " + Thread.holdsLock(t));
        }
        return t.digits;
    }

    // @jit rematerialized Trail
    static synchronized long testNotCaught(String load, boolean fail) {
        Trail t = new Trail();
        synchronized (REAL) {
            try { t.add(c.id()); opaqueFail(load, fail); return t.digits; } finally { t.add(c.id()); lastTrail = t.digits; }
        }
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int n = 0; n < 30_000; n++) {
            boolean fail = n % 8 == 0;
            sum += testCaughtHere(null, fail) + testCaughtInInliningCaller(null, fail);
            try { sum += testNotCaught(null, fail); } catch (Signal s) { sum += lastTrail; }
        }
        System.out.println("warm-up " + sum);
        System.out.println("caught here " + testCaughtHere("A2", true));
        System.out.println("caught in the inlining caller " + testCaughtInInliningCaller("B2", true));
        try {
            System.out.println("wrong " + testNotCaught("C2", true));
        } catch (Signal s) {
            System.out.println("not caught " + lastTrail + " same=" + (s == SIGNAL) + " real=" + Thread.holdsLock(REAL)
                + " class=" + Thread.holdsLock(ExceptionIntoDeoptimizedFrame.class));
        }
    }
}
