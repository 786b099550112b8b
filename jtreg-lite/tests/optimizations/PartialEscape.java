/*
 * @test
 * @summary An object is allocated only on the paths where it escapes, and stays virtual through merges and loops.
 * @key stress
 * @run main/othervm PartialEscape
 */
public class PartialEscape {
    static final class Pair {
        int a;
        int b;
        Pair partner;

        Pair(int a, int b) {
            this.a = a;
            this.b = b;
        }
    }

    static final Pair NONE = new Pair(-1, -1);
    static Pair published = NONE;

    // @jit allocations ~ 0.01 unless -XX:-PartialEscapeAnalysis
    // @jit escape Pair Sunk
    static int rareBranch(int x) {
        Pair pair = new Pair(x, x + 1);
        if (x % 100 == 0) published = pair;
        pair.b += 5;
        return pair.a * pair.b;
    }

    // @jit allocations ~ 0.02 unless -XX:-PartialEscapeAnalysis
    static int rareCycle(int x) {
        Pair first = new Pair(x, 1);
        Pair second = new Pair(2, x);
        first.partner = second;
        second.partner = first;
        if (x % 100 == 1) published = second;
        return first.partner.partner.a;
    }

    // @jit escape Pair Eliminated = 2 unless -XX:-PartialEscapeAnalysis
    static int twoNew(int x) {
        Pair pair = (x & 1) == 0 ? new Pair(x, 1) : new Pair(2, x);
        return pair.a - pair.b;
    }

    // @jit escape Pair Eliminated unless -XX:-PartialEscapeAnalysis
    static int newOrNull(int x) {
        Pair pair = (x & 3) == 0 ? null : new Pair(x, 7);
        int digits = 0;
        for (int rest = x; rest > 0; rest /= 10) digits++;
        return pair == null ? digits : pair.a + digits;
    }

    // @jit escape Pair Eliminated unless -XX:-PartialEscapeAnalysis
    static int newOrExisting(int x) {
        Pair pair = (x & 3) == 0 ? published : new Pair(x, 7);
        pair.b++;
        return pair.a + pair.b + (pair == published ? 100 : 0);
    }

    // @jit allocations = 0 unless -XX:-PartialEscapeAnalysis
    static int accumulator(int x) {
        Pair sum = new Pair(0, 1);
        for (int i = 0; i < 2 + (x & 7); i++) sum = new Pair(sum.b, sum.a + sum.b + x);
        return sum.b;
    }

    // @jit allocations = 0 unless -XX:-PartialEscapeAnalysis
    static int bestSoFar(int x) {
        Pair best = null;
        for (int i = 0; i < 3 + (x & 7); i++) {
            Pair candidate = new Pair(i, (x + i) * 0x9e3779b9 >> 20);
            if (best == null || candidate.b > best.b) best = candidate;
        }
        return best.a;
    }

    // Two names of one object, on some paths only.
    static int aliases(int x) {
        Pair first = new Pair(x, 0);
        Pair second = (x & 1) == 0 ? first : new Pair(1, 2);
        second.a += 10;
        return first.a + (first == second ? 1000 : 0);
    }

    // @jit allocations ~ 1
    // @jit escape Pair GlobalEscape
    static void alwaysEscapes(int x) {
        published = new Pair(x, x);
    }

    // @jit dontinline
    static Pair oldest() {
        return NONE;
    }

    // @jit escape Pair Kept
    // @jit not lir "MarkCard" unless -XX:-PartialEscapeAnalysis
    static Pair filledAfterCall(int x) {
        Pair pair = new Pair(x, x);
        pair.partner = oldest();
        return pair;
    }

    public static void main(String[] args) {
        long total = 0;
        for (int i = 0; i < 20_000; i++) {
            total += rareBranch(i) + published.b + rareCycle(i) + twoNew(i) + newOrNull(i) + newOrExisting(i);
            total += accumulator(i) + bestSoFar(i) + aliases(i) + filledAfterCall(i).partner.a;
            if (published.partner != null) total += published.partner.partner == published ? 1 : 0;
            alwaysEscapes(i);
        }
        System.out.println(total);
    }
}
