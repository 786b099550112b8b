/*
 * @test
 * @summary What never ran is a trap until it does run, and no kind of trap recompiles a method without end.
 */
public class UncommonTraps {
    // @jit not nodes Mul unless -XX:DisablePass=prune-branches
    // @jit deoptimized unstable_if = 1
    // @jit last nodes Mul = 1
    // @jit tier 4 = 2
    static int branch(int x, boolean rare) { return rare ? x * x : x + 1; }

    // @jit traps unreached unless -XX:DisablePass=prune-branches
    // @jit tier 4 = 2
    static int cases(int key) {
        switch (key) {
            case 0: return 10;
            case 1: return 21;
            case 2: return 33;
            default: return 47;
        }
    }

    // @jit tier 4 <= 6
    static int faults(int[] array, int index, int divisor, Object text, Object[] box) {
        try {
            box[0] = text;
            return array[index] / divisor + ((String) text).length();
        } catch (RuntimeException e) {
            return e.getClass().getName().length();
        }
    }

    static void check(int x) {
        if (x < 0) throw new IllegalArgumentException();
    }

    // @jit tier 4 <= 3
    static int catches(int x) {
        try {
            synchronized (UncommonTraps.class) {
                check(x);
            }
            return x;
        } catch (IllegalArgumentException e) {
            return 0;
        }
    }

    // @jit tier 4 <= 3
    static int intrinsic(Object[] from, Object[] to) {
        System.arraycopy(from, 0, to, 0, 1);
        return to.length;
    }

    static class Broken {
        static int value = Integer.parseInt("no number");
    }

    // @jit tier 4 <= 4
    static int neverInitialized(boolean rare) {
        try {
            return rare ? Broken.value : 1;
        } catch (LinkageError e) {
            return 2;
        }
    }

    // @jit tier 4 <= 10
    static int tooLong(int length) {
        try {
            return new long[length].clone().length + new int[1][length < 0 ? 0 : 1 - length].length;
        } catch (OutOfMemoryError | NegativeArraySizeException e) {
            return -1;
        }
    }

    public static void main(String[] args) {
        int[] array = {8, 9};
        Object[] objects = {"text"};
        String[] strings = new String[1];
        long sum = 0;
        for (int i = 0; i < 150_000; i++) {
            boolean rare = i > 20_000 && i % 16 == 0;
            int fault = rare ? i / 16 % 5 : -1;
            sum += branch(i, rare) + cases(rare ? i / 16 % 4 : i & 1) + catches(rare ? -1 : i);
            sum += faults(fault == 0 ? null : array, fault == 1 ? 2 : 1, fault == 2 ? 0 : 2, fault >= 3 ? array : "", fault == 4 ? strings : new Object[1]);
            sum += intrinsic(objects, rare ? strings : objects) + neverInitialized(rare) + tooLong(rare ? i % 32 == 0 ? 2 : Integer.MAX_VALUE : 1);
        }
        System.out.println(sum);
    }
}
