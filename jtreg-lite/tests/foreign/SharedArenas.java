/*
 * @test
 * @summary Segments check bounds, alignment, owner and lifetime in hot code, and closing a shared arena stops the threads that are using it.
 * @requires jdk.version.major >= 25
 * @run main/othervm SharedArenas
 */
import static java.lang.foreign.MemoryLayout.PathElement.*;
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.VarHandle;
import java.nio.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;

public class SharedArenas {
    static final StructLayout SAMPLE = MemoryLayout.structLayout(JAVA_SHORT.withName("tag"), MemoryLayout.paddingLayout(2),
            JAVA_INT.withOrder(ByteOrder.BIG_ENDIAN).withName("count"), JAVA_DOUBLE.withName("level"));
    static final VarHandle TAG = SAMPLE.arrayElementVarHandle(groupElement("tag")), COUNT = SAMPLE.arrayElementVarHandle(groupElement("count")),
            LEVEL = SAMPLE.arrayElementVarHandle(groupElement("level")), CELL = JAVA_LONG.varHandle();
    static final int WORDS = 20_000;

    static void attempt(String label, Runnable action) {
        try {
            action.run();
            System.out.println(label + ": allowed");
        } catch (RuntimeException e) {
            System.out.println(label + ": " + e.getClass().getSimpleName());
        }
    }

    static long samples(MemorySegment segment, int count) {
        for (long i = 0; i < count; i++) {
            TAG.set(segment, 0L, i, (short) (i * 77));
            COUNT.set(segment, 0L, i, (int) i * 1_001);
            LEVEL.set(segment, 0L, i, i * 0.5);
        }
        long sum = 0;
        for (long i = 0; i < count; i++) sum = sum * 3 + (short) TAG.get(segment, 0L, i) + segment.get(JAVA_INT, i * 16 + 4) + (long) (double) LEVEL.get(segment, 0L, i);
        return sum;
    }

    /** A compiler will check the lifetime once, before this loop. */
    static long sum(MemorySegment segment, int words) {
        long sum = 0;
        for (int i = 0; i < words; i++) sum += segment.getAtIndex(JAVA_INT, i);
        return sum;
    }

    static void checks() throws InterruptedException {
        MemorySegment kept;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment segment = kept = arena.allocate(SAMPLE, 500);
            for (MemorySegment kind : List.of(segment, MemorySegment.ofArray(new long[1_000]), Arena.ofAuto().allocate(8_000, 8), MemorySegment.ofBuffer(ByteBuffer.allocateDirect(8_016).alignedSlice(8)))) {
                long total = 0;
                for (int i = 0; i < 40; i++) total += samples(kind, 460 + i) + sum(kind, 2_000);
                System.out.println("native " + kind.isNative() + " " + total);
            }
            attempt("one past the end", () -> sum(segment, 2_001));
            attempt("misaligned", () -> sum(segment.asSlice(2), 10));
            attempt("ints in a byte array", () -> sum(MemorySegment.ofArray(new byte[40]), 10));
            attempt("read-only", () -> samples(segment.asReadOnly(), 1));
            Thread.startVirtualThread(() -> {
                attempt("another thread reads", () -> sum(segment, 10));
                attempt("another thread closes", arena::close);
            }).join();
        }
        attempt("closed", () -> sum(kept, 10));
        attempt("closing the global arena", Arena.global()::close);
    }

    static void atomics() {
        try (Arena arena = Arena.ofShared()) {
            MemorySegment cells = arena.allocate(JAVA_LONG, 4);
            try (ExecutorService executor = Executors.newFixedThreadPool(3)) {
                for (int t = 0; t < 3; t++) executor.execute(() -> { for (long i = 0; i < 40_000; i++) CELL.getAndAdd(cells, i % 4 * 8, i); });
            }
            System.out.println("cells " + Arrays.toString(cells.toArray(JAVA_LONG)));
        }
    }

    /** The block is large enough for the C library to unmap it, so a read that comes too late faults or sees other data. */
    static void closeUnder(String name, int passes, Predicate<MemorySegment> intact) throws Exception {
        Set<String> outcomes = new ConcurrentSkipListSet<>();
        for (int round = 0; round < 8; round++) {
            Arena arena = Arena.ofShared();
            MemorySegment segment = arena.allocate(round == 7 ? 33 << 20 : 1 << 18, 8).asSlice(0, WORDS * 4L).fill((byte) 1);
            CountDownLatch busy = new CountDownLatch(2);
            Runnable reader = () -> {
                try {
                    for (int pass = 0; ; pass++) {
                        if (!intact.test(segment)) outcomes.add("wrong data");
                        if (pass == passes) busy.countDown();
                    }
                } catch (IllegalStateException e) {
                    outcomes.add("IllegalStateException, alive " + segment.scope().isAlive());
                }
            };
            List<Thread> readers = List.of(Thread.ofPlatform().start(reader), Thread.ofVirtual().start(reader));
            busy.await();
            arena.close();
            for (Thread thread : readers) thread.join();
            if (round == 7) attempt(name + " " + outcomes + ", closing twice", arena::close);
        }
    }

    public static void main(String[] args) throws Exception {
        checks();
        atomics();
        closeUnder("loop", 3, segment -> sum(segment, WORDS) == 0x01010101L * WORDS);
        closeUnder("one endless loop", 0, segment -> segment.get(JAVA_BYTE, 5) == 1);
        closeUnder("bulk", 20, segment -> segment.asSlice(0, WORDS).mismatch(segment.asSlice(WORDS, WORDS)) == -1 && segment.toArray(JAVA_INT)[WORDS - 1] == 0x01010101);
        closeUnder("buffer view", 3, segment -> {
            LongBuffer view = segment.asByteBuffer().asLongBuffer();
            long all = 0;
            while (view.hasRemaining()) all |= view.get();
            return all == 0x0101010101010101L;
        });
    }
}
