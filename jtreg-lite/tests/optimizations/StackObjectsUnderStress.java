/*
 * @test
 * @summary Stack objects survive collection, deoptimization, exceptions, class loading, deep recursion and threads.
 * @run main/othervm StackObjectsUnderStress
 */
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.concurrent.Phaser;

public class StackObjectsUnderStress {
    static final class Holder {
        int value;
        Object payload;
        Holder next;

        Holder(int value, Holder next) {
            this.value = value;
            this.next = next;
        }
    }

    static class Shape {
        int sides() {
            return 0;
        }
    }

    static class Square extends Shape {
        @Override
        int sides() {
            return 4;
        }
    }

    static Shape shape = new Shape();
    static Holder published;
    static Object garbage;
    static WeakReference<Object> watched;

    // @jit dontinline
    static Holder fill(Holder holder, int x) {
        holder.payload = new int[] {x};
        holder.next.payload = new int[] {x + 1};
        if (x == -1) collect();
        if (x == -2) throw new IllegalStateException("from the callee");
        if (x == -3) shape = newSquare();
        return holder;
    }

    static void collect() {
        for (int i = 0; i < 3000; i++) garbage = new byte[40_000];
        System.gc();
    }

    static Shape newSquare() {
        try {
            return (Shape) Class.forName("StackObjectsUnderStress$Square").getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    // @jit dontinline
    static int payloads(Holder holder) {
        return ((int[]) holder.payload)[0] * 3 + ((int[]) holder.next.payload)[0];
    }

    // @jit escape Holder OnStack = 2
    // @jit not deoptimized
    static int collected(int x) {
        Holder holder = new Holder(x, new Holder(1, null));
        holder.next.next = holder;
        fill(holder, x);
        return payloads(holder) + holder.value;
    }

    // @jit escape Holder OnStack = 2
    // @jit deoptimized unstable_if
    static int escapesAfterTrap(int x) {
        Holder holder = new Holder(x, new Holder(1, null));
        holder.next.next = holder;
        fill(holder, x & 0xff);
        if (x < 0) published = holder;
        return payloads(holder);
    }

    // @jit escape Holder OnStack = 2
    // @jit deoptimized
    static int caught(int x) {
        Holder holder = new Holder(x, new Holder(1, null));
        try {
            fill(holder, x);
        } catch (IllegalStateException e) {
            published = holder;
        }
        return payloads(holder);
    }

    // @jit escape Holder OnStack = 2
    // @jit deoptimized invalidated
    static int invalidated(int x) {
        Holder holder = new Holder(x, new Holder(1, null));
        Holder result = fill(holder, x);
        if (shape.sides() != 0) published = result;
        return payloads(result) + (result == holder ? 1 : 0);
    }

    // @jit escape Holder OnStack
    static int recurse(Holder outer, int depth, boolean collects) {
        Holder holder = new Holder(depth, null);
        holder.payload = new int[] {depth};
        if (depth == 0 && collects) collect();
        int below = depth == 0 ? 0 : recurse(holder, depth - 1, collects);
        return below + ((int[]) holder.payload)[0] + outer.value;
    }

    // @jit dontinline
    static void watch(Holder holder) {
        watched = new WeakReference<>(holder.payload = new Object());
    }

    // @jit escape Holder OnStack
    static void forgotten() {
        watch(new Holder(0, null));
    }

    static void showPublished(String name, int result) {
        collected(5);
        System.gc();
        System.out.println(name + " " + result + " " + published.value + " " + payloads(published));
    }

    public static void main(String[] args) throws InterruptedException {
        Holder root = new Holder(0, null);
        recurse(root, 1, true);
        long total = 0;
        for (int i = 0; i < 20_000; i++) {
            total += collected(i) + escapesAfterTrap(i) + caught(i) + invalidated(i) + recurse(root, i & 3, false);
            forgotten();
        }
        System.out.println(total + " " + collected(-1));
        try {
            collected(-2);
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage() + ", then " + collected(7));
        }
        showPublished("trap", escapesAfterTrap(-9));
        System.out.println("cycle " + (published.next.next == published));
        showPublished("handler", caught(-2));
        showPublished("class loading", invalidated(-3));
        System.out.println("deep " + recurse(root, 4000, true));
        forgotten();
        System.gc();
        System.out.println("a dead frame holds nothing: " + (watched.get() == null));

        int[] results = new int[130];
        Thread[] threads = new Thread[results.length];
        Phaser allAlive = new Phaser(threads.length);
        for (int t = 0; t < threads.length; t++) {
            int index = t;
            threads[t] = new Thread(() -> {
                allAlive.arriveAndAwaitAdvance();
                for (int i = 0; i < 2000; i++) results[index] += collected(index + i);
            });
            threads[t].start();
        }
        for (Thread thread : threads) thread.join();
        System.out.println(Arrays.hashCode(results));
    }
}
