/*
 * @test
 * @summary Handlers that C1 left out run right the first time, and again once they are compiled, with their locks.
 * @run main/othervm -Xbatch -XX:TieredStopAtLevel=1 LateHandlers
 * @run main/othervm -Xbatch -XX:TieredStopAtLevel=3 LateHandlers
 */
public class LateHandlers {
    static class NotLoadedYet extends RuntimeException {}

    static final Object LOCK = new Object();
    static int cleanups;

    static int thrower(int kind) {
        if (kind == 1) throw new IllegalStateException();
        return 10 / (kind - 2);
    }

    // @jit dontinline
    static int called(int kind) throws Exception {
        if (kind == 3) throw new Exception();
        if (kind == 4) throw (RuntimeException) Class.forName("LateHandlers$NotLoadedYet").getDeclaredConstructor().newInstance();
        return kind;
    }

    static int withOwnHandler(int[] array, int kind) {
        try {
            return array[kind == 5 ? -1 : 0];
        } catch (ArrayIndexOutOfBoundsException e) {
            return -5;
        }
    }

    static synchronized int locked(int kind) {
        return kind == 6 ? ((int[]) null).length : 6;
    }

    static synchronized long test(int kind, int[] array) throws Exception {
        long progress = 1;
        double kept = kind + 0.5;
        try {
            synchronized (LOCK) {
                progress = progress * 31 + thrower(kind);
                progress = progress * 31 + called(kind);
            }
            progress = progress * 31 + withOwnHandler(array, kind) + locked(kind);
            progress = progress * 31 + array[kind == 7 ? 9 : 0];
        } catch (ArithmeticException | IllegalStateException e) {
            progress = -progress;
        } catch (NotLoadedYet e) {
            progress += 1000;
        } catch (NullPointerException e) {
            progress += (long) (kept * 2);
        } finally {
            cleanups++;
        }
        return progress;
    }

    public static void main(String[] args) {
        int[] array = {4};
        for (int kind = 1; kind <= 7; kind++) {
            long sum = 0;
            for (int i = 0; i < 3_000; i++) {
                try {
                    sum = sum * 31 + test(i > 500 && i % 7 == 0 ? kind : 0, array);
                } catch (Exception e) {
                    sum = sum * 31 + e.getClass().getName().hashCode();
                }
            }
            System.out.println(sum + " " + cleanups + " " + Thread.holdsLock(LOCK) + " " + Thread.holdsLock(LateHandlers.class));
        }
    }
}
