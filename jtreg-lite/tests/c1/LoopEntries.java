/*
 * @test
 * @summary Compiled code takes over running loops with operands on the stack, under locks, and in the middle of a nest.
 */
public class LoopEntries {
    static final int TRIPS = 300_000;

    static String join(long first, String second, double third, int fourth) {
        return first + second + third + " " + fourth;
    }

    // The switch is an argument, so the three before it wait on the stack while it loops.
    // @jit osr tier 4
    static String withOperands(int kind) {
        return join(1L << 40, " text ", 2.5, switch (kind) {
            case 0 -> 0;
            default -> {
                int sum = 0;
                for (int i = 0; i < TRIPS; i++) sum = sum * 31 + i;
                yield sum;
            }
        });
    }

    static synchronized long underLocks(Object[] locks) {
        long sum = 0;
        for (Object lock : locks) {
            synchronized (lock) {
                for (int i = 0; i < TRIPS; i++) sum = sum * 31 + (i % 1000 == 0 && Thread.holdsLock(lock) ? 1 : i);
            }
            if (Thread.holdsLock(lock)) sum = 0;
        }
        return sum;
    }

    public static void main(String[] args) {
        System.out.println(withOperands(1));
        System.out.println(underLocks(new Object[] {new Object(), new Object(), new Object()}));
        System.out.println(Thread.holdsLock(LoopEntries.class));
    }
}
