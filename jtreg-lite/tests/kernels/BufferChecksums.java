/*
 * @test
 * @summary The checksums of a direct buffer, at every length around a vector's size and past the point where sums overflow.
 */
import java.nio.ByteBuffer;
import java.util.Random;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

public class BufferChecksums {
    public static void main(String[] args) {
        byte[] bytes = new byte[3 << 20];
        new Random(1).nextBytes(bytes);
        ByteBuffer buffer = ByteBuffer.allocateDirect(bytes.length).put(0, bytes);
        for (Checksum checksum : new Checksum[] {new CRC32(), new CRC32C(), new Adler32()}) {
            long hash = 0;
            for (int length = 0; length < 300; length++) {
                checksum.update(buffer.limit(length % 9 + length).position(length % 9));
                hash = hash * 31 + checksum.getValue();
            }
            checksum.update(buffer.clear());
            System.out.println(hash + " " + checksum.getValue());
        }
    }
}
