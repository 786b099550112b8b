/*
 * @test
 * @summary A long loop reaches tier 4 while it runs, also from inside nested loops, a lock and a handler.
 */
public class RunningLoops {
    static final Object LOCK = new Object();

    // @jit osr tier 4 unless -XX:-UseOnStackReplacement
    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 300_000; i++) sum = sum * 31 + i;
        System.out.println(sum + " " + nested(0.5) + " " + locked());
    }

    // @jit osr tier 4 unless -XX:-UseOnStackReplacement
    static double nested(double scale) {
        double sum = 0;
        for (int i = 0; i < 4; i++) {
            for (long j = 0; j < 5; j++) {
                for (int k = 0; k < 50_000; k++) sum += scale * (i ^ k) + j;
                scale += 0.25;
            }
        }
        return sum;
    }

    // @jit osr tier 4 unless -XX:-UseOnStackReplacement
    static int locked() {
        int sum = 0;
        synchronized (LOCK) {
            try {
                for (int i = 300_000; ; i--) sum += 1_000_000 / i;
            } catch (ArithmeticException e) {
                sum += Thread.holdsLock(LOCK) ? 1 : 0;
            }
        }
        return Thread.holdsLock(LOCK) ? -1 : sum;
    }
}
