/*
 * @test
 * @summary A failed check reports its operands although every register holds a value that the frame's state names
 * @run main/othervm -Xbatch -XX:TieredStopAtLevel=1 ExitsUnderPressure
 */
public class ExitsUnderPressure {
    static int churn(int[] values, int seed) {
        int length = values.length;
        int v0 = seed + 0, v1 = seed + 1, v2 = seed + 2, v3 = seed + 3, v4 = seed + 4, v5 = seed + 5, v6 = seed + 6;
        int v7 = seed + 7, v8 = seed + 8, v9 = seed + 9, v10 = seed + 10, v11 = seed + 11, v12 = seed + 12, v13 = seed + 13;
        try {
            for (int i = 0; i < 3; i++) {
                v0 += v1;
                v1 += v2;
                v2 += v3;
                v3 += v4;
                v4 += v5;
                v5 += v6;
                v6 += v7;
                v7 += v8;
                v8 += v9;
                v9 += v10;
                v10 += v11;
                v11 += v12;
                v12 += v13;
                v13 += v0;
                v0 += values[5];
                v0 += v1;
                v1 += v2;
                v2 += v3;
                v3 += v4;
                v4 += v5;
                v5 += v6;
                v6 += v7;
                v7 += v8;
                v8 += v9;
                v9 += v10;
                v10 += v11;
                v11 += v12;
                v12 += v13;
                v13 += v0;
            }
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println(e.getMessage());
        }
        return length + v0 + v1 + v2 + v3 + v4 + v5 + v6 + v7 + v8 + v9 + v10 + v11 + v12 + v13;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 3000; i++) sum += churn(new int[6], i);
        System.out.println(sum + churn(new int[4], 1));
    }
}
