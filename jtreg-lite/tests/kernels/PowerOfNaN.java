/*
 * @test
 * @summary Anything to the power of zero is 1, even a signalling NaN, for which C's pow gives NaN.
 * @run main/othervm PowerOfNaN
 */
public class PowerOfNaN {
    static double power(long baseBits, double exponent) {
        return Math.pow(Double.longBitsToDouble(baseBits), exponent);
    }

    public static void main(String[] args) {
        for (long bits : new long[] {0x7ff0000000000001L, 0xfff4000000000000L, 0x7ff8000000000000L}) {
            for (double exponent : new double[] {0.0, -0.0, 1.0}) {
                int ones = 0;
                for (int i = 0; i < 5_000; i++) {
                    if (power(bits, exponent) == 1.0) ones++;
                }
                System.out.println(Long.toHexString(bits) + " ^ " + exponent + ": " + ones);
            }
        }
    }
}
