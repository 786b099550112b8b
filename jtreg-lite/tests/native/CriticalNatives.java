/*
 * @test
 * @summary With -XX:+CriticalJNINatives, a library's JavaCritical_ function gets each array's length and elements.
 * @key no-compare
 * @library lib
 * @run main/othervm -XX:+CriticalJNINatives CriticalNatives
 */
public class CriticalNatives {
    static native double weigh(long a, int[] ints, double scale, byte[] bytes, long[] longs, short last);

    public static void main(String[] args) throws Exception {
        System.load(Native.compile("critical_natives.c", "libcritical.so", "-shared", "-fPIC").toString());
        int[] ints = {1, 2, 3};
        double first = weigh(10, ints, 0.5, null, new long[] {100}, (short) -6);
        double second = weigh(10, ints, 2, new byte[7], new long[0], (short) 1);
        if (first != 555 || second != 54) throw new AssertionError(first + " " + second);
    }
}
