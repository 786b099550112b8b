/*
 * @test
 * @summary Base64, checksums, SHA-512, the modes of AES, ChaCha20 and Poly1305 give the library's results at every length around their vectors' sizes.
 * @run main/othervm CodingKernels
 * @run main/othervm -XX:UseAVX=2 CodingKernels
 * @run main/othervm -XX:UseAVX=0 CodingKernels
 */
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

public class CodingKernels {
    static final Random RANDOM = new Random(1);
    static final int[] LENGTHS = IntStream.concat(IntStream.range(0, 300), IntStream.of(511, 512, 513, 527, 528, 640, 767, 768, 1000, 1023, 1024, 1025, 1100, 2048, 4097, 40_000, 70_001)).toArray();
    static int hash;

    static byte[] random(int length) {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    static void note(Callable<Object> job) {
        try {
            hash = hash * 31 + Arrays.deepHashCode(new Object[] {job.call()});
        } catch (Exception e) {
            hash = hash * 31 + e.toString().hashCode();
        }
    }

    static void report(String name) {
        System.out.println(name + " " + hash);
        hash = 0;
    }

    static void base64(String name, Base64.Encoder encoder, Base64.Decoder decoder) {
        for (int length : LENGTHS) {
            byte[] text = encoder.encode(random(length));
            note(() -> text);
            note(() -> decoder.decode(text));
            byte[] roomy = random(length + 40);
            note(() -> new Object[] {decoder.decode(text, roomy), roomy});
            if (length > 0) text[RANDOM.nextInt(text.length)] = (byte) RANDOM.nextInt();
            note(() -> decoder.decode(text));
        }
        for (int letter = 0; letter < 256; letter++) {
            byte[] text = "A".repeat(128).getBytes();
            text[letter % 96] = (byte) letter;
            note(() -> decoder.decode(text));
        }
        report(name);
    }

    static void checksum(Checksum sum) {
        for (int length : LENGTHS) {
            byte[] bytes = random(length + 3);
            if (length % 5 == 0) Arrays.fill(bytes, (byte) -1);
            sum.update(bytes, 3, length);
            note(sum::getValue);
            sum.update(ByteBuffer.allocateDirect(length + 3).put(bytes).position(1));
            note(sum::getValue);
        }
        report(sum.getClass().getSimpleName());
    }

    /** In parts of odd lengths, and now and then in place. Within 256 blocks the counter carries out of its low 64 bits. */
    static byte[] crypt(String name, int mode, byte[] key, byte[] input) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance(name);
        byte[] start = new byte[cipher.getBlockSize()];
        Arrays.fill(start, 1 + (key[1] & 7) % 7, start.length, (byte) -1);
        start[start.length - 1] = key[2];
        cipher.init(mode, new SecretKeySpec(key, name.split("/")[0]),
                name.contains("ECB") ? null : name.contains("GCM") ? new GCMParameterSpec(128, start, 0, 12) : new IvParameterSpec(start));
        byte[] output = Arrays.copyOf(input, input.length + 40);
        byte[] source = key[0] % 3 == 0 && name.contains("CTR") ? output : input;
        int cut = RANDOM.nextInt(input.length + 1);
        int made = cipher.update(source, 0, cut, output, 0);
        return Arrays.copyOf(output, made + cipher.doFinal(source, cut, input.length - cut, output, made));
    }

    static void cipher(String name) throws GeneralSecurityException {
        for (int length : LENGTHS) {
            byte[] key = random(name.startsWith("AES") ? 16 + 8 * (length % 3) : 16);
            byte[] plain = random(length);
            byte[] sealed = crypt(name, Cipher.ENCRYPT_MODE, key, plain);
            note(() -> sealed);
            if (!Arrays.equals(plain, crypt(name, Cipher.DECRYPT_MODE, key, sealed))) throw new AssertionError(name + " " + length);
        }
        report(name);
    }

    /** The counter soon wraps around. */
    static void chaCha20() throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("ChaCha20");
        for (int length : LENGTHS) {
            cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(random(32), "ChaCha20"), new ChaCha20ParameterSpec(random(12), 3 - length % 19));
            note(() -> cipher.update(random(length)));
            note(() -> cipher.doFinal(random(500)));
        }
        report("ChaCha20");
    }

    /** An odd part in front leaves the library's own limbs in the sum. */
    static void poly1305() throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("ChaCha20-Poly1305");
        for (int length : LENGTHS) {
            cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(random(32), "ChaCha20"), new IvParameterSpec(random(12)));
            cipher.updateAAD(random(length % 37));
            cipher.updateAAD(random(length));
            note(() -> cipher.doFinal(random(length)));
        }
        report("Poly1305");
    }

    static void comparisonsAndCopies() {
        for (int length : LENGTHS) {
            String narrow = "\u00e9".repeat(length);
            int place = RANDOM.nextInt(length + 1);
            String wide = narrow.substring(0, place) + "\u01e9" + narrow.substring(place);
            note(() -> List.of(narrow.compareTo(wide), wide.compareTo(narrow), wide.indexOf('\u01e9'), wide.indexOf('\u01e9', place + 1)));
            Object[] mixed = new Object[length + 1];
            Arrays.setAll(mixed, i -> i == place && length % 2 == 0 ? "text" : i % 3 == 0 ? null : i % 5 == 0 ? (Object) 1.5 : (Object) i);
            Number[] numbers = new Number[length + 1];
            note(() -> { System.arraycopy(mixed, 0, numbers, 0, mixed.length); return 0; });
            note(() -> numbers);
            ByteBuffer buffer = ByteBuffer.allocateDirect(8 * length + 1).put(random(8 * length + 1)).position(1).slice().order(ByteOrder.BIG_ENDIAN);
            short[] shorts = new short[length];
            long[] longs = new long[length];
            buffer.asShortBuffer().get(shorts);
            buffer.asLongBuffer().get(longs);
            note(() -> new Object[] {shorts, longs});
        }
        report("comparisons and copies");
    }

    public static void main(String[] args) throws GeneralSecurityException {
        base64("basic", Base64.getEncoder(), Base64.getDecoder());
        base64("URL", Base64.getUrlEncoder().withoutPadding(), Base64.getUrlDecoder());
        base64("MIME", Base64.getMimeEncoder(), Base64.getMimeDecoder());
        for (Checksum sum : List.of(new CRC32(), new CRC32C(), new Adler32())) checksum(sum);
        for (String name : List.of("SHA-384", "SHA-512", "SHA-512/256")) {
            MessageDigest digest = MessageDigest.getInstance(name);
            for (int length : LENGTHS) note(() -> digest.digest(random(length)));
            report(name);
        }
        for (String algorithm : List.of("AES", "Blowfish", "AES")) {
            for (String mode : List.of("ECB/PKCS5Padding", "CBC/PKCS5Padding", "CTR/NoPadding")) cipher(algorithm + "/" + mode);
            cipher("AES/GCM/NoPadding");
        }
        chaCha20();
        poly1305();
        comparisonsAndCopies();
    }
}
