/*
 * @test
 * @summary The internal Continuation class: generators, yields through an inner scope, exceptions, pins and walks.
 * @key stress
 * @requires jdk.version.major >= 21
 * @modules java.base/jdk.internal.vm
 * @library lib
 * @run main/othervm NestedContinuations
 */
import jdk.internal.vm.Continuation;
import jdk.internal.vm.ContinuationScope;

public class NestedContinuations {
    static final ContinuationScope OUTER = new ContinuationScope("outer"), INNER = new ContinuationScope("inner");
    static long produced;

    static void visit(int depth, long path) {
        if (depth == 0) {
            produced = path;
            Continuation.yield(path % 3 == 0 ? OUTER : INNER);
            return;
        }
        visit(depth - 1, path * 2);
        visit(depth - 1, path * 2 + 1);
    }

    static long generate() {
        long[] sum = {0};
        Continuation outer = new Continuation(OUTER, () -> {
            Continuation inner = new Continuation(INNER, () -> visit(12, 1));
            for (inner.run(); !inner.isDone(); inner.run()) sum[0] = sum[0] * 3 + produced;
        });
        for (outer.run(); !outer.isDone(); outer.run()) sum[0] = sum[0] * 5 + produced;
        return sum[0];
    }

    static void tryToYield(String where) {
        try {
            System.out.println(where + (where.equals("free") || Continuation.isPinned(OUTER) ? "" : " does not pin"));
            Continuation.yield(OUTER);
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage());
        }
    }

    static class Initialized {
        static { tryToYield("initializer"); }
    }

    static void pins() {
        Continuation.pin();
        tryToYield("critical section");
        Continuation.unpin();
        new Initialized();
        try {
            Continuation.unpin();
        } catch (IllegalStateException e) {
            System.out.println("not pinned");
        }
        tryToYield("free");
        throw new ArithmeticException("from inside");
    }

    static void walks() {
        Continuation outer = new Continuation(OUTER, () -> new Continuation(INNER, () -> visit(2, 3)).run());
        outer.run();
        System.out.println(Virtual.methodsOf("Nested", outer.getStackTrace()));
    }

    public static void main(String[] args) throws Exception {
        System.out.println(generate());
        Continuation pinned = new Continuation(OUTER, NestedContinuations::pins);
        pinned.run();
        try {
            Virtual.start(Thread.ofPlatform(), () -> System.out.println(Virtual.methodsOf("Nested", pinned.getStackTrace()))).join();
            pinned.run();
        } catch (ArithmeticException e) {
            System.out.println(e.getMessage() + " " + pinned.isDone() + " " + Virtual.methodsOf("Nested", e.getStackTrace()));
        }
        walks();
    }
}
