/*
 * @test
 * @summary A matrix with few rows is made row by row, so that it can be taken apart; negative lengths still throw first.
 * @key stress
 */
import java.util.Arrays;

public class SmallMatrices {
    // @jit allocations = 0 unless -XX:-DoEscapeAnalysis
    // @jit not nodes CallRuntime
    static double determinant(double x) {
        double[][] m = new double[2][2];
        m[0][0] = m[1][1] = x;
        m[0][1] = 1;
        m[1][0] = 3;
        return m[0][0] * m[1][1] - m[0][1] * m[1][0];
    }

    // @jit tier 4
    static Object[] shapes(int n) {
        return new Object[] {new int[2][3][n], new long[0][n], new String[3][n][], new byte[0][n][2], new char[n][2]};
    }

    public static void main(String[] args) {
        double sum = 0;
        for (int i = 0; i < 20_000; i++) sum += determinant(i) + shapes(i % 3).length;
        System.out.println(sum + " " + Arrays.deepToString(shapes(2)));
        try {
            shapes(-4);
        } catch (NegativeArraySizeException e) {
            System.out.println(e.getMessage());
        }
    }
}
