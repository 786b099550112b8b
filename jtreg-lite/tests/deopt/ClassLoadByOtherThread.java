/*
 * @test
 * @summary Another thread loads a subclass while compiled frames with virtual objects are spinning, parked and blocked.
 * @key stress
 * @run main/othervm -Xbatch -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,ClassLoadByOtherThread::test* -XX:CompileCommand=dontinline,ClassLoadByOtherThread::opaque* ClassLoadByOtherThread
 */
import java.util.concurrent.CountDownLatch;

public class ClassLoadByOtherThread {
    public static class Policy { int code() { return 1; } }
    public static class Replacement extends Policy { int code() { return 2; } }
    static final class State { long wide; double real; int before; String text; }

    static volatile Policy policy = new Policy();
    static volatile boolean go;
    static volatile int spins;
    static final Object GATE = new Object();
    static final CountDownLatch ARRIVED = new CountDownLatch(3), RELEASE = new CountDownLatch(1);
    static final String[] REPORT = new String[3];

    static State make(int n) {
        State s = new State();
        s.wide = n * 0x1_0000_0001L; s.real = n / 16.0; s.before = policy.code(); s.text = "kept";
        return s;
    }

    static void opaqueReport(int slot, long wide, double real, int before, int after, String text) {
        if (slot >= 0) REPORT[slot] = "wide=" + Long.toHexString(wide) + " real=" + real + " before=" + before + " after=" + after + " " + text;
    }

    static void opaqueArrive(int slot) { if (slot >= 0) ARRIVED.countDown(); }
    static void opaquePark(int slot) throws InterruptedException { if (slot >= 0) { ARRIVED.countDown(); RELEASE.await(); } }

    // Stopped at a loop's safepoint poll. The warm-up leaves by the count, the real run by the flag; no branch tells them apart.
    // @jit rematerialized State unless -XX:-DoEscapeAnalysis
    // @jit relocked
    static void testSpinning(int slot, int n, int step) {
        State s = make(n);
        synchronized (s) {
            opaqueArrive(slot);
            int left = 3;
            while ((left -= step) > 0 & !go) spins = left;
            opaqueReport(slot, s.wide, s.real, s.before, policy.code(), s.text);
        }
    }

    // @jit rematerialized State
    // @jit relocked
    static void testParked(int slot, int n) throws InterruptedException {
        State s = make(n);
        synchronized (s) {
            opaquePark(slot);
            opaqueReport(slot, s.wide, s.real, s.before, policy.code(), s.text);
        }
    }

    // Invalidated while it is inside monitorenter.
    // @jit rematerialized State
    static void testBlocked(int slot, int n) {
        State s = make(n);
        opaqueArrive(slot);
        synchronized (GATE) {
            opaqueReport(slot, s.wide, s.real, s.before, policy.code(), s.text);
        }
    }

    public static void main(String[] args) throws Exception {
        for (int n = 0; n < 30_000; n++) { testSpinning(-1, n, 1); testParked(-1, n); testBlocked(-1, n); }
        Thread[] threads = {
            new Thread(() -> testSpinning(0, 17, 0)),
            new Thread(() -> { try { testParked(1, 18); } catch (InterruptedException e) { throw new AssertionError(e); } }),
            new Thread(() -> testBlocked(2, 19)),
        };
        synchronized (GATE) {
            for (Thread t : threads) t.start();
            ARRIVED.await();
            while (threads[2].getState() != Thread.State.BLOCKED || spins != 3) Thread.sleep(1);
            policy = (Policy) Class.forName("ClassLoadByOtherThread$Replacement").getDeclaredConstructor().newInstance();
            System.gc();
            go = true;
            RELEASE.countDown();
        }
        for (Thread t : threads) t.join();
        System.out.println("spinning " + REPORT[0]);
        System.out.println("parked " + REPORT[1]);
        System.out.println("blocked " + REPORT[2]);
        synchronized (GATE) { System.out.println("the gate is free"); }
    }
}
