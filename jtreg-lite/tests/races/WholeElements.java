/*
 * @test
 * @summary A thread that races with a copy or a fill finds each element whole (JLS 17.6), and so does the copy itself.
 * @library lib
 * @modules jdk.unsupported
 */
import java.lang.reflect.Field;
import java.util.Arrays;
import sun.misc.Unsafe;

public class WholeElements {
    static final int WRITES = 30_000, LENGTH = 1_100, SHIFTS = 1_024;

    /** Short and long, since each size is copied in its own way. */
    static int count(int i) { return i % 4 == 0 ? LENGTH : i / 4 % 80; }

    /** Every distance between source and target, modulo a page. */
    static int shift(int i) { return i / 2 % SHIFTS; }

    static boolean isTorn(int[] values) {
        for (int value : values) if (value != 0 && value != -1) return true;
        return false;
    }

    static boolean isTorn(long[] values) {
        for (long value : values) if (value != 0 && value != -1) return true;
        return false;
    }

    static boolean isTorn(char[] values) {
        for (char value : values) if (value != 0 && value != '\uffff') return true;
        return false;
    }

    static boolean isTorn(Object[] values) {
        for (Object value : values) if (value != null && value != WholeElements.class) return true;
        return false;
    }

    static void intoWatchedArrays(Unsafe unsafe) {
        int[][] ints = new int[2][LENGTH + SHIFTS];
        Arrays.fill(ints[1], -1);
        int[] intTarget = new int[LENGTH];
        Race.watching("ints", WRITES, i -> System.arraycopy(ints[i / 4 % 2], shift(i), intTarget, 0, count(i)), () -> isTorn(intTarget));

        Object[][] objects = new Object[2][LENGTH + SHIFTS];
        Arrays.fill(objects[1], WholeElements.class);
        Object[] target = new Object[LENGTH];
        Race.watching("references", WRITES, i -> System.arraycopy(objects[i / 4 % 2], shift(i), target, 0, count(i)), () -> isTorn(target));

        long[] longs = new long[LENGTH + 1];
        Race.watching("longs, overlapping", WRITES, i -> {
            longs[i % LENGTH] = -(i / 3 % 2);
            System.arraycopy(longs, i / 4 % 2, longs, 1 - i / 4 % 2, count(i));
        }, () -> isTorn(longs));

        String[] texts = {"\0".repeat(LENGTH + SHIFTS) + '\uffff', "\uffff".repeat(LENGTH + SHIFTS)};
        char[] chars = new char[LENGTH];
        Race.watching("a string's chars", WRITES, i -> texts[i / 4 % 2].getChars(shift(i), shift(i) + count(i), chars, 0), () -> isTorn(chars));

        long base = Unsafe.ARRAY_INT_BASE_OFFSET;
        Race.watching("Unsafe's copy", WRITES, i -> unsafe.copyMemory(ints[i / 4 % 2], base + 4L * shift(i), intTarget, base, 4L * count(i)),
                () -> isTorn(intTarget));
        Race.watching("Unsafe's fill", WRITES, i -> unsafe.setMemory(longs, base, 8L * count(i), (byte) -(i / 4 % 2)), () -> isTorn(longs));
    }

    static final class Wide implements Cloneable {
        long a, b, c;

        boolean hasTornCopy() {
            try {
                Wide copy = (Wide) clone();
                return isTorn(new long[] {copy.a, copy.b, copy.c});
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }
    }

    static void fromChangingObjects() {
        long[] longs = new long[LENGTH];
        Object[] objects = new Object[LENGTH];
        Wide wide = new Wide();
        Race.watching("clone and copyOf", 30 * WRITES, i -> {
            wide.a = wide.b = wide.c = longs[i % LENGTH] = -(i / LENGTH % 2);
            objects[i % LENGTH] = i / LENGTH % 2 == 0 ? null : WholeElements.class;
        }, () -> isTorn(longs.clone()) || isTorn(Arrays.copyOfRange(longs, 1, LENGTH)) || isTorn(objects.clone())
                || isTorn(Arrays.copyOf(objects, LENGTH - 1)) || wide.hasTornCopy());
    }

    public static void main(String[] args) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        intoWatchedArrays((Unsafe) field.get(null));
        fromChangingObjects();
    }
}
