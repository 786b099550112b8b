/*
 * @test
 * @summary A heap dump has every object with its values, and a path to each from a root, in whatever tier holds it.
 * @key no-compare
 * @library /lib
 * @run main/othervm HeapDumpContents
 */
import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

public class HeapDumpContents {
    static class Base {
        byte small = -2;
        long large = 0x0102030405060708L;
    }

    static class Sample extends Base {
        boolean yes = true;
        char letter = 'Ω';
        double half = 0.5;
        int[] many = java.util.stream.IntStream.range(0, 300_000).toArray();
        byte[] bytes = new byte[(1 << 20) + 5];
    }

    static class Garbage {}
    static class Cached {}
    static class Cargo {}

    static class Cart {
        Cargo cargo;
        int trips;
    }

    static final HotSpotDiagnosticMXBean BEAN = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    static final ClassValue<Cached> CACHE = new ClassValue<>() {
        protected Cached computeValue(Class<?> type) { return new Cached(); }
    };
    static final Sample SAMPLE = new Sample();
    static Object dropped;
    static Runnable onTheWay = () -> {};

    // @jit dontinline
    static void pause() { onTheWay.run(); }

    // @jit dontinline
    static void push(Cart cart) {
        cart.trips++;
        pause();
    }

    // @jit escape Cart OnStack
    static int deliver(Cargo cargo) {
        Cart cart = new Cart();
        cart.cargo = cargo;
        push(cart);
        return cart.trips + (cart.cargo == null ? 0 : 1);
    }

    static void dump(String file) {
        try {
            BEAN.dumpHeap(file, true);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static long only(Hprof dump, String name) {
        List<Long> found = dump.instancesOf("HeapDumpContents$" + name);
        ChildVm.check(found.size() == 1, found.size() + " of " + name);
        return found.get(0);
    }

    static void checkValues(Hprof dump) {
        long sample = only(dump, "Sample");
        ChildVm.check(dump.field(sample, "small") == 0xfe && dump.field(sample, "large") == SAMPLE.large, "inherited fields differ");
        ChildVm.check(dump.field(sample, "yes") == 1 && dump.field(sample, "letter") == 'Ω', "small fields differ");
        ChildVm.check(dump.field(sample, "half") == Double.doubleToLongBits(0.5), "a double differs");
        ChildVm.check(dump.elements(dump.field(sample, "many")).asIntBuffer().equals(java.nio.IntBuffer.wrap(SAMPLE.many)), "ints differ");
        ChildVm.check(dump.elements(dump.field(sample, "bytes")).equals(java.nio.ByteBuffer.wrap(SAMPLE.bytes)), "bytes differ");
    }

    public static void main(String[] args) throws Exception {
        new java.util.Random(1).nextBytes(SAMPLE.bytes);
        CACHE.get(String.class);
        CACHE.get(int[].class);
        for (int i = 0; i < 20_000; i++) deliver(new Cargo());
        dropped = new Garbage();
        dropped = null;
        onTheWay = () -> dump("live.hprof");
        deliver(new Cargo());

        Path file = Path.of("live.hprof");
        Hprof dump = new Hprof(file);
        checkValues(dump);
        ChildVm.check(dump.instancesOf("HeapDumpContents$Garbage").isEmpty(), "a dead object is in the dump");
        long cart = only(dump, "Cart");
        ChildVm.check(dump.framesHolding(cart).contains("HeapDumpContents.deliver"), "it is held by " + dump.framesHolding(cart));
        ChildVm.check(dump.describe(dump.field(cart, "cargo")).endsWith("Cargo") && dump.field(cart, "trips") == 1, "the cart differs");
        ChildVm.check(dump.instancesOf("HeapDumpContents$Cached").size() == 2, "what a class holds is not in the dump");
        var unreachable = dump.unreachable().stream().map(dump::describe).filter(name -> name.startsWith("HeapDumpContents")).toList();
        ChildVm.check(unreachable.isEmpty(), "no root leads to " + unreachable);

        ChildVm.check(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)).equals("rw-------"), "others may read it");
        Files.writeString(file, "mine");
        try {
            BEAN.dumpHeap("live.hprof", false);
            throw new AssertionError("a file was replaced");
        } catch (IOException expected) {
            ChildVm.check(expected.getMessage().equals("File exists") && Files.readString(file).equals("mine"), expected.toString());
        }
    }
}
