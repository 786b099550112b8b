import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Random;
import java.util.zip.Deflater;

/** Spends time outside its own bytecode, and prints the microseconds for profile_test.py. */
public class Beyond {
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    static final long NANOSECONDS_EACH = 600_000_000;
    static final byte[] INPUT = new byte[1 << 18];
    static final byte[] OUTPUT = new byte[1 << 19];

    static Object[] live;

    static void copy() {
        for (int i = 0; i < 100; i++) System.arraycopy(INPUT, 0, OUTPUT, i, INPUT.length);
    }

    static void deflate() {
        Deflater deflater = new Deflater();
        deflater.setInput(INPUT);
        deflater.finish();
        deflater.deflate(OUTPUT);
        deflater.end();
    }

    static void spend(String name, Runnable work) {
        long start = THREADS.getCurrentThreadCpuTime();
        while (THREADS.getCurrentThreadCpuTime() - start < NANOSECONDS_EACH) work.run();
        System.out.println(name + " " + (THREADS.getCurrentThreadCpuTime() - start) / 1000);
    }

    public static void main(String[] args) {
        new Random(1).nextBytes(INPUT);
        spend("kernel", Beyond::copy);
        spend("native", Beyond::deflate);
        for (int i = 0; i < 300_000; i++) live = new Object[] {live};
        spend("collector", System::gc);
    }
}
