/*
 * @test
 * @summary Math's functions keep their results as a method warms up, stay next to StrictMath, and have Java's special cases.
 * @run main/othervm -Xbatch MathInEveryTier
 * @run main/othervm -Xbatch -XX:UseAVX=0 MathInEveryTier
 */
import java.util.Arrays;
import java.util.Random;

public class MathInEveryTier {
    static final double[] SPECIAL = {0.0, -0.0, 1, -1, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};

    // @jit inlined Math::sin "(intrinsic)"
    static double[] all(double x, double y) {
        return new double[] {Math.sin(x), Math.cos(x), Math.tan(x), Math.log(x), Math.exp(y), Math.pow(x, y), Math.pow(x, 2),
                Math.fma(x, y, -x), Math.fma((float) x, (float) y, -1f)};
    }

    static double[] strict(double x, double y) {
        return new double[] {StrictMath.sin(x), StrictMath.cos(x), StrictMath.tan(x), StrictMath.log(x), StrictMath.exp(y),
                StrictMath.pow(x, y), StrictMath.pow(x, 2), StrictMath.fma(x, y, -x), StrictMath.fma((float) x, (float) y, -1f)};
    }

    public static void main(String[] args) {
        double[] inputs = new Random(4).doubles(101, 0, 50).toArray();
        double[][] first = new double[100][];
        int changed = 0, far = 0;
        for (int call = 0; call < 30_000; call++) {
            int i = call % first.length;
            double[] now = all(inputs[i], inputs[i + 1]);
            if (first[i] == null) first[i] = now;
            if (!Arrays.equals(first[i], now)) changed++;
        }
        for (int i = 0; i < first.length; i++) {
            double[] wanted = strict(inputs[i], inputs[i + 1]);
            for (int k = 0; k < wanted.length; k++) {
                if (Math.abs(first[i][k] - wanted[k]) > Math.ulp(wanted[k])) far++;
            }
        }
        System.out.println(changed + " changed, " + far + " far from StrictMath");
        for (double x : SPECIAL) {
            for (double y : SPECIAL) {
                StringBuilder line = new StringBuilder(x + " " + y + ":");
                for (double result : all(x, y)) line.append(' ').append((float) result);
                System.out.println(line);
            }
        }
    }
}
