/** Objects that are passed down a recursion, and small arrays with a variable index or length. */
public class StackObjects {
    static final class Totals {
        int sum;
        int depth;
    }

    static void descend(Totals totals, int depth) {
        if (depth == 0) return;
        totals.sum += depth;
        descend(totals, depth - 1);
        totals.depth++;
    }

    static int recursive(int i) {
        Totals totals = new Totals();
        descend(totals, 4 + (i & 3));
        return totals.sum * totals.depth;
    }

    static int histogram(int i) {
        int[] counts = new int[16];
        for (int rest = i | 1 << 20; rest != 0; rest >>>= 4) counts[rest & 15]++;
        return counts[i & 15];
    }

    static long prefixSums(int i) {
        long[] sums = new long[1 + (i & 7)];
        for (int k = 1; k < sums.length; k++) sums[k] = sums[k - 1] + (i ^ k);
        return sums[sums.length / 2];
    }

    public static void main(String[] args) throws Exception {
        Rounds.run(args, () -> {
            long sum = 0;
            for (int i = 0; i < 3_000_000; i++) sum += recursive(i) + histogram(i) + prefixSums(i);
            return sum;
        });
    }
}
