/*
 * @test
 * @summary References in every part of an interpreter frame survive a collection, and other values are left alone.
 * @key stress
 * @run main/othervm -Xint -XX:+VerifyHeap MovingReferences
 */
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

public class MovingReferences {
    record Box(Object first, long second, Object third) {}

    static Object garbage;

    static String fresh(int number) {
        garbage = new byte[100];
        return new String("#" + number);
    }

    /** Dropping the garbage makes the objects above it slide. */
    static int collect() {
        garbage = null;
        System.gc();
        return 1;
    }

    /** Its initializer runs on the way into the call, while the arguments are on the caller's operand stack. */
    static class Late {
        static int one = collect();

        static String join(Object a, double b, Object c, long d, Object e, Object f, Object g, Object h, int i, Object j) {
            collect();
            return "" + a + b + c + d + e + f + g + h + i + j;
        }
    }

    static synchronized String underLocks(Object lock) {
        synchronized (lock) {
            synchronized (fresh(2)) {
                return fresh(3) + collect() + Thread.holdsLock(lock);
            }
        }
    }

    static String reusedSlots(boolean takesReference) {
        if (takesReference) {
            Object reference = fresh(4);
            collect();
            garbage = reference;
        } else {
            int looksLikeAReference = 0x0800_0100;
            collect();
            return Integer.toHexString(looksLikeAReference);
        }
        collect();
        long wide = 0x0800_0100_0800_0100L;
        return collect() + Long.toHexString(wide);
    }

    static String inHandler() {
        Object kept = fresh(5);
        try {
            Object lost = fresh(6);
            throw new IllegalStateException(lost.toString() + collect());
        } catch (IllegalStateException thrown) {
            return collect() + thrown.getMessage() + kept;
        } finally {
            collect();
        }
    }

    public static void main(String[] args) throws Throwable {
        System.out.println(new Box(fresh(7), collect(), new Box(fresh(8), Long.MIN_VALUE + collect(), fresh(9))));
        System.out.println(Late.join(fresh(1), 2.5, fresh(3), 4, fresh(5), fresh(6), fresh(7), fresh(8), 9, fresh(10)));
        MethodHandle join = MethodHandles.lookup().unreflect(Late.class.getDeclaredMethods()[0]);
        System.out.println(join.invoke(fresh(1), 2.5, fresh(3), 4L, fresh(5), fresh(6), fresh(7), fresh(8), 9, fresh(10)));
        System.out.println(underLocks(fresh(0)));
        System.out.println(reusedSlots(true) + " " + reusedSlots(false) + " " + inHandler());
        Object[][] grid = new Object[collect()][collect()];
        grid[0][collect() - 1] = fresh(collect());
        System.out.println(grid[0][0]);
    }
}
