/*
 * @test
 * @summary Unused values and branches that cannot be taken are gone, and what can throw stays.
 */
public class DeadCode {
    // @jit not nodes Mul
    static int unusedProduct(int x, int y) {
        int unused = x * y;
        return x + y;
    }

    static int scaled(int x) { return x > 5 ? x + 1 : x * x; }

    // @jit not nodes Mul unless -XX:DisablePass=eliminate-checks
    static int impliedTest(int x) { return x > 10 ? scaled(x) : 0; }

    // @jit traps div0_check
    // @jit not nodes Div
    static int unusedQuotient(int x, int y) {
        int unused = x / y;
        return x;
    }

    // @jit traps range_check
    // @jit not nodes LoadElement
    static int unusedElement(int[] array, int index) {
        int unused = array[index];
        return index;
    }

    public static void main(String[] args) {
        int[] array = new int[4];
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += unusedProduct(i, 3) + scaled(i % 10) + impliedTest(i % 20) + unusedQuotient(i, 7) + unusedElement(array, i & 3);
        }
        System.out.println(sum);
        try {
            System.out.println(unusedQuotient(1, 0));
        } catch (ArithmeticException e) {
            System.out.println(e);
        }
        try {
            System.out.println(unusedElement(array, 4));
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println(e);
        }
    }
}
