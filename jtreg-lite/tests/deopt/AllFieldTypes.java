/*
 * @test
 * @summary A scalar-replaced object gets back every kind of field, bit for bit, at an unreached branch.
 * @key stress
 * @run main/othervm -Xbatch -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,AllFieldTypes::test* AllFieldTypes
 */
public class AllFieldTypes {
    static class Base { byte b; long l; boolean z; }

    // The small fields of a subclass may be laid out in the gaps of its superclass.
    static class Full extends Base {
        short s; char c; int i; float f; double d; Object o; byte b2; int i2; volatile long v;

        String dump() {
            return "z=" + z + " b=" + b + " b2=" + b2 + " s=" + s + " c=" + (int) c + " i=" + i + " i2=" + i2
                + " l=" + Long.toHexString(l) + " v=" + Long.toHexString(v)
                + " f=" + Integer.toHexString(Float.floatToRawIntBits(f))
                + " d=" + Long.toHexString(Double.doubleToRawLongBits(d)) + " o=" + o;
        }
    }

    static class Shadow extends Full { long l; int i; }

    static Full fill(Full x, long seed, float f, double d, Object o) {
        x.z = seed < 0; x.b = (byte) seed; x.b2 = (byte) (seed >> 8); x.s = (short) (seed >> 16);
        x.c = (char) (seed >> 24); x.i = (int) (seed >> 32); x.i2 = (int) ~seed;
        x.l = seed; x.v = Long.reverse(seed); x.f = f; x.d = d; x.o = o;
        return x;
    }

    // @jit rematerialized Full unless -XX:-DoEscapeAnalysis
    static long testComputed(long seed, float f, double d, Object o, boolean rare) {
        Full x = fill(new Full(), seed, f, d, o);
        if (rare) System.out.println("computed: " + x.dump());
        return x.l + x.b + x.c;
    }

    // @jit rematerialized Full >= 2
    static long testConstants(int n, boolean rare) {
        Full x = fill(new Full(), 0x80000000_FFFF8080L, -0.0f, Double.MIN_VALUE, "literal");
        Full y = fill(new Full(), 0x7FFFFFFF_80000001L, Float.NEGATIVE_INFINITY, -0.0, Full.class);
        x.i2 += n;
        if (rare) System.out.println("constants x: " + x.dump() + "\nconstants y: " + y.dump());
        return x.i2 + y.s;
    }

    // @jit rematerialized Full
    static long testDefaults(int n, boolean rare) {
        Full x = new Full();
        x.s = (short) n;
        if (rare) System.out.println("defaults: " + x.dump());
        x.l = n;
        return x.l + x.s;
    }

    // @jit rematerialized Full
    static long testOverwritten(long seed, boolean rare) {
        Full x = fill(new Full(), seed, 1f, 2d, "first");
        x.l++; x.b += 200; x.c -= 1; x.s *= 3; x.z = !x.z; x.o = null; x.d /= 3; x.f /= 3;
        if (rare) System.out.println("overwritten: " + x.dump());
        fill(x, ~seed, 4f, 5d, "last");
        return x.l + x.s;
    }

    // @jit rematerialized Shadow
    static long testShadowed(long seed, float f, double d, boolean rare) {
        Shadow x = new Shadow();
        fill(x, seed, f, d, null);
        x.l = -seed;
        x.i = 77;
        if (rare) System.out.println("shadowed: own l=" + Long.toHexString(x.l) + " own i=" + x.i + " " + x.dump());
        return x.l ^ ((Base) x).l;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int n = 0; n < 30_000; n++) {
            long seed = n * 0x9E3779B97F4A7C15L;
            sum += testComputed(seed, n, n, "warm", false) + testConstants(n, false) + testDefaults(n, false)
                + testOverwritten(seed, false) + testShadowed(seed, n, n, false);
        }
        System.out.println("warm-up " + sum);
        float nanF = Float.intBitsToFloat(0xFFC12345);
        double nanD = Double.longBitsToDouble(0x7FF8DEADBEEF0001L);
        System.out.println(testComputed(0xF1E2D3C4B5A69788L, nanF, nanD, "payload", true));
        System.out.println(testConstants(5, true));
        System.out.println(testDefaults(-32768, true));
        System.out.println(testOverwritten(0x00000001_FFFFFFFFL, true));
        System.out.println(testShadowed(Long.MIN_VALUE + 255, Float.MIN_VALUE, Double.MAX_VALUE, true));
    }
}
