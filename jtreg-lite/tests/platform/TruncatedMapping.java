/*
 * @test
 * @summary Touching a mapped file beyond the end that it was cut to throws InternalError: at once from a bulk operation, and by the next call after a single access.
 * @key no-compare
 * @run main/othervm -Xbatch TruncatedMapping
 */
import java.io.RandomAccessFile;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

public class TruncatedMapping {
    static final int SIZE = 1 << 16, KEPT = 1 << 13, SHORT = 256;
    static final VarHandle LONGS = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());
    static final int[] TABLE = new int[256];
    static final byte[] BYTES = new byte[SIZE];
    static final int[] INTS = new int[SIZE / 4];
    static final ByteBuffer ZEROS = ByteBuffer.allocateDirect(SIZE);
    static long total;
    static double real;

    static final List<Consumer<ByteBuffer>> SINGLE_ACCESSES = List.of(
            buffer -> total += TABLE[buffer.get(8) & 0xff],
            buffer -> total += buffer.getChar(8) + buffer.getInt(12) * 1000,
            buffer -> total = buffer.getLong(8) == 1000 ? 1 : 2,
            buffer -> real *= buffer.getDouble(8) + buffer.getFloat(16),
            buffer -> buffer.putShort(8, (short) 0).putDouble(16, 0),
            buffer -> buffer.putInt(8, buffer.getInt(8) & 1000),
            buffer -> total += (long) LONGS.getAndAdd(buffer, 8, 0L),
            buffer -> LONGS.compareAndSet(buffer, 8, 1L, 2L),
            buffer -> {
                for (int i = 0; i < buffer.limit(); i += 64) total += buffer.get(i);
            });

    static final List<Consumer<ByteBuffer>> BULK_OPERATIONS = List.of(
            buffer -> buffer.get(0, BYTES, 0, buffer.limit()),
            buffer -> buffer.put(0, BYTES, 0, buffer.limit()),
            buffer -> buffer.get(buffer.limit() - 24, BYTES, 0, 24),
            buffer -> buffer.put(buffer.limit() - 24, BYTES, 0, 24),
            buffer -> buffer.put(0, buffer, 8, buffer.limit() - 8),
            buffer -> buffer.duplicate().order(ByteOrder.BIG_ENDIAN).asIntBuffer().get(INTS, 0, buffer.limit() / 4),
            buffer -> total += buffer.mismatch(ZEROS),
            buffer -> new CRC32().update(buffer.duplicate()),
            buffer -> new CRC32C().update(buffer.duplicate()),
            buffer -> new Adler32().update(buffer.duplicate()));

    static void expectFault(String what, Runnable action) {
        try {
            action.run();
        } catch (InternalError e) {
            return;
        }
        throw new AssertionError("no fault was reported by " + what);
    }

    static void expectFaults(ByteBuffer lost, ByteBuffer partlyLost) {
        for (Consumer<ByteBuffer> access : SINGLE_ACCESSES) {
            expectFault("access " + SINGLE_ACCESSES.indexOf(access), () -> {
                access.accept(lost);
                Thread.yield();
            });
        }
        for (Consumer<ByteBuffer> operation : BULK_OPERATIONS) {
            expectFault("short operation " + BULK_OPERATIONS.indexOf(operation), () -> operation.accept(lost));
            expectFault("long operation " + BULK_OPERATIONS.indexOf(operation), () -> operation.accept(partlyLost));
        }
    }

    /** Skipping each of these bytes by a signal of its own would outlast the test's time limit. */
    static void expectFaultInHugeCopy(RandomAccessFile file) throws Exception {
        int size = 1 << 30;
        ByteBuffer huge = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, size);
        file.setLength(0);
        expectFault("a huge copy", () -> huge.put(0, huge, size / 2, size / 2));
    }

    public static void main(String[] args) throws Exception {
        try (RandomAccessFile file = new RandomAccessFile("mapped", "rw")) {
            ByteBuffer whole = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, SIZE);
            ByteBuffer end = whole.slice(SIZE - SHORT, SHORT).order(ByteOrder.nativeOrder());
            // Once for each tier.
            for (int calls : new int[] {1, 500, 15_000}) {
                for (int i = 0; i < calls; i++) {
                    for (Consumer<ByteBuffer> access : SINGLE_ACCESSES) access.accept(end);
                    for (Consumer<ByteBuffer> operation : BULK_OPERATIONS) operation.accept(end);
                }
                file.setLength(KEPT);
                expectFaults(end, whole);
                file.setLength(SIZE);
            }
            if (end.put(0, (byte) 7).get(0) != 7) throw new AssertionError("the mapping no longer works");
            expectFaultInHugeCopy(file);
        }
    }
}
