/*
 * @test
 * @summary Volatile fields, locks and class initialization order accesses, also where locks are merged or elided.
 * @library lib
 */
public class VolatilesAndLocks {
    static final class State {
        volatile int x, y;
        volatile long wide;
        int data, flag, first, second;
        long seen;
        volatile State shared;

        synchronized void increment() { data++; }
    }

    static final class Late {
        static {
            lateData = 1;
        }

        static void touch() {}
    }

    static int lateData;

    static void volatiles() {
        Race.of("a store, then a load", State::new, s -> { s.x = 1; s.first = s.y; }, s -> { s.y = 1; s.second = s.x; },
                s -> s.first == 0 && s.second == 0);
        Race.of("a message", State::new, s -> { s.data = 1; s.x = 1; s.data = 2; }, s -> {
            s.seen = s.data;
            s.first = s.x;
            s.second = s.data;
        }, s -> s.first == 1 && s.second == 0);
        Race.of("two loads", State::new, s -> s.x = 1, s -> { s.first = s.x; s.second = s.x; }, s -> s.first > s.second);
        Race.of("a long", State::new, s -> s.wide = -1, s -> s.seen = s.wide, s -> s.seen != 0 && s.seen != -1);
    }

    static void incrementNested(State s) {
        synchronized (s) {
            s.increment();
            s.increment();
        }
    }

    static void incrementTwice(State s) {
        s.increment();
        s.increment();
    }

    /** The lock is elided until the object escapes, and must be real from then on. */
    static void escapeWhileLocked(State s) {
        State fresh = new State();
        synchronized (fresh) {
            fresh.data = 1;
            if (s.flag == 0) s.shared = fresh;
            fresh.data = s.x + 2;
        }
    }

    static void readUnderLock(State s) {
        State shared = s.shared;
        if (shared == null) return;
        synchronized (shared) {
            s.first = shared.data;
        }
    }

    static int made;

    static State sharedRarely() {
        State s = new State();
        s.flag = made++ % 4;
        return s;
    }

    static void locks() {
        Race.of("nested and adjacent locks", State::new, VolatilesAndLocks::incrementNested,
                VolatilesAndLocks::incrementTwice, s -> s.data != 4);
        Race.of("a message under a lock", State::new, s -> {
            s.data = 1;
            synchronized (s) { s.flag = 1; }
        }, s -> {
            s.seen = s.data;
            synchronized (s) { s.first = s.flag; }
            s.second = s.data;
        }, s -> s.first == 1 && s.second == 0);
        Race.of("an object that escapes while it is locked", VolatilesAndLocks::sharedRarely,
                VolatilesAndLocks::escapeWhileLocked, VolatilesAndLocks::readUnderLock, s -> s.first == 1);
        Race.of("an elided lock beside volatiles", State::new, s -> {
            synchronized (new Object()) { s.x = 1; }
            s.first = s.y;
        }, s -> {
            s.y = 1;
            synchronized (new Object()) { s.second = s.x; }
        }, s -> s.first == 0 && s.second == 0);
    }

    static int aroundInitialization(boolean touches) {
        int before = lateData;
        if (touches) Late.touch();
        return lateData - before;
    }

    public static void main(String[] args) {
        volatiles();
        locks();
        for (int i = 0; i < 20_000; i++) aroundInitialization(false);
        System.out.println("a load after an initializer sees its store: " + aroundInitialization(true));
    }
}
