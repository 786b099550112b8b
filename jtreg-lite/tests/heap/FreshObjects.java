/*
 * @test
 * @summary New objects of every size are zero in memory that held others, and leave eden fit to walk.
 * @run main/othervm -Xmn2m FreshObjects
 * @run main/othervm -Xmn2m -Xbatch -XX:UseAVX=0 FreshObjects
 * @run main/othervm -Xmn2m -XX:TieredStopAtLevel=1 FreshObjects
 */
import java.lang.management.ManagementFactory;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Random;
import javax.management.JMException;
import javax.management.ObjectName;

public class FreshObjects {
    static class One {
        long a;
        long bits() { return a; }
        void soil() { a = -1; }
    }

    static class Four extends One {
        long b, c, d;
        @Override long bits() { return super.bits() | b | c | d; }
        @Override void soil() { a = b = c = d = -1; }
    }

    static class Five extends Four {
        int e;
        @Override long bits() { return super.bits() | e; }
        @Override void soil() { super.soil(); e = -1; }
    }

    static class Large extends Five {
        long f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z;
        @Override long bits() { return super.bits() | f | g | h | i | j | k | l | m | n | o | p | q | r | s | t | u | v | w | x | y | z; }
        @Override void soil() { super.soil(); f = g = h = i = j = k = l = m = n = o = p = q = r = s = t = u = v = w = x = y = z = -1; }
    }

    static final Random RANDOM = new Random(1);
    static final byte[] ZEROS = new byte[5000];
    // Fields, so that the objects are really made.
    static volatile One instance;
    static volatile byte[] bytes = {};
    static volatile Object[] references;

    static void require(boolean holds) {
        if (!holds) throw new AssertionError();
    }

    static void use(One fresh) {
        instance = fresh;
        require(instance.bits() == 0);
        instance.soil();
    }

    static void use(byte[] fresh) {
        bytes = fresh;
        require(Arrays.equals(bytes, 0, fresh.length, ZEROS, 0, fresh.length));
        Arrays.fill(fresh, (byte) -1);
    }

    static void use(Object[] fresh) {
        references = fresh;
        for (Object element : references) require(element == null);
        Arrays.fill(fresh, fresh);
    }

    /** The elements of a whole copy are not zeroed first, but those of a longer one are. */
    static void copy() {
        byte[] original = bytes;
        bytes = original.clone();
        require(Arrays.equals(original, bytes));
        bytes = Arrays.copyOf(original, original.length + 1);
        require(bytes[original.length] == 0);
        bytes = original;
        Object[] elements = references;
        references = elements.clone();
        for (Object element : references) require(element == elements);
        references = Arrays.copyOf(elements, elements.length + 1);
        require(references[elements.length] == null);
    }

    static void allocate(int length, Class<?> element) {
        use(new One());
        use(new byte[0]);
        use(new Four());
        use(new byte[17]);
        use(new Five());
        use(new byte[176]);
        use(new Large());
        use(new byte[177]);
        use(new byte[1500]);
        use(new byte[length]);
        use(bytes.length % 2 == 0 ? new Object[length / 16] : (Object[]) Array.newInstance(element, length / 16));
        copy();
    }

    static boolean histogramHasLastInstance() throws JMException {
        Object histogram = ManagementFactory.getPlatformMBeanServer().invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "gcClassHistogram", new Object[] {new String[] {"-all"}}, new String[] {String[].class.getName()});
        return histogram.toString().contains(instance.getClass().getName());
    }

    public static void main(String[] args) throws JMException {
        for (int i = 1; i <= 30_000; i++) {
            allocate(RANDOM.nextInt(i % 8 == 0 ? ZEROS.length : 200), i % 3 == 0 ? Object.class : Cloneable.class);
            if (i % 5000 == 0) System.out.println(histogramHasLastInstance());
        }
    }
}
