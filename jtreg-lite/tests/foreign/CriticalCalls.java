/*
 * @test
 * @summary A critical function reads and writes heap arrays, slices and native memory, while another thread makes them move.
 * @key stress
 * @requires jdk.version.major >= 25
 * @library lib /native/lib
 * @run main/othervm -Xmx32m --enable-native-access=ALL-UNNAMED CriticalCalls
 */
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;

public class CriticalCalls {
    static final MethodHandle ADD_ALL = new Foreign("critical.c").function("add_all",
            FunctionDescriptor.of(JAVA_LONG, ADDRESS, JAVA_INT, ADDRESS, ADDRESS, ADDRESS, JAVA_INT, ADDRESS, ADDRESS),
            Linker.Option.critical(true), Linker.Option.captureCallState("errno"));
    static final MemorySegment NATIVE = Arena.global().allocateFrom(JAVA_INT, 100, 200, 300);
    static final MemorySegment STATE = Arena.global().allocate(Linker.Option.captureStateLayout());
    static volatile Object garbage;

    /** The arrays are new, and only C changes `sums`: a compiler must take neither for granted. */
    // @jit tier 4
    static long call(int i, boolean stateInHeap) throws Throwable {
        int[] sums = new int[4], errno = new int[(int) STATE.byteSize() / 4];
        MemorySegment state = stateInHeap ? MemorySegment.ofArray(errno) : STATE;
        MemorySegment either = i % 2 == 0 ? NATIVE : MemorySegment.ofArray(new int[] {i, -i, 7});
        long total = (long) ADD_ALL.invokeExact(state, MemorySegment.ofArray(sums).asSlice(4), 3, MemorySegment.ofArray(new byte[] {9, 1, 2, (byte) i}).asSlice(1),
                MemorySegment.ofArray(new short[] {10, 20, (short) i}), MemorySegment.ofArray(new double[] {i, 1, 2}), i,
                either, MemorySegment.ofArray(new long[] {0, 0, 1000, 2000, i}).asSlice(16));
        return total + sums[0] + sums[1] * 3L + sums[3] * 5L + state.get(JAVA_INT, 0);
    }

    public static void main(String[] args) throws Throwable {
        Thread.ofPlatform().daemon().start(() -> {
            for (int i = 0; i < 5000; i++) garbage = new byte[20_000];
        });
        long sum = 0;
        for (int i = 0; i < 25_000; i++) sum = sum * 31 + call(i, i % 3 == 0);
        System.out.println(sum);
    }
}
