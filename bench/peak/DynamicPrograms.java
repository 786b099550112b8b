import java.util.Random;

/** Edit distance, a knapsack and counting modulo a prime: tables, minima, and loops that count down. */
public class DynamicPrograms {
    static final int PRIME = 1_000_000_007;

    static String strand(Random random, int length) {
        StringBuilder strand = new StringBuilder();
        for (int i = 0; i < length; i++) {
            strand.append("ACGT".charAt(random.nextInt(4)));
        }
        return strand.toString();
    }

    static int editDistance(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                } else {
                    int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                    cost[i][j] = Math.min(replace, 1 + Math.min(cost[i - 1][j], cost[i][j - 1]));
                }
            }
        }
        return cost[a.length()][b.length()];
    }

    static long knapsack(Random random, int capacity) {
        long[] best = new long[capacity + 1];
        for (int item = 0; item < 2_000; item++) {
            int weight = 1 + random.nextInt(200);
            int value = 1 + random.nextInt(1_000);
            for (int room = capacity; room >= weight; room--) {
                best[room] = Math.max(best[room], best[room - weight] + value);
            }
        }
        return best[capacity];
    }

    static int partitions(int n) {
        int[] ways = new int[n + 1];
        ways[0] = 1;
        for (int part = 1; part <= n; part++) {
            for (int total = part; total <= n; total++) {
                ways[total] = (ways[total] + ways[total - part]) % PRIME;
            }
        }
        return ways[n];
    }

    static long round() {
        Random random = new Random(4);
        long sum = knapsack(random, 30_000) + partitions(9_000);
        for (int i = 0; i < 100; i++) {
            sum += editDistance(strand(random, 400), strand(random, 400));
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Rounds.run(args, DynamicPrograms::round);
    }
}
