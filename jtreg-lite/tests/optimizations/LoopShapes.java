/*
 * @test
 * @summary Loops are peeled, unswitched, unrolled, cut into strips or removed, and still count as Java says.
 * @run main/othervm LoopShapes
 */
public class LoopShapes {
    // @jit frequency If,Select < 30 after peel
    // @jit nodes StoreElement >= 3 after peel unless -XX:DisablePass=peel
    static void firstTripDiffers(int[] out, int n) {
        boolean first = true;
        for (int i = 0; i < n; i++) {
            if (!first) out[0] ^= i;
            out[1] += i;
            first = false;
        }
    }

    // @jit nodes Poll = 2 after unswitch unless -XX:DisablePass=unswitch
    static void invariantBranch(int[] a, long[] b, boolean narrow) {
        for (int i = 0; i < a.length; i++) {
            if (narrow) a[i] += i;
            else b[i] -= i;
        }
    }

    // @jit nodes Poll = 0 after unroll-short unless -XX:DisablePass=unroll-short
    // @jit escape int[] Eliminated unless -XX:DisablePass=unroll-short
    static int shortLoop(int x) {
        int[] powers = new int[4];
        powers[0] = 1;
        for (int i = 1; i < powers.length; i++) powers[i] = powers[i - 1] * x;
        return powers[2] + powers[3];
    }

    // @jit nodes LoadElement = 5 unless -XX:DisablePass=unroll
    static int search(int[] a, int from, int wanted) {
        for (int i = from; i < a.length; i++) {
            if (a[i] == wanted) return i;
        }
        return -1;
    }

    // @jit nodes If,Poll = 0 unless -XX:DisablePass=empty-loops
    static long empty(int from, int to, int k) {
        long total = 0;
        for (int i = from; i < to; i++) {
            for (int j = 0; j < 100; j += 3) total += k;
        }
        return total;
    }

    // @jit nodes Poll = 0 unless -XX:DisablePass=short-loops
    // @jit deoptimized long_loop
    // @jit last frequency Poll < 1 unless -XX:DisablePass=strips
    // @jit last nodes Poll = 1
    static int longLoop(int from, int to) {
        int x = 1;
        for (int i = from; i < to; i++) x = x * 31 + i;
        return x;
    }

    // @jit deoptimized loop_limit_check
    static int inclusive(int from, int last) {
        int x = 0;
        for (int i = from; i <= last; i++) {
            if (i < from) return -x;
            x = x * 3 + 1;
        }
        return x;
    }

    // @jit deoptimized loop_limit_check
    static int unequal(int from, int end) {
        int x = 0;
        for (int i = from; i != end; i++) x = x * 3 + i;
        return x;
    }

    public static void main(String[] args) throws InterruptedException {
        int[] a = new int[60];
        long[] b = new long[60];
        int[] out = new int[2];
        long total = 0;
        for (int i = 0; i < 20_000; i++) {
            firstTripDiffers(out, 20);
            invariantBranch(a, b, i % 2 == 0);
            total += shortLoop(i) + search(a, i & 7, a[50 + i % 10] + i % 2) + empty(i, i + 5, i) + longLoop(i, i + 60);
            total += inclusive(i, i + 20) + unequal(i, i + 20);
        }
        System.out.println(total + " " + out[0] + " " + out[1] + " " + b[59]);
        int max = Integer.MAX_VALUE;
        int min = Integer.MIN_VALUE;
        System.out.println(empty(5, 5, 1) + " " + empty(9, -9, 1) + " " + empty(max - 1000, max, max));
        System.out.println(longLoop(max - 5_000_000, max) + " " + longLoop(min, min + 2) + " " + longLoop(3, min));
        for (int i = 0; i < 20_000; i++) total += longLoop(i, i + 200);
        System.out.println(total + " " + longLoop(max - 50_000, max));
        System.out.println(inclusive(max - 9, max) + " " + unequal(max - 9, min + 9));

        Thread busy = new Thread(() -> {
            while (true) longLoop(min, max);
        });
        busy.setDaemon(true);
        busy.start();
        for (int i = 0; i < 5; i++) System.gc();
        System.out.println("collected beside a long loop");
    }
}
