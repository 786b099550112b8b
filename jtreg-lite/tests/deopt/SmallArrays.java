/*
 * @test
 * @summary Scalar-replaced arrays of every element type keep their class, length and elements.
 * @key stress
 * @run main/othervm -Xbatch -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,SmallArrays::test* SmallArrays
 */
import java.util.Arrays;

public class SmallArrays {
    static final class Cell { int v; Cell(int v) { this.v = v; } }

    // @jit rematerialized boolean[] >= 2 unless -XX:-DoEscapeAnalysis
    // @jit rematerialized byte[]
    // @jit rematerialized char[]
    // @jit rematerialized short[]
    static long testNarrow(int n, boolean rare) {
        boolean[] z = {n < 0, true, false};
        byte[] b = {(byte) n, (byte) (n >> 8), 0, -128, (byte) ~n};
        char[] c = {(char) n, '\uffff', (char) -n};
        short[] s = {(short) n, -1, (short) (n * 7)};
        if (rare) {
            System.out.println("boolean " + Arrays.toString(z) + " byte " + Arrays.toString(b) + " short " + Arrays.toString(s));
            System.out.println("char " + (int) c[0] + " " + (int) c[1] + " " + (int) c[2] + " length " + c.length);
        }
        return (z[1] ? b[0] : 1) + b[4] + c[2] + s[2];
    }

    // @jit rematerialized int[]
    // @jit rematerialized long[]
    // @jit rematerialized float[]
    // @jit rematerialized double[]
    static long testWide(long n, double d, boolean rare) {
        int[] i = new int[4];
        i[1] = (int) n; i[2] = (int) (n >> 32);
        long[] l = {n, -1L, 1L << 32};
        float[] f = {(float) n, -0.0f, 0};
        double[] e = {d, 0, n};
        if (rare) {
            System.out.println("int " + Arrays.toString(i) + " long " + Arrays.toString(l) + " float " + Arrays.toString(f));
            for (double x : e) System.out.println("double " + Long.toHexString(Double.doubleToRawLongBits(x)));
        }
        return i[1] + i[2] + l[0] + (long) f[0] + (long) e[2];
    }

    // @jit rematerialized Cell
    // @jit rematerialized Object[]
    // @jit rematerialized String[]
    // @jit rematerialized int[]
    static int testReferences(int n, String text, boolean rare) {
        Cell cell = new Cell(n);
        Object[] any = {cell, null, text, cell};
        CharSequence[] texts = new String[] {text, "k"};
        int[] none = new int[0];
        if (rare) {
            System.out.println("objects " + any.getClass().getName() + " same=" + (any[0] == any[3]) + " v=" + ((Cell) any[3]).v + " " + any[1] + " " + any[2]);
            System.out.println("texts " + texts.getClass().getName() + " empty " + none.getClass().getName() + none.length);
            try { texts[0] = new StringBuilder(); } catch (ArrayStoreException e) { System.out.println("store refused"); }
        }
        return cell.v + any.length + texts[1].length() + none.length;
    }

    // @jit rematerialized int[][]
    // @jit rematerialized int[] >= 2
    static int testMatrix(int n, boolean rare) {
        int[] row = {n, n + 1};
        int[][] m = {row, {n + 2, n + 3}, row};
        int[][] grid = new int[2][2];
        grid[1][0] = n;
        m[2][1] = -n;
        if (rare) System.out.println("matrix " + Arrays.deepToString(m) + " rows same=" + (m[0] == m[2]) + " grid " + Arrays.deepToString(grid) + " " + (grid[0] == grid[1]));
        return m[0][1] + m[1][0] + grid[1][0];
    }

    // @jit deoptimized
    static int testVariableIndex(int n, boolean rare) {
        int[] a = {1, 2, 3, 4};
        a[n & 3] = n;
        if (rare) System.out.println("variable index " + Arrays.toString(a));
        return a[(n + 1) & 3] + a[2];
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int n = 0; n < 30_000; n++) {
            sum += testNarrow(n - 15_000, false) + testWide(n, n, false) + testReferences(n, "w", false) + testMatrix(n, false) + testVariableIndex(n, false);
        }
        System.out.println("warm-up " + sum);
        System.out.println(testNarrow(0xFFFF8281, true));
        System.out.println(testWide(0x80000001_FFFFFFFEL, Double.longBitsToDouble(0xFFF8000000000ABCL), true));
        System.out.println(testReferences(12, "cold", true));
        System.out.println(testMatrix(5, true));
        System.out.println(testVariableIndex(42, true));
    }
}
