/*
 * @test
 * @summary A loop over a memory segment loses its checks and becomes vectors, and still throws from the right trip.
 * @key stress
 * @requires jdk.version.major >= 25
 */
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import java.util.Random;

public class SegmentLoops {
    // @jit frequency Guard < 30 unless -XX:-RangeCheckElimination
    // @jit nodes StoreVector unless -XX:-UseSuperWord
    static void scale(MemorySegment values, int from, int to) {
        for (int i = from; i < to; i++) values.setAtIndex(JAVA_INT, i, values.getAtIndex(JAVA_INT, i) * 5 + i);
    }

    // @jit frequency Guard < 30 unless -XX:-RangeCheckElimination
    // @jit nodes LoadVector unless -XX:-UseSuperWord
    static long sum(MemorySegment values, long from, long to) {
        long sum = 0;
        for (long offset = from; offset < to; offset += 8) sum += values.get(JAVA_LONG, offset);
        return sum;
    }

    // @jit nodes StoreVector unless -XX:-UseSuperWord
    static void copyUp(MemorySegment source, MemorySegment target, long count) {
        for (long i = 0; i < count; i++) target.set(JAVA_SHORT_UNALIGNED, 2 * i, (short) (source.get(JAVA_SHORT_UNALIGNED, 2 * i) + 1));
    }

    // @jit nodes StoreVector unless -XX:-UseSuperWord
    static void copyDown(MemorySegment source, MemorySegment target, int count) {
        for (int i = count - 1; i >= 0; i--) target.set(JAVA_BYTE, i, (byte) (source.get(JAVA_BYTE, i) ^ 3));
    }

    // @jit dontinline
    static void widen(MemorySegment source, MemorySegment target, int count) {
        for (int i = 0; i < count; i++) target.set(JAVA_INT_UNALIGNED, 4L * i, source.get(JAVA_BYTE, i));
    }

    // @jit frequency Guard < 30 unless -XX:-RangeCheckElimination
    static long stride(long first, long step, long count, long size) {
        long sum = 0;
        for (long i = 0; i < count; i += 3) sum += Objects.checkIndex(first + i * step, size);
        return sum;
    }

    // @jit dontinline
    static long atLeastOnce(long first, int count, long size) {
        long sum = 0;
        int i = 0;
        do {
            sum += Objects.checkIndex(first - 2L * i, size);
        } while (++i < count);
        return sum;
    }

    static final MemorySegment MEMORY = Arena.global().allocate(4096, 64);

    static void show(String name, Runnable loop) {
        try {
            loop.run();
        } catch (RuntimeException e) {
            System.out.print(e.getClass().getSimpleName() + " ");
        }
        System.out.println(name + " " + Arrays.hashCode(MEMORY.toArray(JAVA_BYTE)));
    }

    public static void main(String[] args) {
        new Random(1).ints(1024).forEach(value -> MEMORY.setAtIndex(JAVA_INT, value & 1023, value));
        long total = 0;
        for (int i = 0; i < 900; i++) {
            scale(MEMORY, i & 3, 300);
            total += sum(MEMORY, 8 * (i & 1), 2400) + stride(i, 7, 900, 1L << 40) + atLeastOnce(1000, 300, 1001);
            copyUp(MEMORY, MEMORY.asSlice(2048), 300);
            copyDown(MEMORY.asSlice(2048), MEMORY.asSlice(1024), 300);
            widen(MEMORY, MEMORY.asSlice(2048), 300);
        }
        System.out.println(total);

        for (int distance = 0; distance < 70; distance++) {
            MemorySegment near = MEMORY.asSlice(distance);
            show("overlap " + distance, () -> {
                copyUp(MEMORY, near, 200);
                copyUp(near, MEMORY, 200);
                copyDown(MEMORY, near, 200);
                copyDown(near, MEMORY, 200);
                widen(near, MEMORY, 200);
            });
        }
        show("empty", () -> scale(MEMORY, 2000, 2000));
        show("to the end", () -> scale(MEMORY, 0, 1024));
        show("past the end", () -> scale(MEMORY, 0, 1025));
        show("misaligned", () -> System.out.println(sum(MEMORY, 4, 400)));
        show("far", () -> System.out.println(sum(MEMORY, 0, Long.MAX_VALUE - 7)));
        show("below", () -> copyUp(MEMORY.asSlice(4000), MEMORY, 49));
        show("wraps round", () -> System.out.println(stride(5, Long.MIN_VALUE / 3 * 2, 7, 100)));
        show("backwards", () -> System.out.println(stride(50, -1, 60, 100)));
        show("once", () -> System.out.println(atLeastOnce(7, 0, 5)));
        show("last trip", () -> System.out.println(atLeastOnce(7, 5, 8)));

        MemorySegment array = MemorySegment.ofArray(new int[600]);
        for (int i = 0; i < 900; i++) scale(array, 0, 600);
        System.out.println(Arrays.hashCode(array.toArray(JAVA_INT)));
    }
}
