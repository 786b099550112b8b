import com.sun.management.ThreadMXBean;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.util.Arrays;

/** Runs the benchmark that its first argument names. In place of each round's time, it prints the bytes that all threads allocated. */
final class Allocated extends PrintStream {
    private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private long before;

    private Allocated() {
        super(System.err);
    }

    @Override
    public void println(String line) {
        if (line.startsWith("round ")) {
            long now = threads.getTotalThreadAllocatedBytes();
            line = "round " + (now - before);
            before = now;
        }
        super.println(line);
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        System.setErr(new Allocated());
        Class.forName(args[0]).getMethod("main", String[].class).invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
    }
}
