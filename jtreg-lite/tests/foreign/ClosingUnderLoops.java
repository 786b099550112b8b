/*
 * @test
 * @summary A loop that has checked once that its arena is open stops when that is closed, and never touches the freed memory.
 * @comment It checks itself, since HotSpot 25 now and then crashes in it.
 * @key stress no-compare
 * @requires jdk.version.major >= 25
 * @run main/othervm -Xbatch ClosingUnderLoops
 */
/*
 * @test
 * @summary The same with the preview of java.lang.foreign, in which closing may have to be repeated.
 * @key stress no-compare
 * @requires jdk.version.major == 21
 * @compile --enable-preview --release 21 ClosingUnderLoops.java
 * @run main/othervm --enable-preview -Xbatch ClosingUnderLoops
 */
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.CountDownLatch;

public class ClosingUnderLoops {
    static final int INTS = 256;
    static Object garbage;

    interface Loop { long run(MemorySegment segment, long rounds); }

    // @jit tier 4
    static long reads(MemorySegment segment, long rounds) {
        long sum = 0;
        for (long round = 0; round < rounds; round++) {
            for (int i = 0; i < INTS; i++) sum += segment.getAtIndex(JAVA_INT, i);
        }
        return sum;
    }

    static long writes(MemorySegment segment, long rounds) {
        for (long i = 0; i < rounds * 16; i++) segment.setAtIndex(JAVA_INT, i & (INTS - 1), (int) i);
        return 0;
    }

    static long allocates(MemorySegment segment, long rounds) {
        long sum = 0;
        for (long i = 0; i < rounds * 16; i++) {
            sum += segment.get(JAVA_INT, 0);
            garbage = new int[100];
            sum += segment.get(JAVA_INT, 4);
        }
        return sum;
    }

    static long yields(MemorySegment segment, long rounds) {
        long sum = 0;
        for (long i = 0; i < rounds * 16; i++) {
            sum += segment.get(JAVA_INT, 0);
            if (i % 64 == 63) Thread.yield();
        }
        return sum;
    }

    static long throughBuffer(MemorySegment segment, long rounds) {
        ByteBuffer buffer = segment.asByteBuffer();
        long sum = 0;
        for (long i = 0; i < rounds * 16; i++) sum += buffer.getInt((int) i & 1020);
        return sum;
    }

    static long inBulk(MemorySegment segment, long rounds) {
        int[] copy = new int[INTS];
        for (long i = 0; i < rounds; i++) MemorySegment.copy(segment.fill((byte) i), JAVA_INT, 0, copy, 0, INTS);
        return copy[0];
    }

    /** Closing unmaps it, so a late access faults. */
    static MemorySegment map(Arena arena) throws Exception {
        try (FileChannel file = FileChannel.open(Path.of("mapped"), StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            return file.map(FileChannel.MapMode.READ_WRITE, 0, INTS * 4, arena);
        }
    }

    static void close(Arena arena) {
        while (arena.scope().isAlive()) {
            try {
                arena.close();
            } catch (IllegalStateException inUse) {
                Thread.yield();
            }
        }
    }

    static void closeUnder(String name, Loop loop) throws Exception {
        try (Arena arena = Arena.ofShared()) {
            MemorySegment segment = map(arena);
            for (int i = 0; i < 6000; i++) loop.run(segment, i % 100 == 0 ? 5 : 1);
        }
        for (Thread.Builder builder : new Thread.Builder[] {Thread.ofPlatform(), Thread.ofVirtual()}) {
            Arena arena = Arena.ofShared();
            MemorySegment segment = map(arena);
            CountDownLatch started = new CountDownLatch(1);
            Throwable[] thrown = {null};
            Thread user = builder.uncaughtExceptionHandler((thread, e) -> thrown[0] = e).start(() -> {
                started.countDown();
                loop.run(segment, 1L << 50);
            });
            started.await();
            Thread.sleep(10);
            close(arena);
            user.join();
            if (!(thrown[0] instanceof IllegalStateException)) throw new AssertionError(name, thrown[0]);
        }
    }

    public static void main(String[] args) throws Exception {
        closeUnder("reads", ClosingUnderLoops::reads);
        closeUnder("writes", ClosingUnderLoops::writes);
        closeUnder("allocates", ClosingUnderLoops::allocates);
        closeUnder("yields", ClosingUnderLoops::yields);
        closeUnder("buffer", ClosingUnderLoops::throughBuffer);
        closeUnder("bulk", ClosingUnderLoops::inBulk);
    }
}
