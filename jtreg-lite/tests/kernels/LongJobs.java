/*
 * @test
 * @summary Copies, searches and checksums of huge arrays let collections through, which move the arrays, and still give the right result.
 * @run main/othervm -Xmx600m LongJobs
 */
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Base64;
import java.util.concurrent.CountDownLatch;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

public class LongJobs {
    static final int SIZE = 17_000_003;
    static volatile Object garbage;
    static volatile boolean done;

    static long sum(Checksum checksum, ByteBuffer bytes) {
        checksum.update(bytes.duplicate());
        return checksum.getValue();
    }

    static void bytes(int round) {
        garbage = new byte[round * 1_000_000];  // So that what follows has somewhere to slide to.
        byte[] a = new byte[SIZE];
        System.out.println("zeroed " + Arrays.equals(a, new byte[SIZE]));
        for (int i = 0; i < SIZE; i += 997) a[i] = (byte) ('a' + i % 23);
        garbage = null;
        byte[] b = a.clone();
        b[SIZE - 5 - round] = '!';
        System.out.println(Arrays.mismatch(a, b) + " " + Arrays.equals(a, b) + " " + Arrays.hashCode(b));
        String text = new String(b, StandardCharsets.UTF_8);
        String wide = text + '\u20ac';
        System.out.println(text.indexOf('!') + " " + text.indexOf("\0\0!") + " " + wide.indexOf('\u20ac') + " " + wide.indexOf("!\0"));
        System.out.println(text.compareTo(new String(a, StandardCharsets.ISO_8859_1)) + " " + text.hashCode() + " " + wide.hashCode());
        System.out.println(new String(text.toCharArray()).equals(text) + " " + new String(wide.toCharArray()).equals(wide));
        System.arraycopy(a, 0, a, 3, SIZE - 3);
        System.arraycopy(b, 5, b, 0, SIZE - 5);
        ByteBuffer direct = ByteBuffer.allocateDirect(SIZE).put(a).flip();
        direct.put(8, direct, 0, SIZE - 8);
        int[] swapped = new int[SIZE / 4];
        direct.order(ByteOrder.BIG_ENDIAN).asIntBuffer().get(swapped);
        System.out.println(Arrays.hashCode(swapped));
        for (ByteBuffer each : new ByteBuffer[] {ByteBuffer.wrap(b), direct}) {
            System.out.println(sum(new CRC32(), each) + " " + sum(new CRC32C(), each) + " " + sum(new Adler32(), each));
        }
    }

    static void others() throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(new byte[16], "AES"), new GCMParameterSpec(128, new byte[12]));
        cipher.updateAAD(new byte[SIZE]);
        byte[] bytes = new byte[SIZE / 16 * 16];
        for (String mode : new String[] {"AES/CTR/NoPadding", "AES/CBC/NoPadding"}) {
            Cipher other = Cipher.getInstance(mode);
            other.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(new byte[16], "AES"), new IvParameterSpec(new byte[16]));
            bytes = other.doFinal(bytes);
        }
        Cipher chaCha = Cipher.getInstance("ChaCha20-Poly1305");
        chaCha.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(new byte[32], "ChaCha20"), new IvParameterSpec(new byte[12]));
        chaCha.updateAAD(bytes);
        System.out.println(Arrays.hashCode(chaCha.doFinal()));
        byte[] text = Base64.getEncoder().encode(bytes);
        System.out.println(Arrays.hashCode(text) + " " + Arrays.equals(bytes, Base64.getDecoder().decode(text)));
        BigInteger huge = BigInteger.ONE.shiftLeft(SIZE).subtract(BigInteger.TEN);
        System.out.println(Arrays.hashCode(cipher.doFinal()) + " " + huge.multiply(BigInteger.TEN.pow(700)).hashCode());
    }

    static void references() {
        Object[] all = new Object[SIZE / 2];
        for (int i = 0; i < all.length; i += 50_021) all[i] = "item " + i;
        String[] checked = Arrays.copyOf(all, all.length + 1, String[].class);
        System.arraycopy(all, 0, all, 1, all.length - 1);
        System.out.println(Arrays.hashCode(checked.clone()) + " " + Arrays.hashCode(all));
    }

    /** It would take hours, so the test ends only if the collection stops it on the way. HotSpot's compiled search would not. */
    static void endlessSearch() throws InterruptedException {
        if (!System.getProperty("java.vm.name").startsWith("minispot")) return;
        String text = "\u20ac".repeat(SIZE);
        String pattern = "\u20ac".repeat(2_000_000) + "b\u20ac";
        CountDownLatch begun = new CountDownLatch(1);
        Thread searcher = new Thread(() -> {
            begun.countDown();
            garbage = text.indexOf(pattern);
        });
        searcher.setDaemon(true);
        searcher.start();
        begun.await();
        Thread.sleep(50);
        System.gc();
    }

    public static void main(String[] args) throws Exception {
        Thread collector = new Thread(() -> {
            for (int i = 0; !done; i++) {
                if (i % 20 == 0) System.gc();
                java.lang.management.ManagementFactory.getThreadMXBean().findDeadlockedThreads();
                java.util.concurrent.locks.LockSupport.parkNanos(500_000);
            }
        });
        collector.start();
        try {
            for (int round = 1; round <= 2; round++) bytes(round);
            references();
            others();
        } finally {
            done = true;
        }
        endlessSearch();
    }
}
