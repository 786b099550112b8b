/*
 * @test
 * @summary C1's multiplications and shifts for a constant divisor agree with a real division.
 * @run main/othervm -Xbatch -XX:TieredStopAtLevel=1 DivisionByEveryConstant
 */
import java.util.Random;

public class DivisionByEveryConstant {
    static int wrong;

    // @jit dontinline
    static void check(long dividend, long divisor, long quotient, long remainder) {
        if (dividend / divisor == quotient && dividend % divisor == remainder) return;
        if (wrong++ < 10) System.out.println(dividend + " / " + divisor + " gave " + quotient + " and " + remainder);
    }

    // These two are inlined, so that the divisor is a constant.
    static void ints(int x, int divisor) { check(x, divisor, x / divisor, x % divisor); }

    static void longs(long x, long divisor) { check(x, divisor, x / divisor, x % divisor); }

    static void divideInt(int x) {
        ints(x, 1); ints(x, 2); ints(x, 3); ints(x, 7); ints(x, 10); ints(x, 641); ints(x, 1 << 30); ints(x, -7);
        ints(x, (1 << 30) + 1); ints(x, 1_000_000_007); ints(x, Integer.MAX_VALUE); ints(x, Integer.MIN_VALUE);
    }

    static void divideLong(long x) {
        longs(x, 1); longs(x, 2); longs(x, 3); longs(x, 7); longs(x, 10); longs(x, 1L << 32); longs(x, 1L << 62); longs(x, -1);
        longs(x, (1L << 62) + 1); longs(x, 1_000_000_007); longs(x, Long.MAX_VALUE); longs(x, Long.MIN_VALUE);
    }

    public static void main(String[] args) {
        Random random = new Random(5);
        for (int i = 0; i < 50_000; i++) {
            int near = i % 16 - 8;
            divideInt(i % 3 == 0 ? Integer.MIN_VALUE + near : random.nextInt() >> random.nextInt(32));
            divideLong(i % 3 == 0 ? Long.MIN_VALUE + near : random.nextLong() >> random.nextInt(64));
        }
        System.out.println(wrong + " wrong");
    }
}
