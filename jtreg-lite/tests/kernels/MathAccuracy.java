/*
 * @test
 * @summary Each of Math's inexact functions keeps to its stated bound on hard arguments, and has its special cases.
 */
import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.ZERO;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

public class MathAccuracy {
    /** The true values, to some 30 digits, from power series. */
    static class Exact {
        static final MathContext DIGITS = new MathContext(36);
        static final BigDecimal SMALL = new BigDecimal("0.5");
        /** A right angle has this many bits after the point, which is enough to reduce the largest double. */
        static final int BITS = 1_280;
        static final BigInteger UNIT = BigInteger.ONE.shiftLeft(BITS);
        static final BigInteger RIGHT_ANGLE = arcCotangent(5).shiftLeft(3).subtract(arcCotangent(239).shiftLeft(1));
        static final BigDecimal DECIMAL_UNIT = new BigDecimal(UNIT, DIGITS);

        static BigInteger arcCotangent(int n) {
            BigInteger sum = BigInteger.ZERO, power = UNIT.divide(BigInteger.valueOf(n));
            for (int k = 1; power.signum() != 0; k += 2) {
                sum = sum.add(power.divide(BigInteger.valueOf(k)));
                power = power.divide(BigInteger.valueOf(-n * n));
            }
            return sum;
        }

        static BigDecimal of(double x) { return new BigDecimal(x, DIGITS); }

        /** The sum of x^n / n!, for n from `first` by `step`, perhaps with alternating signs. */
        static BigDecimal series(BigDecimal x, int first, int step, boolean alternates) {
            BigDecimal term = x.pow(first), sum = ZERO, factor = (alternates ? x.negate() : x).multiply(x.pow(step - 1), DIGITS);
            for (int n = first; term.abs().compareTo(sum.abs().movePointLeft(32)) > 0; n += step) {
                sum = sum.add(term, DIGITS);
                term = term.multiply(factor).divide(BigDecimal.valueOf(step == 1 ? n + 1 : (n + 1) * (n + 2)), DIGITS);
            }
            return sum;
        }

        static BigDecimal expm1(BigDecimal x) {
            if (x.abs().compareTo(SMALL) < 0) return series(x, 1, 1, false);
            return exp(x).subtract(ONE, DIGITS);
        }

        static BigDecimal exp(BigDecimal x) {
            if (x.abs().compareTo(SMALL) < 0) return series(x, 0, 1, false);
            return exp(x.multiply(SMALL)).pow(2, DIGITS);
        }

        /** A step of Newton's method from a close guess doubles its digits, whoever made the guess. */
        static BigDecimal log(BigDecimal x) {
            BigDecimal guess = of(StrictMath.log(x.doubleValue()));
            BigDecimal excess = x.subtract(ONE).abs().compareTo(SMALL) < 0 ? x.subtract(ONE).subtract(expm1(guess)) : x.subtract(exp(guess));
            return guess.add(excess.divide(x, DIGITS), DIGITS);
        }

        static BigDecimal sinh(BigDecimal x) { return expm1(x).subtract(expm1(x.negate())).multiply(SMALL); }
        static BigDecimal cosh(BigDecimal x) { return exp(x).add(exp(x.negate()), DIGITS).multiply(SMALL); }

        /** The sine of x plus so many right angles. */
        static BigDecimal sin(double x, int rightAngles) {
            BigDecimal rest = of(x);
            if (Math.abs(x) > 0.5) {
                int exponent = Math.getExponent(x) - 52;
                BigInteger scaled = BigInteger.valueOf((long) Math.scalb(x, -exponent)).shiftLeft(BITS + exponent);
                BigInteger turns = scaled.add(RIGHT_ANGLE.shiftRight(1).multiply(BigInteger.valueOf(scaled.signum()))).divide(RIGHT_ANGLE);
                rest = new BigDecimal(scaled.subtract(turns.multiply(RIGHT_ANGLE)), DIGITS).divide(DECIMAL_UNIT, DIGITS);
                rightAngles += turns.intValue();
            }
            BigDecimal value = series(rest, 1 - (rightAngles & 1), 2, true);
            return (rightAngles & 2) == 0 ? value : value.negate();
        }

        /** The angle of the point (x, y), by the same step from a guess. */
        static BigDecimal angle(BigDecimal y, BigDecimal x) {
            double guess = StrictMath.atan2(y.doubleValue(), x.doubleValue());
            BigDecimal sin = sin(guess, 0), cos = sin(guess, 1);
            BigDecimal across = y.multiply(cos).subtract(x.multiply(sin)), along = x.multiply(cos).add(y.multiply(sin));
            return of(guess).add(across.divide(along, DIGITS));
        }

        static BigDecimal otherLeg(BigDecimal x) { return ONE.subtract(x.multiply(x)).sqrt(DIGITS); }
    }

    interface Truth { BigDecimal of(double x); }
    interface BinaryTruth { BigDecimal of(double x, double y); }

    static final Random RANDOM = new Random(17);
    static final int SAMPLES = 24;
    static final double[] SPECIAL = {0.0, -0.0, 1, -1, 2, -2, 0.5, -3, Double.MIN_VALUE, -Double.MIN_VALUE, Double.MAX_VALUE,
            -Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN};

    static DoubleStream between(double low, double high) { return RANDOM.doubles(SAMPLES, low, high); }
    static DoubleStream magnitudes(int lowest, int highest) { return between(1, 2).map(x -> Math.scalb(x, RANDOM.nextInt(lowest, highest))); }
    static DoubleStream around(double centre) { return magnitudes(-52, -2).map(x -> centre + (RANDOM.nextBoolean() ? x : -x) * centre); }
    static DoubleStream signed(DoubleStream values) { return values.map(x -> RANDOM.nextBoolean() ? x : -x); }

    static double[] all(DoubleStream... parts) {
        return Arrays.stream(parts).flatMapToDouble(part -> part).toArray();
    }

    /** The double with this exponent that lies closest to a multiple of a right angle, by a continued fraction. */
    static double closestToRightAngle(int exponent) {
        BigInteger a = Exact.RIGHT_ANGLE, b = Exact.UNIT.shiftLeft(exponent).mod(a), older = BigInteger.ZERO, mantissa = BigInteger.ONE;
        while (true) {
            BigInteger[] step = a.divideAndRemainder(b);
            BigInteger next = step[0].multiply(mantissa).add(older);
            if (next.bitLength() > 53) return Math.scalb(mantissa.doubleValue(), exponent);
            older = mantissa;
            mantissa = next;
            a = b;
            b = step[1];
        }
    }

    static boolean isFar(double result, BigDecimal truth, double ulps) {
        if (!Double.isFinite(result)) return true;
        BigDecimal ulp = Exact.of(Math.ulp(truth.doubleValue()));
        return Exact.of(result).subtract(truth, Exact.DIGITS).abs().compareTo(ulp.multiply(Exact.of(ulps))) > 0;
    }

    static void check(String name, double ulps, DoubleUnaryOperator function, Truth truth, double[] arguments) {
        for (double x : arguments) {
            if (isFar(function.applyAsDouble(x), truth.of(x), ulps)) System.out.println(name + " is too far at " + Double.toHexString(x));
        }
        StringBuilder line = new StringBuilder(name + ":");
        for (double x : SPECIAL) line.append(' ').append(shown(function.applyAsDouble(x)));
        System.out.println(line);
    }

    static void check(String name, double ulps, DoubleBinaryOperator function, BinaryTruth truth, double[] xs, DoubleUnaryOperator partner) {
        for (double x : xs) {
            double y = partner.applyAsDouble(x);
            if (isFar(function.applyAsDouble(x, y), truth.of(x, y), ulps)) System.out.println(name + " is too far at " + x + ", " + y);
        }
        for (double x : SPECIAL) {
            StringBuilder line = new StringBuilder(name + " " + x + ":");
            for (double y : SPECIAL) line.append(' ').append(shown(function.applyAsDouble(x, y)));
            System.out.println(line);
        }
    }

    /** Without the last bits, in which VMs may differ. */
    static String shown(double x) {
        return x == 0 || x == 1 || x == -1 || !Double.isFinite(x) ? "" + x : "~" + (float) x;
    }

    static void trigonometry() {
        double[] angles = all(signed(IntStream.range(0, 100).mapToDouble(i -> closestToRightAngle(i < 30 ? i * 2 - 50 : i * 13 - 370))),
                DoubleStream.of(0x1.6ac5b262ca1ffp849, Double.MAX_VALUE), IntStream.rangeClosed(1, 12).mapToDouble(i -> i * Math.PI / 2),
                around(Math.PI / 2), around(1e9 * Math.PI), between(-10, 10), magnitudes(-60, 1023));
        check("sin", 1, Math::sin, x -> Exact.sin(x, 0), angles);
        check("cos", 1, Math::cos, x -> Exact.sin(x, 1), angles);
        check("tan", 1, Math::tan, x -> Exact.sin(x, 0).divide(Exact.sin(x, 1), Exact.DIGITS), angles);

        double[] ratios = all(between(-1, 1), signed(magnitudes(-53, -1).map(x -> 1 - x)), magnitudes(-80, -1));
        check("asin", 1, Math::asin, x -> Exact.angle(Exact.of(x), Exact.otherLeg(new BigDecimal(x))), ratios);
        check("acos", 1, Math::acos, x -> Exact.angle(Exact.otherLeg(new BigDecimal(x)), Exact.of(x)), ratios);
        check("atan", 1, Math::atan, x -> Exact.angle(Exact.of(x), ONE), all(between(-3, 3), signed(magnitudes(-80, 80))));
        check("atan2", 2, Math::atan2, (y, x) -> Exact.angle(Exact.of(y), Exact.of(x)), all(signed(magnitudes(-70, 70))),
                y -> RANDOM.nextDouble(-9, 9));
    }

    static Truth on(UnaryOperator<BigDecimal> function) { return x -> function.apply(new BigDecimal(x)); }

    static void exponentials() {
        double[] exponents = all(between(-709, 709), between(-2, 2), signed(magnitudes(-70, 0)));
        check("exp", 1, Math::exp, on(Exact::exp), all(DoubleStream.of(exponents), between(-746, -708), between(709, 709.78)));
        check("expm1", 1, Math::expm1, on(Exact::expm1), exponents);
        check("sinh", 2.5, Math::sinh, on(Exact::sinh), exponents);
        check("cosh", 2.5, Math::cosh, on(Exact::cosh), exponents);
        check("tanh", 2.5, Math::tanh, on(x -> Exact.sinh(x).divide(Exact.cosh(x), Exact.DIGITS)), all(between(-25, 25), magnitudes(-70, 0)));

        double[] positives = all(around(1), between(0, 4), magnitudes(-1074, 1023));
        BigDecimal logOfTen = Exact.log(BigDecimal.TEN);
        check("log", 1, Math::log, on(Exact::log), positives);
        check("log10", 1, Math::log10, on(x -> Exact.log(x).divide(logOfTen, Exact.DIGITS)), all(around(1), magnitudes(-1074, 1023),
                DoubleStream.of(0x1.01181466b2502p0), IntStream.range(1, 200).mapToDouble(i -> 0.5 + i / 131.0)));
        check("log1p", 1, Math::log1p, on(x -> Exact.log(x.add(ONE))), all(between(-1, 3), signed(magnitudes(-50, -1))));
        // The results spread over the whole range, so that a base next to 1 gets a huge exponent.
        check("pow", 1, Math::pow, (x, y) -> Exact.exp(Exact.log(new BigDecimal(x)).multiply(Exact.of(y), Exact.DIGITS)), positives,
                x -> RANDOM.nextDouble(-740, 705) / StrictMath.log(x));
    }

    static void roots() {
        double[] positives = all(around(1), magnitudes(-1074, 1023));
        check("sqrt", 0.5, Math::sqrt, x -> Exact.of(x).sqrt(Exact.DIGITS), positives);
        check("cbrt", 1, Math::cbrt, x -> Exact.exp(Exact.log(new BigDecimal(x)).divide(BigDecimal.valueOf(3), Exact.DIGITS)), positives);
        for (double root = -2000; root <= 2000; root++) {
            if (Math.cbrt(root * root * root) != root || Math.cbrt(root * root * root * 0x1p-1074) != root * 0x1p-358) throw new AssertionError("cbrt of a cube: " + root);
        }
        check("hypot", 1, Math::hypot, (x, y) -> Exact.of(x).pow(2).add(Exact.of(y).pow(2)).sqrt(Exact.DIGITS),
                all(magnitudes(-1074, 1020)), x -> x * RANDOM.nextDouble(4));
    }

    /** Results that the specification wants exact. */
    static void exactResults() {
        int wrong = 0;
        for (int n = 0; n <= 22; n++) wrong += Math.log10(Double.parseDouble("1e" + n)) == n ? 0 : 1;
        // Where log10 changes from one entry of its table to the next, it must not step back.
        for (int i = 0; i < 3 * 512; i++) {
            double x = Math.scalb(1 + i % 512 / 512.0, i / 512 - 1);
            wrong += Math.log10(Math.nextDown(x)) <= Math.log10(x) && Math.log10(x) <= Math.log10(Math.nextUp(x)) ? 0 : 1;
        }
        for (long base = -40; base <= 40; base++) {
            for (long n = 0, power = 1; n < 64 && Math.abs(power) < 1L << 53; n++, power *= base) wrong += Math.pow(base, n) == power ? 0 : 1;
        }
        for (double x : all(signed(magnitudes(-3, 54)), between(-50, 50).map(x -> (int) x + 0.5), DoubleStream.of(Math.nextDown(0.5)))) {
            BigDecimal exact = new BigDecimal(x);
            wrong += Math.floor(x) == exact.setScale(0, RoundingMode.FLOOR).doubleValue() ? 0 : 1;
            wrong += Math.ceil(x) == exact.setScale(0, RoundingMode.CEILING).doubleValue() ? 0 : 1;
            wrong += Math.rint(x) == exact.setScale(0, RoundingMode.HALF_EVEN).doubleValue() ? 0 : 1;
            wrong += Math.round(x) == exact.add(Exact.SMALL).setScale(0, RoundingMode.FLOOR).longValue() ? 0 : 1;
            wrong += Math.fma(x, x, -x * x) == exact.pow(2).subtract(new BigDecimal(x * x)).doubleValue() ? 0 : 1;
            BigDecimal quotient = exact.divide(new BigDecimal(0.1), 0, RoundingMode.HALF_EVEN);
            wrong += Math.IEEEremainder(x, 0.1) == exact.subtract(quotient.multiply(new BigDecimal(0.1))).doubleValue() ? 0 : 1;
        }
        System.out.println(wrong + " results are not exact");
    }

    public static void main(String[] args) {
        trigonometry();
        exponentials();
        roots();
        exactResults();
    }
}
