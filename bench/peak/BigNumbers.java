import java.math.BigInteger;
import java.util.Random;

/** BigInteger work: series with long division, products, modular powers, and conversion to decimal. */
public class BigNumbers {
    static final int REPEATS = 60;
    static final int PI_DIGITS = 1_000;
    static final int MODULUS_BITS = 1_024;

    /** The arctangent of 1/x, scaled by unit. */
    static BigInteger arctangentOfInverse(int x, BigInteger unit) {
        BigInteger negatedSquare = BigInteger.valueOf(-x * x);
        BigInteger power = unit.divide(BigInteger.valueOf(x));
        BigInteger sum = BigInteger.ZERO;
        for (int divisor = 1; power.signum() != 0; divisor += 2) {
            sum = sum.add(power.divide(BigInteger.valueOf(divisor)));
            power = power.divide(negatedSquare);
        }
        return sum;
    }

    static BigInteger pi(int digits) {
        BigInteger unit = BigInteger.TEN.pow(digits);
        return arctangentOfInverse(5, unit).shiftLeft(4).subtract(arctangentOfInverse(239, unit).shiftLeft(2));
    }

    static BigInteger product(int low, int high) {
        if (low == high) {
            return BigInteger.valueOf(low);
        }
        int middle = (low + high) >>> 1;
        return product(low, middle).multiply(product(middle + 1, high));
    }

    static BigInteger fibonacci(int n) {
        BigInteger current = BigInteger.ZERO;
        BigInteger next = BigInteger.ONE;
        for (int i = 0; i < n; i++) {
            BigInteger sum = current.add(next);
            current = next;
            next = sum;
        }
        return current;
    }

    static BigInteger modularPower(Random random) {
        BigInteger modulus = new BigInteger(MODULUS_BITS, random).setBit(MODULUS_BITS - 1).setBit(0);
        return new BigInteger(MODULUS_BITS - 1, random).modPow(new BigInteger(MODULUS_BITS, random), modulus);
    }

    static long round() {
        Random random = new Random(9);
        long sum = 0;
        for (int i = 0; i < REPEATS; i++) {
            sum = sum * 31 + pi(PI_DIGITS + i).toString().hashCode();
            sum = sum * 31 + product(1, 2_000 + i).bitCount();
            sum = sum * 31 + fibonacci(4_000 + i).longValue();
            sum = sum * 31 + modularPower(random).longValue();
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Rounds.run(args, BigNumbers::round);
    }
}
