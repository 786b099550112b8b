/*
 * @test
 * @summary Library methods become operations of the graph, and still throw what the library throws.
 */
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;

public class Intrinsics {
    // @jit nodes Sqrt,Floor,Abs,Max = 4 unless -XX:DisablePass=intrinsics
    static double math(double x, int a, int b) { return Math.sqrt(Math.abs(Math.floor(x))) + Math.max(a, b); }

    // @jit nodes BitCount,LeadingZeros,TrailingZeros,Reinterpret = 4 unless -XX:DisablePass=intrinsics
    static int bits(int x, float f) {
        return Integer.bitCount(x) + Long.numberOfLeadingZeros(x) + Integer.numberOfTrailingZeros(Float.floatToRawIntBits(f));
    }

    // @jit nodes ArrayCopy = 1 unless -XX:DisablePass=intrinsics
    static int copy(int[] from, Object to, int start, int count) {
        System.arraycopy(from, start, to, 0, count);
        return count;
    }

    // @jit not nodes ArrayCopy unless -XX:DisablePass=short-copies
    static int shiftUp(int[] array) {
        System.arraycopy(array, 0, array, 1, 3);
        return array[3] * 10 + array[2];
    }

    // @jit not nodes Call unless -XX:DisablePass=intrinsics
    static Object[] copyOf(Object[] array, int length, Class<? extends Object[]> type) { return Arrays.copyOf(array, length, type); }

    // @jit not nodes Call unless -XX:DisablePass=intrinsics
    static Object newArray(Class<?> element, int length) { return Array.newInstance(element, length); }

    // @jit not nodes Call unless -XX:DisablePass=intrinsics
    static boolean kernels(byte[] a, byte[] b, String s, String t) { return Arrays.equals(a, b) & s.equals(t); }

    // @jit not nodes Call unless -XX:DisablePass=intrinsics
    static boolean sameClass(Object a, Object b) { return a.getClass() == b.getClass(); }

    // @jit not nodes Call unless -XX:DisablePass=intrinsics
    static int classTests(Class<?> type, Object value) {
        return (type.isInstance(value) ? 1 : 0) | (type.isArray() ? 2 : 0) | (type.isPrimitive() ? 4 : 0)
            | (type.isInterface() ? 8 : 0) | (type.isAssignableFrom(Integer.class) ? 16 : 0);
    }

    // @jit frequency Call < 0.01 unless -XX:DisablePass=intrinsics
    static int hash(Object value) { return System.identityHashCode(value); }

    static final class Pair implements Cloneable {
        int first = 1;
        volatile long second = 2;

        Pair copy() throws CloneNotSupportedException { return (Pair) clone(); }
    }

    // @jit allocations = 0
    // @jit not nodes Call unless -XX:DisablePass=intrinsics
    static int cloned(Pair pair) throws CloneNotSupportedException { return pair.copy().first; }

    // @jit not nodes Call unless -XX:DisablePass=intrinsics
    static Object[] clonedArray(Object[] array) { return array.clone(); }

    static final VarHandle FIRST = handleOfFirst();

    static VarHandle handleOfFirst() {
        try {
            return MethodHandles.lookup().findVarHandle(Pair.class, "first", int.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    // @jit nodes GetAndAdd,CompareAndSwap = 2 unless -XX:DisablePass=intrinsics
    // @jit graph "LoadField[Intrinsics$Pair.first]"
    static int atomics(AtomicInteger counter, Pair pair) {
        FIRST.compareAndSet(pair, 1, 2);
        return counter.incrementAndGet() + (int) FIRST.getAcquire(pair);
    }

    // @jit inlined Preconditions::checkIndex "intrinsic" unless -XX:DisablePass=intrinsics
    static int checked(int index, int length) { return Objects.checkIndex(index, length); }

    // @jit called BigInteger::implMultiplyToLen "has a kernel"
    static BigInteger product(BigInteger a, BigInteger b) { return a.multiply(b); }

    static void attempt(Callable<Object> action) {
        try {
            System.out.println(Arrays.deepToString(new Object[] {action.call()}));
        } catch (Exception e) {
            System.out.println(e.getClass().getName());
        }
    }

    public static void main(String[] args) throws Exception {
        int[] ints = {1, 2, 3, 4};
        byte[] bytes = new byte[20];
        Object[] values = {"text", 7, ints, null};
        String[] strings = {"a", "b"};
        Class<?>[] types = {String.class, Comparable.class, int[].class, int.class, Object.class};
        BigInteger big = BigInteger.TEN.pow(60);
        AtomicInteger counter = new AtomicInteger();
        Pair pair = new Pair();
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += (long) math(i - 100.5, i, 50) + bits(i, i) + copy(ints, new int[4], i & 1, 3);
            sum += copyOf(i % 2 == 0 ? values : strings, i & 7, Object[].class).length + Array.getLength(newArray(types[i % 5], 2));
            sum += (kernels(bytes, new byte[20], "left", new String("left".toCharArray())) ? 1 : 0) + (sameClass(values[i % 3], "") ? 1 : 0);
            sum += classTests(types[i % 5], values[i % 4]) + (hash(pair) == pair.hashCode() ? 1 : 0) + cloned(pair);
            sum += clonedArray(i % 2 == 0 ? values : strings).length + atomics(counter, pair) + checked(i & 3, 4);
            sum += shiftUp(new int[] {i, 1, 2, 3}) + product(big, big.add(BigInteger.ONE)).bitLength();
        }
        System.out.println(sum + " " + hash(null) + " " + clonedArray(strings).getClass());
        attempt(() -> copy(ints, new int[4], 2, 3));
        attempt(() -> copy(ints, new long[4], 0, 3));
        attempt(() -> copyOf(strings, 3, String[].class).getClass());
        attempt(() -> copyOf(values, 1, String[].class));
        attempt(() -> copyOf(values, 2, String[].class));
        attempt(() -> copyOf(values, -1, Object[].class));
        attempt(() -> newArray(void.class, 1));
        attempt(() -> newArray(int.class, -1));
        attempt(() -> checked(0, -1));
        attempt(() -> sameClass(null, ""));
    }
}
