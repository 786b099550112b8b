/*
 * @test
 * @summary The JNI table is full, and its functions behave at their edges: errors, references, threads and odd values.
 * @library lib
 * @run main/othervm -Xmx64m JniEdges
 */
import java.util.*;

public class JniEdges {
    interface Named { default String name() { return "named"; } }
    static abstract class Base implements Named { abstract int size(); public String toString() { return "base"; } }
    static class Derived extends Base { int size() { return 3; } public String toString() { return "derived"; } }
    static class Picky extends RuntimeException { Picky(int code) {} }

    static class Counted { int count = 5; }
    static class Hides extends Counted { static int count = 6; }

    static Object sink;

    static void churn() { for (int i = 0; i < 300; i++) sink = new byte[100_000]; }
    static int down(int depth) { return recurse(depth + 1); }
    static String describe(byte b, char c, short s, boolean z, float f, long j, double d, Object o) { return List.of(b, (int) c, s, z, f, j, d, o).toString(); }

    static native int emptySlots();
    static native Object fail(int which, Object argument);
    static native Object dispatch(Object receiver);
    static native Object narrowArguments();
    static native Object roundTrip(String text);
    static native int[] references(Object object);
    static native long sumWhileCollecting(int[] values);
    static native Object fromOtherThread();
    static native int recurse(int depth);
    static native boolean sloppyBoolean(int value);
    static native byte sloppyByte(int value);
    static native char sloppyChar(int value);
    static native synchronized boolean holdsOwnLock();
    static native double manyArguments(int a, double b, long c, float d, Object e, int f, double g, long h, float i, Object j, double k, double l, double m, double n, float o, byte p, Object q);
    static native int \u00e9_odd$name(int[][] values);
    static native int \u00e9_odd$name(String text);
    static native int rebindable();
    static native void rebind(boolean toOther);
    static native int hiddenField(Object hides);
    static native void missing(int[] values);

    static void show(String label, java.util.concurrent.Callable<Object> call) {
        try {
            System.out.println(label + ": " + Arrays.deepToString(new Object[] {call.call()}));
        } catch (Throwable thrown) {
            System.out.println(label + ": " + thrown + (thrown.getCause() == null ? "" : " <- " + thrown.getCause()));
        }
    }

    public static void main(String[] args) throws Exception {
        System.load(Native.compile("jni_edges.c", "libedges.so", "-shared", "-fPIC").toString());
        show("empty slots", JniEdges::emptySlots);
        for (int i = 0; i < 25; i++) {
            int which = i;
            show("failure " + i, () -> fail(which, new String[] {"only"}));
        }
        show("dispatch", () -> dispatch(new Derived()));
        show("narrow", JniEdges::narrowArguments);
        for (String text : List.of("", "plain", "\0\u00e9\u20ac", "\ud83d\ude00\ud800")) show("text", () -> text.equals(roundTrip(text)));
        show("references", () -> references(new Object()));
        show("critical", () -> sumWhileCollecting(java.util.stream.IntStream.range(0, 1000).toArray()));
        show("thread", () -> java.util.Arrays.deepToString(new Object[] {fromOtherThread()}).replaceAll("#\\d+,", ""));
        show("recursion", () -> recurse(0));
        long total = 0;
        for (int i = 0; i < 30_000; i++) {
            total += (sloppyBoolean(i) ? 1 : 0) + sloppyByte(i) + sloppyChar(-i) + (holdsOwnLock() ? 1 : 0) + rebindable();
            total += (long) manyArguments(1, 2, 3, 4, null, 6, 7, 8, 9, "", 11, 12, 13, 14, 15, (byte) -16, args);
            if (i % 10_000 == 9_000) rebind(i < 15_000);
        }
        System.out.println(total);
        show("mangled", () -> \u00e9_odd$name(new int[4][]) + \u00e9_odd$name("text"));
        show("field behind a static", () -> hiddenField(new Hides()));
        show("missing", () -> { missing(null); return null; });
    }
}
