/*
 * @test
 * @summary Deep stacks, compiled frames, and objects that were taken apart or put on the stack survive yields and collections.
 * @key stress
 * @requires jdk.version.major >= 21
 * @run main/othervm -Xmx128m -Djdk.virtualThreadScheduler.parallelism=3 FramesAcrossYields
 */
import java.util.*;
import java.util.concurrent.*;
import java.util.function.IntToLongFunction;

public class FramesAcrossYields {
    static volatile Object sink;

    static final class Cell {
        long value;
        Cell other;
        Object payload;
        Cell(long value) { this.value = value; }
    }

    record Span(double low, double high) {
        Span widen(double by) { return new Span(low - by, high + by); }
    }

    static void pause(int turn) {
        if ((turn & 31) != 0) return;
        sink = new byte[4000];
        Thread.yield();
    }

    /** Nothing here escapes: at the yield, the objects are just values in the frame. */
    static long scalars(int seed) {
        long sum = 0;
        Span span = new Span(seed, seed + 1);
        for (int i = 0; i < 30_000; i++) {
            Cell a = new Cell(i + seed), b = new Cell(i * 3L);
            a.other = b;
            b.other = a;
            float ratio = i / 4f;
            pause(i);
            span = span.widen(0.5);
            sum = sum * 31 + a.other.other.value + b.value + (long) (ratio * 4);
        }
        return sum + (long) (span.high() - span.low());
    }

    /** Recursive, so never wholly inlined. It changes its arguments and keeps neither. */
    static void work(Cell cell, int[] scratch, int depth, int turn) {
        cell.value += scratch[(turn + depth) & 7]++;
        if (depth == 0) pause(turn);
        else work(cell, scratch, depth - 1, turn);
        cell.value = cell.value * 3 + ((String) cell.payload).length();
    }

    /** The cell and the array outlive no frame, callees point at them, and only the cell points at the string. */
    static long onStackOnce(int turn, int seed) {
        Cell cell = new Cell(seed);
        int[] scratch = new int[8];
        scratch[turn & 7] = turn;
        cell.payload = Integer.toString(turn);
        work(cell, scratch, 4, turn);
        return cell.value + scratch[seed & 7] + cell.payload.hashCode();
    }

    static long onStack(int seed) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum = sum * 7 + onStackOnce(i, seed);
        return sum;
    }

    /** Yields at the bottom, and again on the way up, so that a stack is resumed in part and suspended again. */
    static long descend(int depth, Cell above, boolean collect) {
        Cell here = new Cell(depth);
        here.other = above;
        int[] marks = {depth, -depth};
        if (depth == 0) {
            Thread.yield();
            if (collect) System.gc();
            long length = 0;
            for (Cell cell = here; cell != null; cell = cell.other) length += ++cell.value;
            return length;
        }
        long below = descend(depth - 1, here, collect);
        if (depth % 97 == 0) pause(0);
        return below * 3 + here.value + marks[depth & 1];
    }

    static long deep(int seed) {
        long sum = 0;
        for (int i = 0; i < 25; i++) sum += descend(1_000 + 20 * i + seed, null, i == 20 && seed % 4 == 0);
        return sum;
    }

    /** More arguments than there are registers, so some lie in the caller's frame. */
    static long wide(int a, long b, String c, double d, int e, Cell f, long g, float h, int i, String j, long k, Cell l, int depth) {
        if (depth == 0) pause(a);
        long below = depth == 0 ? 0 : wide(a, k, j, h, i, l, b, (float) d, e, c, g, f, depth - 1);
        return below * 5 + a + b + c.length() + (long) d + e + f.value + g + (long) h + i + j.length() + k + l.value;
    }

    static long arguments(int seed) {
        long sum = 0;
        for (int i = 0; i < 15_000; i++) sum += wide(i, seed, "ab", 2.0, 5, new Cell(i), 1L << 35, 8f, -i, "cdefg", 11, new Cell(seed), 3);
        return sum;
    }

    static int unwind(int depth, int turn, int[] cleanups) {
        try {
            if (depth > 0) return unwind(depth - 1, turn, cleanups) + 1;
            pause(turn);
            if (turn % 3 == 0) throw new IllegalStateException("t" + turn);
            return 0;
        } finally {
            if (depth == 3) pause(turn);
            cleanups[0]++;
        }
    }

    static long exceptions(int seed) {
        int[] cleanups = {seed};
        long sum = 0;
        for (int i = 0; i < 2_000; i++) {
            try {
                sum += unwind(6, i, cleanups);
            } catch (IllegalStateException e) {
                sum += e.getMessage().hashCode();
            }
        }
        return sum + cleanups[0];
    }

    static int forever(int depth) {
        if (depth == 100) Thread.yield();
        return forever(depth + 1) + 1;
    }

    static long overflow(int seed) {
        Cell kept = new Cell(seed);
        try {
            return forever(0);
        } catch (StackOverflowError e) {
            Thread.yield();
            return kept.value + descend(50, null, false);
        }
    }

    /** Runs the kernel on eight virtual threads at once, and on this thread for comparison. */
    static void run(String name, IntToLongFunction kernel) {
        List<Future<Long>> futures = new ArrayList<>();
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 8; i++) {
                int seed = i;
                futures.add(executor.submit(() -> kernel.applyAsLong(seed)));
            }
        }
        List<Long> results = futures.stream().map(Future::resultNow).toList();
        System.out.println(name + " " + results.getFirst() + " " + results.hashCode() + ", as on a platform thread " + (results.getLast() == kernel.applyAsLong(7)));
    }

    public static void main(String[] args) {
        run("scalars", FramesAcrossYields::scalars);
        run("on the stack", FramesAcrossYields::onStack);
        run("deep", FramesAcrossYields::deep);
        run("arguments", FramesAcrossYields::arguments);
        run("exceptions", FramesAcrossYields::exceptions);
        run("overflow", FramesAcrossYields::overflow);
    }
}
