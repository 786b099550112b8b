import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/** Prints, for each operation on 400 MB, the longest that it keeps another thread waiting for a safepoint. Needs -Xmx8g. */
public class HugeArrays {
    static final int BYTES = 400 << 20;
    static volatile Object sink;

    static Map<String, Runnable> operations() {
        byte[] bytes = new byte[BYTES];
        byte[] others = new byte[BYTES];
        Object[] references = new Object[BYTES / 4];
        ByteBuffer direct = ByteBuffer.allocateDirect(BYTES);
        String text = "a".repeat(BYTES / 2);
        String same = "a".repeat(BYTES / 2);
        String pattern = "a".repeat(300) + "ba";
        Map<String, Runnable> all = new LinkedHashMap<>();
        all.put("new byte[]", () -> sink = new byte[BYTES]);
        all.put("new Object[]", () -> sink = new Object[BYTES / 4]);
        all.put("arraycopy", () -> System.arraycopy(bytes, 0, others, 1, BYTES - 1));
        all.put("arraycopy with checks", () -> System.arraycopy(references, 0, new String[BYTES / 4], 0, BYTES / 4));
        all.put("clone", () -> sink = bytes.clone());
        all.put("copyOf", () -> sink = Arrays.copyOf(references, BYTES / 4));
        all.put("fill", () -> Arrays.fill(others, (byte) 0));
        all.put("equals", () -> sink = Arrays.equals(bytes, others));
        all.put("mismatch", () -> sink = Arrays.mismatch(bytes, others));
        all.put("hashCode", () -> sink = Arrays.hashCode(bytes));
        all.put("compareTo", () -> sink = text.compareTo(same));
        all.put("indexOf a char", () -> sink = text.indexOf('b'));
        all.put("indexOf a string", () -> sink = text.indexOf(pattern, text.length() - 3_000_000));
        all.put("toCharArray", () -> sink = text.toCharArray());
        all.put("decode", () -> sink = new String(bytes, StandardCharsets.UTF_8));
        all.put("buffer put", () -> direct.clear().put(bytes));
        all.put("buffer swap", () -> direct.clear().order(ByteOrder.BIG_ENDIAN).asIntBuffer().get(new int[BYTES / 4]));
        all.put("CRC32", () -> new CRC32().update(bytes));
        all.put("CRC32C of a buffer", () -> new CRC32C().update(direct.clear()));
        return all;
    }

    /** Looking for deadlocks takes a safepoint, and next to no time in it. */
    static long longestWait(Runnable operation) throws InterruptedException {
        Thread worker = new Thread(() -> {
            for (int i = 0; i < 3; i++) operation.run();
        });
        long longest = 0;
        for (worker.start(); worker.isAlive(); Thread.sleep(1)) {
            long collecting = collectionMillis();
            long start = System.nanoTime();
            ManagementFactory.getThreadMXBean().findDeadlockedThreads();
            if (collectionMillis() == collecting) longest = Math.max(longest, System.nanoTime() - start);
        }
        return longest;
    }

    static long collectionMillis() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(each -> each.getCollectionTime()).sum();
    }

    public static void main(String[] args) throws InterruptedException {
        longestWait(Thread::yield);
        for (Map.Entry<String, Runnable> each : operations().entrySet()) {
            System.out.printf("%-22s %6.1f ms%n", each.getKey(), longestWait(each.getValue()) / 1e6);
        }
    }
}
