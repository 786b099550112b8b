/*
 * @test
 * @summary Touching a mapped file beyond the end that it was cut to throws InternalError, some time after the access.
 * @key no-compare
 * @run main/othervm TruncatedMapping
 */
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

public class TruncatedMapping {
    static final int SIZE = 1 << 16;

    static int sum(ByteBuffer buffer) {
        int sum = 0;
        for (int i = 0; i < SIZE; i += 512) sum += buffer.get(i);
        return sum;
    }

    static void expectFault(Runnable access) throws Exception {
        try {
            access.run();
            for (int i = 0; i < 100; i++) Thread.sleep(String.valueOf(i).length());
        } catch (InternalError e) {
            return;
        }
        throw new AssertionError("no fault was reported");
    }

    public static void main(String[] args) throws Exception {
        try (RandomAccessFile file = new RandomAccessFile("mapped", "rw")) {
            ByteBuffer buffer = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, SIZE);
            for (int i = 0; i < 5_000; i++) sum(buffer);
            file.setLength(100);
            expectFault(() -> sum(buffer));
            expectFault(() -> buffer.putLong(SIZE / 2, 1));
            expectFault(() -> buffer.get(0, new byte[SIZE]));
            file.setLength(SIZE);
            if (sum(buffer.put(SIZE / 2, (byte) 7)) != 7) throw new AssertionError("the mapping no longer works");
        }
    }
}
