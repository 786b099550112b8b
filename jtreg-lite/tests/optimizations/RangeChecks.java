/*
 * @test
 * @summary Range checks leave counted loops, and an exception still comes from the trip that throws it.
 * @key stress
 * @run main/othervm RangeChecks
 */
import java.util.Arrays;

public class RangeChecks {
    // @jit not traps range_check
    // @jit not traps range_predicate
    static int upwards(int[] a) {
        int hash = 0;
        for (int i = 0; i < a.length; i++) hash = hash * 31 + a[i];
        return hash;
    }

    // @jit not traps range_check unless -XX:-RangeCheckElimination
    // @jit not traps range_predicate
    static int downwards(int[] a) {
        int hash = 0;
        for (int i = a.length - 1; i > 0; i--) hash = hash * 31 + a[i] - a[i - 1];
        return hash;
    }

    // @jit not traps range_check unless -XX:-RangeCheckElimination
    // @jit deoptimized range_predicate
    static void scaled(int[] a, int n, int k, int c) {
        for (int i = 0; i < n; i++) a[k * i + c] = i + 1;
    }

    // @jit not traps range_check unless -XX:-RangeCheckElimination
    // @jit not deoptimized
    static int pairs(int[] a, int n) {
        int hash = 0;
        for (int i = 0; i < n; i += 2) hash = hash * 31 + a[i] * a[i + 1];
        return hash;
    }

    // @jit not traps range_check unless -XX:DisablePass=count-loops
    // @jit deoptimized loop_limit_check
    static void strided(int[] a, int first, int stride) {
        for (int i = first; i < a.length; i += stride) a[i]++;
    }

    // @jit not traps range_check unless -XX:-RangeCheckElimination
    // @jit deoptimized range_predicate
    static void twoCursors(int[] from, int[] to, int start, int count) {
        int end = count;
        while (count-- > 0) to[start++] = from[--end];
    }

    // @jit deoptimized range_predicate
    static void wrapping(int[] a, int n, int k) {
        for (int i = 0; i < n; i++) a[i * k] += i + 1;
    }

    // The last index is short of the limit by a whole stride.
    // @jit not traps range_check
    // @jit not deoptimized
    static int inGroups(int[] a) {
        int sum = 0;
        for (int i = 0; i < a.length; i += 4) sum += a[java.util.Objects.checkIndex(i, a.length - 3)];
        return sum;
    }

    static void show(String name, int[] a, Runnable action) {
        Arrays.fill(a, 0);
        try {
            action.run();
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println(name + ": " + e.getMessage());
        }
        System.out.println(name + ": " + Arrays.toString(a));
    }

    public static void main(String[] args) {
        for (int i = 0; i < 20_000; i++) inGroups(new int[16]);
        int[] a = new int[24];
        int[] b = new int[24];
        long total = 0;
        for (int i = 0; i < 20_000; i++) {
            scaled(a, 10, 2, i & 3);
            strided(a, i & 1, 1 + i % 3);
            twoCursors(a, b, i & 3, 20);
            wrapping(a, 12, 2);
            total += upwards(a) + downwards(b) + pairs(a, 24);
        }
        System.out.println(total + " " + upwards(new int[0]) + " " + downwards(new int[0]) + " " + pairs(a, 0));
        show("scaled", a, () -> scaled(a, 12, 3, 1));
        show("strided", a, () -> strided(a, 5, Integer.MAX_VALUE));
        show("two cursors", a, () -> twoCursors(b, a, 15, 20));
        // The last index wraps round to 0, as the first is.
        show("wrapping", a, () -> wrapping(a, 5, 1 << 30));
    }
}
