/*
 * @test
 * @summary Checks that earlier tests imply are gone, merges do not hide a test's outcome, and an unpredictable choice is a conditional move.
 */
public class Branches {
    static int sink;

    // @jit not traps range_check unless -XX:DisablePass=eliminate-checks
    static int tested(int[] array, int i) { return i >= 0 && i < array.length ? array[i] : 0; }

    // @jit traps range_check = 1 unless -XX:DisablePass=eliminate-checks
    static int previous(int[] array, int i) { return i > 0 ? array[i] - array[i - 1] : 0; }

    // i + 1 may wrap round, so the test proves nothing about i.
    // @jit traps range_check
    static int wrapping(int[] array, int i) { return i >= 0 && i + 1 < array.length ? array[i] : 0; }

    // The test of the length leaves the loop. The load must not follow it, since it needs the test of the sign too.
    // @jit tier 4
    static int underTwoTests(int[] array, int index, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            if ((i & 7) != 0 && index >= 0) {
                if (index >= array.length) return -1;
                sum += array[index];
            }
        }
        return sum;
    }

    static boolean isDigit(int c) { return c >= '0' && c <= '9'; }

    // @jit nodes If = 2 after thread-jumps unless -XX:DisablePass=thread-jumps
    static void threaded(int c) {
        if (isDigit(c)) sink++;
    }

    // @jit not nodes If unless -XX:DisablePass=selects
    static int unpredictable(int x, int count) { return x < 0 ? count + 1 : count; }

    // @jit nodes If = 1
    static int predictable(int x, int count) { return x % 100 == 0 ? count + 1 : count; }

    public static void main(String[] args) {
        int[] array = {1, 4, 9, 16};
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += tested(array, i % 6 - 1) + previous(array, i & 3) + wrapping(array, i % 6 - 1);
            sum += underTwoTests(array, i % 5 - 1, 20);
            threaded(i & 127);
            sum += unpredictable(i * 0x9E3779B9, i) + predictable(i, 1);
        }
        System.out.println(sum + " " + sink + " " + underTwoTests(array, Integer.MIN_VALUE, 20));
        try {
            System.out.println(wrapping(array, Integer.MAX_VALUE));
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println(e);
        }
    }
}
