/*
 * @test
 * @summary After a stack overflow or a full heap, the bindings of scoped values are found again, also in compiled and frozen frames.
 * @key stress
 * @requires jdk.version.major >= 25
 * @library lib
 * @run main/othervm -Xmx32m -Djdk.virtualThreadScheduler.parallelism=3 ScopedValueRecovery
 */
/*
 * @test
 * @summary The same with the preview of scoped values.
 * @key stress
 * @requires jdk.version.major == 21
 * @library lib
 * @compile --enable-preview --release 21 ScopedValueRecovery.java
 * @run main/othervm --enable-preview -Xmx32m -Djdk.virtualThreadScheduler.parallelism=3 ScopedValueRecovery
 */
public class ScopedValueRecovery {
    static final ScopedValue<Integer> OUTER = ScopedValue.newInstance(), INNER = ScopedValue.newInstance();
    static volatile Object kept;

    static int overflow(int depth) { return overflow(depth + 1) + 1; }

    static void rebindForever(int depth) { ScopedValue.where(INNER, depth).run(() -> rebindForever(depth + 1)); }

    // @jit dontinline
    static void disturb(int turn, int depth) {
        if (depth > 0) {
            disturb(turn, depth - 1);
            return;
        }
        if (turn % 100 == 0) Thread.yield();
        if (turn % 2500 != 0) return;
        try {
            switch (turn / 2500 % 3) {
                case 0 -> overflow(0);
                case 1 -> rebindForever(0);
                default -> kept = new long[100 << 20];
            }
        } catch (StackOverflowError | OutOfMemoryError e) {
            kept = INNER.get();
        }
    }

    static int wrongReadings(int id) {
        int[] wrong = {0};
        ScopedValue.where(OUTER, id).run(() -> {
            for (int i = 0; i < 12_000; i++) {
                int turn = i;
                ScopedValue.where(INNER, turn).run(() -> {
                    if (OUTER.get() != id) wrong[0]++;
                    disturb(turn, 6);
                    if (INNER.get() != turn || OUTER.get() != id) wrong[0]++;
                });
                if (INNER.isBound()) wrong[0]++;
            }
        });
        return wrong[0] + (OUTER.isBound() ? 1 : 0);
    }

    static boolean isBoundAfterOverflow() {
        try {
            rebindForever(0);
        } catch (StackOverflowError e) {
            return INNER.isBound();
        }
        throw new AssertionError();
    }

    public static void main(String[] args) throws Exception {
        System.out.println(wrongReadings(-1));
        System.out.println(Virtual.callMany(4, id -> () -> wrongReadings(id)));
        System.out.println(isBoundAfterOverflow() + " " + Virtual.call(ScopedValueRecovery::isBoundAfterOverflow));
    }
}
