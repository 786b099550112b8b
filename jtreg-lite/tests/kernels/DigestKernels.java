/*
 * @test
 * @summary Digests, checksums and AES at every length around a block, from unaligned places.
 */
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

public class DigestKernels {
    static final int LONGEST = 300;
    static final byte[] DATA = new byte[LONGEST + 16];

    static void digest(String algorithm) throws Exception {
        MessageDigest one = MessageDigest.getInstance(algorithm), all = MessageDigest.getInstance(algorithm);
        for (int length = 0; length <= LONGEST; length++) {
            one.update(DATA, length % 16, length);
            all.update(one.digest());
        }
        System.out.println(algorithm + " " + HexFormat.of().formatHex(all.digest()));
    }

    static void checksum(Checksum checksum) {
        for (int length = 0; length <= LONGEST; length++) checksum.update(DATA, length % 16, length);
        System.out.println(checksum.getClass().getSimpleName() + " " + checksum.getValue());
    }

    static void cipher(int keyLength) throws Exception {
        SecretKeySpec key = new SecretKeySpec(DATA, 3, keyLength, "AES");
        Cipher blocks = Cipher.getInstance("AES/ECB/NoPadding"), gcm = Cipher.getInstance("AES/GCM/NoPadding");
        long sum = 0;
        for (int mode : new int[] {Cipher.ENCRYPT_MODE, Cipher.DECRYPT_MODE}) {
            blocks.init(mode, key);
            sum = sum * 31 + Arrays.hashCode(blocks.doFinal(DATA, 5, 256));
        }
        for (int length = 0; length <= LONGEST; length++) {
            gcm.init(Cipher.ENCRYPT_MODE, key, new GCMParameterSpec(128, DATA, length, 12));
            sum = sum * 31 + Arrays.hashCode(gcm.doFinal(DATA, length % 16, length));
        }
        System.out.println("AES-" + 8 * keyLength + " " + sum);
    }

    public static void main(String[] args) throws Exception {
        new Random(3).nextBytes(DATA);
        for (String algorithm : List.of("SHA-1", "SHA-224", "SHA-256")) digest(algorithm);
        checksum(new CRC32());
        checksum(new CRC32C());
        for (int keyLength : new int[] {16, 24, 32}) cipher(keyLength);
    }
}
