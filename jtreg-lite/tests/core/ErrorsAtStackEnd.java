/*
 * @test
 * @summary The errors that the VM first makes at the stack's end stay usable, and a lock taken there is whole or not taken.
 * @key no-compare
 * @run main/othervm ErrorsAtStackEnd
 */
import java.util.concurrent.locks.ReentrantLock;

public class ErrorsAtStackEnd {
    static int zero;

    static class FailsDeep { static int value = 1 / zero; }

    static class FailsLater { static int value = 1 / zero; }

    static int attempts;

    static void initializeOnTheWayBack() {
        try {
            initializeOnTheWayBack();
        } catch (StackOverflowError e) {
            // The end.
        }
        if (attempts++ > 300) return;
        try {
            zero += FailsDeep.value;
        } catch (LinkageError e) {
            // As it should.
        }
    }

    static void lockOnTheWayDown(ReentrantLock[] locks, int depth) {
        locks[depth].lock();
        lockOnTheWayDown(locks, depth + 1);
    }

    // Each round starts one small frame deeper, so that the end comes at another place within `lock`.
    static void lockFrom(int padding, ReentrantLock[] locks) {
        if (padding > 0) lockFrom(padding - 1, locks);
        else lockOnTheWayDown(locks, 0);
    }

    static void checkLocks() {
        for (int padding = 0; padding < 12; padding++) {
            ReentrantLock[] locks = new ReentrantLock[20_000];
            for (int i = 0; i < locks.length; i++) locks[i] = new ReentrantLock();
            try {
                lockFrom(padding, locks);
            } catch (StackOverflowError e) {
                for (ReentrantLock lock : locks) {
                    if (lock.isLocked() != lock.isHeldByCurrentThread()) throw new AssertionError("a lock has no owner");
                }
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Thread small = new Thread(null, () -> {
            initializeOnTheWayBack();
            checkLocks();
        }, "small", 160 << 10);
        small.setUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            System.exit(1);
        });
        small.start();
        small.join();
        try {
            zero += FailsLater.value;
            throw new AssertionError("no error");
        } catch (ExceptionInInitializerError e) {
            System.out.println(e.getCause());
        }
    }
}
