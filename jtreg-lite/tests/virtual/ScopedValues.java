/*
 * @test
 * @summary Scoped values nest, rebind and unwind, stay with a virtual thread across yields, and survive a stack overflow.
 * @key stress
 * @requires jdk.version.major >= 25
 * @run main/othervm -Djdk.virtualThreadScheduler.parallelism=3 ScopedValues
 */
import java.util.*;
import java.util.concurrent.*;

public class ScopedValues {
    record Request(int id, String path) {}

    static final ScopedValue<Request> REQUEST = ScopedValue.newInstance();
    static final ScopedValue<Integer> DEPTH = ScopedValue.newInstance();
    static final ScopedValue<String> ZONE = ScopedValue.newInstance();
    static volatile Object sink;

    static void show(String label) {
        System.out.println(label + ": " + ZONE.orElse("no zone") + ", " + (DEPTH.isBound() ? DEPTH.get() : "no depth"));
    }

    static void basics() {
        show("outside");
        ScopedValue.where(ZONE, "outer").where(DEPTH, 1).run(() -> {
            show("bound");
            try {
                ScopedValue.where(ZONE, "inner").call(() -> {
                    show("rebound");
                    throw new java.io.IOException("checked");
                });
            } catch (java.io.IOException e) {
                show("after " + e.getMessage() + " from " + e.getStackTrace().length + " frames");
            }
            ScopedValue.where(ZONE, null).run(() -> System.out.println("null is a value: " + ZONE.isBound() + " " + ZONE.get()));
            for (Thread.Builder builder : List.of(Thread.ofPlatform(), Thread.ofVirtual())) join(builder.start(() -> show("another thread")));
        });
        try {
            ZONE.get();
        } catch (NoSuchElementException _) {
            show("unbound again");
        }
    }

    static void join(Thread thread) {
        try {
            thread.join();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    static long nest(int levels, boolean yields) {
        if (levels == 0) {
            if (yields) Thread.yield();
            return DEPTH.get() + REQUEST.get().id();
        }
        long below = ScopedValue.where(DEPTH, DEPTH.get() + 1).call(() -> nest(levels - 1, yields));
        return below * 3 + DEPTH.get();
    }

    /** Each carrier runs many of these in turn: a cached value must never be seen by the next one. */
    static long serve(int id) {
        long sum = 0;
        for (int i = 0; i < 1_500; i++) {
            int turn = i;
            sum = sum * 31 + ScopedValue.where(REQUEST, new Request(id * 10_000 + i, "/p" + i % 10)).where(DEPTH, 0).call(() -> {
                int before = REQUEST.get().id();
                long result = nest(turn % 5, turn % 8 == 0);
                if (turn % 64 == 0) sink = new byte[20_000];
                return REQUEST.get().id() == before ? result + REQUEST.get().path().hashCode() : Long.MIN_VALUE;
            });
        }
        return REQUEST.isBound() ? -1 : sum;
    }

    /** More keys than the cache has places. */
    static long manyKeys() {
        List<ScopedValue<Integer>> keys = new ArrayList<>();
        ScopedValue.Carrier all = ScopedValue.where(ZONE, "wide");
        for (int i = 0; i < 50; i++) {
            keys.add(ScopedValue.newInstance());
            all = all.where(keys.getLast(), i * i);
        }
        return all.call(() -> {
            long sum = 0;
            for (int i = 0; i < 100_000; i++) {
                ScopedValue<Integer> key = keys.get(i * 7 % 50);
                sum += i % 10 == 0 ? ScopedValue.where(key, -i).call(key::get) + key.get() : key.get();
                if (i == 80_000) System.gc();
            }
            return sum;
        });
    }

    static int plain(int n) { return plain(n + 1) + 1; }

    static void binding(int n) { ScopedValue.where(DEPTH, n).run(() -> binding(DEPTH.get() + 1)); }

    /** An overflow can strike while a binding is being undone. Afterwards the bindings must be those of the frames that are left. */
    static void overflows() {
        int right = 0;
        for (int i = 0; i < 12; i++) {
            int round = i;
            right += ScopedValue.where(DEPTH, -round).where(ZONE, "safe").call(() -> {
                try {
                    if (round % 3 == 0) plain(0);
                    else binding(0);
                } catch (StackOverflowError _) {
                    Thread.yield();
                }
                return DEPTH.get() == -round && ZONE.get().equals("safe") ? 1 : 0;
            });
        }
        show("right after " + right + " overflows");
    }

    public static void main(String[] args) {
        basics();
        List<Future<Long>> results = new ArrayList<>();
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 60; i++) {
                int id = i;
                results.add(executor.submit(() -> serve(id)));
            }
            results.add(executor.submit(ScopedValues::manyKeys));
        }
        System.out.println("served " + results.stream().map(Future::resultNow).toList().hashCode() + ", as on this thread "
                + (results.get(9).resultNow() == serve(9)) + " " + (results.getLast().resultNow() == manyKeys()));
        join(Thread.ofPlatform().stackSize(512 * 1024).start(ScopedValues::overflows));
        join(Thread.ofVirtual().start(ScopedValues::overflows));
    }
}
