/*
 * @test
 * @summary Eliminated boxes come back as the cached instance where the language promises one, and as one object per boxing.
 * @key stress
 * @run main/othervm -Xbatch -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,BoxIdentity::test* BoxIdentity
 */
public class BoxIdentity {
    static final class Holder { Object box; }

    // @jit rematerialized Integer >= 2 unless -XX:-DoEscapeAnalysis
    static int testSmallInteger(int n, boolean rare) {
        Integer a = n, b = n, alias = a;
        if (rare) System.out.println("Integer " + a + " a==b " + (a == b) + " cached " + (a == Integer.valueOf(n)) + " alias " + (alias == a));
        return a + b;
    }

    // @jit rematerialized Integer
    // @jit rematerialized Holder
    // @jit rematerialized Object[]
    static int testLargeInteger(int n, boolean rare) {
        Integer a = n;
        Holder h = new Holder();
        h.box = a;
        Object[] slots = {a};
        if (rare) System.out.println("large " + a + " field " + (h.box == a) + " element " + (slots[0] == a));
        return a;
    }

    // @jit rematerialized Long
    // @jit rematerialized Short
    // @jit rematerialized Character
    static long testOtherTypes(int n, boolean rare) {
        Long l = (long) n; Short s = (short) n; Byte b = (byte) n; Character c = (char) (n & 0x7FFF); Boolean z = n > 0;
        if (rare) {
            System.out.println("Long " + l + " " + (l == Long.valueOf(n)) + " Short " + s + " " + (s == Short.valueOf((short) n))
                + " Byte " + b + " " + (b == Byte.valueOf((byte) n)) + " Character " + (int) c + " " + (c == Character.valueOf((char) n))
                + " Boolean " + (z == Boolean.TRUE));
        }
        return l + s + b + c + (z ? 1 : 0);
    }

    // @jit rematerialized Double
    // @jit rematerialized Float
    static double testFloating(double x, float y, boolean rare) {
        Double d = x, alias = d;
        Float f = y;
        if (rare) System.out.println("Double " + Long.toHexString(Double.doubleToRawLongBits(d)) + " alias " + (alias == d) + " Float " + f + " equals zero " + f.equals(0f));
        return d + f;
    }

    // @jit rematerialized Integer
    static int testAccumulator(int start, int stopAt) {
        Integer total = start;
        for (int i = 0; i < 4; i++) {
            total -= 100;
            if (i == stopAt) System.out.println("accumulator " + total + " cached " + (total == Integer.valueOf(total.intValue())));
        }
        return total;
    }

    public static void main(String[] args) {
        long sum = 0;
        // Only values outside the caches at first, so that a profile never sees the cached path.
        for (int n = 1000; n < 31_000; n++) {
            sum += testSmallInteger(n, false) + testLargeInteger(n, false) + testOtherTypes(n, false) + (long) testFloating(n, n, false) + testAccumulator(n, -1);
        }
        System.out.println("warm-up " + sum);
        System.out.println(testSmallInteger(-128, true));
        System.out.println(testLargeInteger(1 << 20, true));
        System.out.println(testOtherTypes(127, true));
        System.out.println(testFloating(Double.longBitsToDouble(0x7FF8000000C0FFEEL), -0.0f, true));
        System.out.println(testAccumulator(327, 1));
        for (int n = -15_000; n < 15_000; n++) sum += testSmallInteger(n % 300, false) + testOtherTypes(n % 300, false);
        System.out.println("second warm-up " + sum);
        System.out.println(testSmallInteger(127, true) + " " + testOtherTypes(1, true));
    }
}
