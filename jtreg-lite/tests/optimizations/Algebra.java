/*
 * @test
 * @summary Common subexpressions are computed once, integer algebra folds, division by a constant multiplies, and floating point keeps its order.
 */
public class Algebra {
    static int sink;

    // @jit nodes Mul = 1 unless -XX:DisablePass=value-numbering
    static int local(int x, int y) { return (x * y) ^ (y * x >>> 3); }

    // @jit nodes Mul = 1 unless -XX:DisablePass=value-numbering
    static int global(int x, int y) {
        sink = x * y;
        if ((x & 1) == 0) {
            sink++;
            return x * y;
        }
        return y;
    }

    // @jit not nodes Add,Sub,Mul,Shl unless -XX:DisablePass=algebra
    static int identities(int x, int y) { return ((x + 3 + y - 3 - y) * 1) << 32; }

    // @jit not nodes Div,Rem unless -XX:DisablePass=reduce-strength
    static long divide(int x, long y) { return x / 7 + x % 10 + y / -1000 + y % 8; }

    // @jit nodes Add = 2
    static double sumInOrder(double x) { return x + 1e16 + -1e16; }

    // @jit nodes Mul = 1
    // @jit nodes Div = 1
    static double keepsZeroAndRounding(double x) { return x * 0.0 - x / 10; }

    public static void main(String[] args) {
        long sum = 0;
        double real = 0;
        for (int i = 0; i < 20_000; i++) {
            int x = i * 0x9E3779B9;
            sum = sum * 31 + local(x, i) + global(x, i) + identities(x, i) + divide(x, (long) x * x * i);
            real += sumInOrder(i * 0.5) + keepsZeroAndRounding(i);
        }
        System.out.println(sum + " " + real);
        System.out.println(divide(Integer.MIN_VALUE, Long.MIN_VALUE) + " " + divide(Integer.MAX_VALUE, Long.MAX_VALUE));
        System.out.println(sumInOrder(1) + " " + keepsZeroAndRounding(Double.POSITIVE_INFINITY));
    }
}
