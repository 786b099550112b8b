/*
 * @test
 * @summary A method that takes the place of an unloaded one is not scanned by that one's reference maps.
 * @run main/othervm ReferenceMapsAfterUnloading
 */
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.util.function.UnaryOperator;

public class ReferenceMapsAfterUnloading {
    public static WeakReference<Object> watcher;

    public static Object watched() {
        Object object = new Object();
        watcher = new WeakReference<>(object);
        return object;
    }

    // The two class files are of one size, so their methods can land on the same addresses.
    public static class Head implements UnaryOperator<Object> {
        public Object apply(Object o) { return run(watched(), 1); }
        static Object run(Object kept, int number) { System.gc(); return watcher.get() == kept; }
    }

    public static class Tail implements UnaryOperator<Object> {
        public Object apply(Object o) { return run(1, watched()); }
        static Object run(int number, Object kept) { System.gc(); return watcher.get() == kept; }
    }

    static final class Loader extends ClassLoader {
        Class<?> define(byte[] b) { return defineClass(null, b, 0, b.length); }
    }

    @SuppressWarnings("unchecked")
    static Object runInNewLoader(String name) throws Exception {
        try (InputStream in = ClassLoader.getSystemResourceAsStream("ReferenceMapsAfterUnloading$" + name + ".class")) {
            Class<?> c = new Loader().define(in.readAllBytes());
            return ((UnaryOperator<Object>) c.getConstructor().newInstance()).apply(null);
        }
    }

    public static void main(String[] args) throws Exception {
        for (String name : "Head Tail Tail Head Head Head Tail Head Tail Tail".split(" ")) {
            System.out.println(name + " " + runInNewLoader(name));
            System.gc();
        }
    }
}
