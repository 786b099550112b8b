/*
 * @test
 * @summary In every tier, an object that reaches a blackhole is on the heap, also through a method that is not inlined.
 * @run main/othervm -XX:+UnlockExperimentalVMOptions -XX:CompileCommand=quiet -XX:CompileCommand=blackhole,Blackholes::consume Blackholes
 */
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.function.IntConsumer;

public class Blackholes {
    record Point(int x, int y) {}
    record Holder(Object contents) {}

    static final int CALLS = 20_000, SMALLEST_OBJECT = 16;

    static void consume(Object object) {}

    // @jit dontinline
    static void report(Object object) { consume(object); }

    // @jit dontinline
    static void reportContents(Holder holder) { consume(holder.contents()); }

    // @jit allocations = 1
    static void direct(int x) { consume(new Point(x, x)); }

    // @jit allocations = 1
    static void throughCall(int x) { report(new Point(x, x)); }

    // @jit not escape Point OnStack
    static void throughHolder(int x) { reportContents(new Holder(new Point(x, x))); }

    // @jit allocations
    static void boxed(int x) { consume(x + 1000); }

    public static void main(String[] args) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        for (IntConsumer benchmark : new IntConsumer[] {Blackholes::direct, Blackholes::throughCall, Blackholes::throughHolder, Blackholes::boxed}) {
            for (int round = 0; round < 2; round++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                for (int i = 0; i < CALLS; i++) benchmark.accept(i);
                System.out.println(threads.getCurrentThreadAllocatedBytes() - before >= (long) CALLS * SMALLEST_OBJECT);
            }
        }
    }
}
