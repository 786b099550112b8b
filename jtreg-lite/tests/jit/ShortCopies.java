/*
 * @test
 * @summary Copies of a few elements are exact at every length and overlap, and the collector finds what they put in an old array.
 * @run main/othervm -Xbatch -Xmn2m -XX:+VerifyBeforeGC ShortCopies
 * @run main/othervm -Xbatch -Xmn2m -XX:UseAVX=2 ShortCopies
 */
import java.util.Arrays;
import java.util.Random;

public class ShortCopies {
    static final Random RANDOM = new Random(1);
    static final int LENGTH = 100;

    static void copy(byte[] array, int from, int to, int count) { System.arraycopy(array, from, array, to, count); }
    static void copy(char[] array, int from, int to, int count) { System.arraycopy(array, from, array, to, count); }
    static void copy(long[] array, int from, int to, int count) { System.arraycopy(array, from, array, to, count); }
    static void copy(Object[] source, Object[] target, int to) { System.arraycopy(source, 0, target, to, source.length); }

    static int copyPrimitives() {
        byte[] bytes = new byte[LENGTH];
        char[] chars = new char[LENGTH];
        long[] longs = new long[LENGTH];
        int hash = 0;
        for (int i = 0; i < 50_000; i++) {
            for (int at = 0; at < LENGTH; at++) longs[at] = ~(chars[at] = (char) (bytes[at] = (byte) (at + i)));
            int count = RANDOM.nextInt(i % 2 == 0 ? 6 : 70);
            int from = RANDOM.nextInt(LENGTH - count + 1), to = RANDOM.nextInt(LENGTH - count + 1);
            copy(bytes, from, to, count);
            copy(chars, from, to, count);
            copy(longs, from, to, count);
            hash = hash * 31 + Arrays.hashCode(bytes) + Arrays.hashCode(chars) + Arrays.hashCode(longs);
        }
        return hash;
    }

    /** The table is so long that a copy seldom shares its cards with another between two collections. */
    static long copyReferences() {
        Object[] table = new Object[1 << 20];
        System.gc();
        for (int i = 0; i < 100_000; i++) {
            Object[] young = new Object[RANDOM.nextInt(20)];
            int to = RANDOM.nextInt(table.length - young.length);
            for (int at = 0; at < young.length; at++) young[at] = new int[] {to + at};
            copy(young, table, to);
        }
        long filled = 0;
        for (int at = 0; at < table.length; at++) {
            if (table[at] == null) continue;
            if (((int[]) table[at])[0] != at) throw new AssertionError(at);
            filled++;
        }
        return filled;
    }

    public static void main(String[] args) {
        System.out.println(copyPrimitives());
        System.out.println(copyReferences());
    }
}
