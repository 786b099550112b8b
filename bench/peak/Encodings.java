import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.zip.CRC32;

/** Packs payments into buffers, digests and encodes them, and reads them back: NIO, UTF-8, SHA-256 and BigDecimal. */
public class Encodings {
    static final String[] PAYEES = {"grocer", "b\u00e4ckerei", "railway tickets", "\u66f8\u5e97", "electricity"};
    static final BigDecimal TAX = new BigDecimal("1.19");
    static final int PAYMENTS = 200;

    static void pack(ByteBuffer buffer, int batch) {
        for (int i = 0; i < PAYMENTS; i++) {
            byte[] payee = PAYEES[(batch + i) % PAYEES.length].getBytes(StandardCharsets.UTF_8);
            buffer.putInt(i).putLong((batch * 131L + i) % 100_000).putShort((short) payee.length).put(payee);
        }
    }

    static long unpack(ByteBuffer buffer) {
        BigDecimal total = BigDecimal.ZERO;
        long sum = 0;
        while (buffer.hasRemaining()) {
            sum += buffer.getInt();
            total = total.add(BigDecimal.valueOf(buffer.getLong(), 2).multiply(TAX).setScale(2, RoundingMode.HALF_EVEN));
            byte[] payee = new byte[buffer.getShort()];
            buffer.get(payee);
            sum += new String(payee, StandardCharsets.UTF_8).length();
        }
        return sum + total.longValue();
    }

    static long round() throws NoSuchAlgorithmException {
        MessageDigest sha = MessageDigest.getInstance("SHA-256");
        CRC32 crc = new CRC32();
        ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 14);
        long sum = 0;
        for (int batch = 0; batch < 8_000; batch++) {
            pack(buffer.clear(), batch);
            byte[] packed = new byte[buffer.flip().remaining()];
            buffer.get(packed);
            crc.update(sha.digest(packed));
            sum += unpack(ByteBuffer.wrap(Base64.getDecoder().decode(Base64.getEncoder().encodeToString(packed))));
        }
        return sum + crc.getValue();
    }

    public static void main(String[] args) throws Exception {
        Rounds.run(args, Encodings::round);
    }
}
