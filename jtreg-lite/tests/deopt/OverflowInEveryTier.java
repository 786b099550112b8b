/*
 * @test
 * @summary StackOverflowError and OutOfMemoryError are caught by compiled handlers, with locals intact and locks released.
 * @run main/othervm -Xbatch -Xmx24m -Xss400k OverflowInEveryTier
 * @run main/othervm -Xbatch -Xmx24m -Xss400k -XX:TieredStopAtLevel=1 OverflowInEveryTier
 * @run main/othervm -Xbatch -Xmx24m -Xss400k -XX:TieredStopAtLevel=3 OverflowInEveryTier
 */
public class OverflowInEveryTier {
    static final Object LOCK = new Object();
    static int entered, left;

    static synchronized double recurse(int depth, double a, long b, Object c, int d, int e, int f, int g, int h) {
        entered++;
        try {
            synchronized (c) {
                return depth == 0 ? a + b : recurse(depth - 1, a, b, c, e, f, g, h, d) + d;
            }
        } finally {
            left++;
        }
    }

    static Object[] fill(int count) {
        Object[] chain = null;
        synchronized (LOCK) {
            for (int i = 0; i != count; i++) chain = new Object[] {chain, new long[count < 0 ? 4000 : 1]};
        }
        return chain;
    }

    static String attempt(int kind, long kept) {
        double alsoKept = kept / 2.0;
        try {
            recurse(kind == 1 ? -1 : 2, 1.5, kept, LOCK, 1, 2, 3, 4, 5);
            return fill(kind == 2 ? -1 : 2) == null ? "empty" : null;
        } catch (StackOverflowError | OutOfMemoryError e) {
            return e.getClass().getSimpleName() + " " + kept + " " + alsoKept;
        }
    }

    public static void main(String[] args) {
        for (int round = 0; round < 4; round++) {
            for (int kind = 1; kind <= 2; kind++) {
                for (int i = 0; i < 8_000; i++) attempt(0, i);
                System.out.println(attempt(kind, round) + " " + (entered - left) + " " + Thread.holdsLock(LOCK) + " "
                        + Thread.holdsLock(OverflowInEveryTier.class));
            }
        }
    }
}
