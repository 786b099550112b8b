/*
 * @test
 * @summary Old objects that are wider than a card, with references near and far, keep their young referents.
 * @key stress
 * @run main/othervm -Xmx32m -Xmn1m WideObjects
 */
import java.util.Random;

public class WideObjects {
    static class Near {
        int[] first;
        long a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, b0, b1, b2, b3, b4, b5, b6, b7, b8, b9, c0, c1, c2, c3, c4, c5, c6, c7;
    }

    static class Edge extends Near {
        int[] e0, e1, e2, e3, e4, e5, e6, e7;
        long d0, d1, d2, d3, d4, d5, d6, d7, d8, d9, f0, f1, f2, f3, f4, f5, f6, f7, f8, f9, g0, g1, g2, g3, g4, g5, g6, g7;
    }

    static class Far extends Edge {
        long h0, h1, h2, h3, h4, h5, h6, h7, h8, h9, i0, i1, i2, i3, i4, i5, i6, i7, i8, i9;
        int[] last;

        void fill(int number) {
            first = new int[] {number};
            e0 = e2 = e4 = e6 = new int[] {number + 1};
            e1 = e3 = e5 = e7 = new int[] {number + 2};
            last = new int[] {number + 3};
        }

        long sum() {
            return first[0] + e0[0] + e1[0] + e2[0] + e3[0] + e4[0] + e5[0] + e6[0] + e7[0] + last[0];
        }
    }

    static Object garbage;

    public static void main(String[] args) {
        Random random = new Random(1);
        Far[] all = new Far[500];
        for (int i = 0; i < all.length; i++) (all[i] = new Far()).fill(i);
        long sum = 0;
        for (int step = 0; step < 60_000; step++) {
            if (step % 20_000 == 0) System.gc();
            int index = random.nextInt(all.length);
            sum = sum * 31 + all[index].sum();
            if (step % 64 == 0) all[index] = new Far();
            if (step % 4 == 0) all[index].fill(step);
            garbage = new byte[600];
        }
        System.out.println(sum);
    }
}
