/*
 * @test
 * @summary Sums, products and quotients of numbers whose words make carries run far, at odd and even lengths.
 */
import java.math.BigInteger;
import java.util.Random;

public class BigIntegerKernels {
    static final Random RANDOM = new Random(2);
    static final long[] AWKWARD_WORDS = {0, 1, 0x7fffffffL, 0x80000000L, 0xfffffffeL, 0xffffffffL, 0xffffffffL};

    static BigInteger number(int words) {
        boolean awkward = RANDOM.nextBoolean();
        BigInteger number = BigInteger.ZERO;
        for (int i = 0; i < words; i++) {
            long word = awkward ? AWKWARD_WORDS[RANDOM.nextInt(AWKWARD_WORDS.length)] : RANDOM.nextLong() >>> 32;
            number = number.shiftLeft(32).or(BigInteger.valueOf(word));
        }
        return RANDOM.nextInt(4) == 0 ? number.negate() : number;
    }

    public static void main(String[] args) {
        long sums = 0, products = 0, quotients = 0, powers = 0;
        for (int round = 0; round < 20_000; round++) {
            BigInteger a = number(RANDOM.nextInt(round % 100 == 0 ? 200 : 14));
            BigInteger b = number(1 + RANDOM.nextInt(round % 3 == 0 ? 1 : 9));
            sums = sums * 31 + a.add(b).hashCode() + 3L * a.subtract(b).hashCode() + 5L * b.subtract(a).hashCode();
            products = products * 31 + a.multiply(b).hashCode() + a.multiply(a).hashCode();
            if (b.signum() == 0) continue;
            BigInteger[] division = a.divideAndRemainder(b);
            quotients = quotients * 31 + division[0].hashCode() + 3L * division[1].hashCode() + a.toString().hashCode();
            if (round % 50 == 0) powers = powers * 31 + a.modPow(b.abs(), number(6).abs().setBit(0)).hashCode();
        }
        System.out.println(sums + " " + products + " " + quotients + " " + powers);

        // Both operands are long enough for vectors and for whole trips of the multiplying loop.
        for (int round = 0; round < 3_000; round++) {
            BigInteger a = number(round % 75);
            BigInteger b = number(RANDOM.nextInt(75));
            if (round % 3 == 0) b = b.add(a.shiftRight(32 * RANDOM.nextInt(40)).shiftLeft(32 * RANDOM.nextInt(2)));
            sums = sums * 31 + a.add(b).hashCode() + 3L * a.subtract(b).hashCode() + 5L * a.add(b).subtract(a).hashCode();
            products = products * 31 + a.multiply(b).hashCode() + a.pow(2).hashCode();
            powers = powers * 31 + b.modPow(BigInteger.valueOf(round), a.abs().setBit(0)).hashCode();
        }
        System.out.println(sums + " " + products + " " + powers);
    }
}
