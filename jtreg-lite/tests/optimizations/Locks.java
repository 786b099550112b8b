/*
 * @test
 * @summary Locks on unshared objects go, nested and adjacent ones merge, and deoptimization puts them all back.
 * @key stress
 * @run main/othervm Locks
 */
public class Locks {
    static final class Counter {
        int total;

        synchronized void add(int amount) {
            total += amount;
        }
    }

    static Counter published;

    // @jit nodes MonitorEnter = 0 unless -XX:-EliminateLocks
    // @jit unlocked unshared = 2
    static int noEscape(int x) {
        Counter counter = new Counter();
        counter.add(x);
        counter.add(3);
        return counter.total;
    }

    // @jit dontinline
    static void triple(Counter counter) {
        counter.total *= 3;
    }

    // @jit escape Counter ArgEscape
    // @jit nodes MonitorEnter,MonitorExit,Relock = 0 unless -XX:-EliminateLocks
    // @jit deoptimized unstable_if
    static int argEscape(int x) {
        Counter counter = new Counter();
        counter.add(x);
        triple(counter);
        synchronized (counter) {
            triple(counter);
            if (x < 0) System.out.println("held: " + Thread.holdsLock(counter));
        }
        if (x < 0) System.out.println("held afterwards: " + Thread.holdsLock(counter));
        return counter.total;
    }

    // @jit nodes MonitorEnter = 1 unless -XX:DisablePass=merge-locks
    // @jit unlocked nested
    // @jit deoptimized unstable_if
    static void nested(Counter counter, int x) {
        synchronized (counter) {
            synchronized (counter) {
                if (x < 0) counter.notify();
                counter.total += x;
            }
            if (x < 0) System.out.println("outer lock held: " + Thread.holdsLock(counter));
        }
    }

    // @jit nodes MonitorEnter = 1 unless -XX:DisablePass=merge-locks
    // @jit unlocked coarsened = 2
    static void adjacent(Counter counter, int x) {
        counter.add(x);
        counter.add(2);
        counter.add(x >> 1);
    }

    // @jit unlocked coarsened unless -XX:DisablePass=unroll
    static void onEachTrip(Counter counter, int trips) {
        for (int i = 0; i < trips; i++) counter.add(i);
    }

    // @jit nodes MonitorEnter = 1
    // @jit not unlocked
    static void globalEscape(int x) {
        Counter counter = published = new Counter();
        counter.add(x);
    }

    // @jit dontinline
    static boolean isHeld(Counter counter) {
        return Thread.holdsLock(counter);
    }

    // @jit nodes MonitorEnter,Relock = 1
    static int observed() {
        Counter counter = new Counter();
        synchronized (counter) {
            return isHeld(counter) ? 1 : 0;
        }
    }

    // @jit dontinline
    static void failIfNegative(int x) {
        if (x < 0) throw new IllegalArgumentException();
    }

    // @jit escape Counter Sunk
    static int escapesWhileLocked(int x) {
        Counter counter = new Counter();
        synchronized (counter) {
            if (x % 50 == 0) published = counter;
            failIfNegative(x);
            counter.total = x;
        }
        return counter.total;
    }

    public static void main(String[] args) {
        Counter counter = new Counter();
        long total = 0;
        for (int i = 0; i < 20_000; i++) {
            nested(counter, i);
            adjacent(counter, i);
            onEachTrip(counter, 30 + i % 7);
            globalEscape(i);
            total += noEscape(i) + argEscape(i) + observed() + escapesWhileLocked(i) + published.total;
        }
        nested(counter, -1);
        System.out.println(total + " " + argEscape(-1) + " " + counter.total + " " + Thread.holdsLock(counter));
        try {
            escapesWhileLocked(-50);
        } catch (IllegalArgumentException e) {
            System.out.println("held after unwinding: " + Thread.holdsLock(published));
        }
    }
}
