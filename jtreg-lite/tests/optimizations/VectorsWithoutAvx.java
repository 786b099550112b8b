/*
 * @test
 * @summary Without AVX, maps and reductions still use vectors: those of SSE2.
 * @run main/othervm -XX:UseAVX=0 VectorsWithoutAvx
 */
public class VectorsWithoutAvx {
    // @jit nodes StoreVector unless -XX:-UseSuperWord
    // @jit assembly ": paddd"
    // @jit not assembly "vpaddd"
    static void map(int[] a, int[] b) {
        for (int i = 0; i < a.length; i++) a[i] += b[i];
    }

    // @jit nodes Reduce unless -XX:-UseSuperWord
    // @jit not assembly "ymm"
    static int sum(int[] a) {
        int sum = 0;
        for (int value : a) sum += value;
        return sum;
    }

    public static void main(String[] args) {
        int[] a = new int[67];
        int[] b = new int[67];
        long total = 0;
        for (int i = 0; i < 20_000; i++) {
            b[i % b.length] = i;
            map(a, b);
            total += sum(a);
        }
        System.out.println(total);
    }
}
