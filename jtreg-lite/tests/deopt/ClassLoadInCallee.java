/*
 * @test
 * @summary A callee loads a subclass that invalidates compiled callers still on the stack, with virtual and locked objects and a pending result.
 * @key stress
 * @run main/othervm -Xbatch -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,ClassLoadInCallee::test* -XX:CompileCommand=dontinline,ClassLoadInCallee::opaque* ClassLoadInCallee
 */
public class ClassLoadInCallee {
    public static class Rate { int apply(int x) { return x + 1; } }
    public static class Doubling extends Rate { int apply(int x) { return x * 2; } }
    public static class Scale { double apply(double x) { return x; } }
    public static class Halving extends Scale { double apply(double x) { return x / 2; } }
    public static class Namer { int size(String s) { return s.length(); } }
    public static class Negating extends Namer { int size(String s) { return -s.length(); } }

    static final class Frame { int depth; long wide; Frame inner; }

    static Rate rate = new Rate();
    static Scale scale = new Scale();
    static Namer namer = new Namer();

    static Object load(String name) throws Exception {
        return Class.forName("ClassLoadInCallee$" + name).getDeclaredConstructor().newInstance();
    }

    static long opaqueLong(boolean rare) throws Exception { if (rare) rate = (Rate) load("Doubling"); return 0x1234_0000_5678L; }
    static double opaqueDouble(boolean rare) throws Exception { if (rare) scale = (Scale) load("Halving"); return 10.25; }
    static String opaqueText(boolean rare) throws Exception { if (rare) namer = (Namer) load("Negating"); return "result"; }

    // Five activations of one compiled method are invalidated at once.
    // @jit rematerialized Frame >= 10 unless -XX:-DoEscapeAnalysis
    // @jit relocked
    static long testRecursive(int depth, boolean rare) throws Exception {
        Frame f = new Frame();
        f.inner = new Frame();
        f.depth = rate.apply(depth);
        f.inner.wide = (long) depth << 33;
        long got;
        synchronized (f) {
            got = depth == 0 ? opaqueLong(rare) : testRecursive(depth - 1, rare);
            got += rate.apply(f.depth);
            if (rare) System.out.println("depth " + depth + " before=" + f.depth + " after=" + rate.apply(depth) + " wide=" + f.inner.wide + " locked=" + Thread.holdsLock(f));
        }
        return got + f.inner.wide;
    }

    // @jit rematerialized double[]
    static double testDoubleResult(int n, boolean rare) throws Exception {
        double[] parts = {scale.apply(n), 0};
        parts[1] = scale.apply(3.0) + opaqueDouble(rare);
        return parts[0] * 1000 + scale.apply(parts[1]);
    }

    // @jit rematerialized Frame
    static int testReferenceResult(int n, boolean rare) throws Exception {
        Frame f = new Frame();
        f.depth = n + namer.size("abc");
        String text = opaqueText(rare);
        return f.depth * 100 + namer.size(text);
    }

    public static void main(String[] args) throws Exception {
        long sum = 0;
        for (int n = 0; n < 30_000; n++) sum += testRecursive(n & 3, false) + (long) testDoubleResult(n, false) + testReferenceResult(n, false);
        System.out.println("warm-up " + sum);
        System.out.println("long result " + testRecursive(4, true));
        System.out.println("double result " + testDoubleResult(8, true));
        System.out.println("reference result " + testReferenceResult(5, true));
        sum = 0;
        for (int n = 0; n < 30_000; n++) sum += testRecursive(n & 3, false) + (long) testDoubleResult(n, false) + testReferenceResult(n, false);
        System.out.println("recompiled " + sum);
    }
}
