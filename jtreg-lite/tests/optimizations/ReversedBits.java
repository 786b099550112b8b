/*
 * @test
 * @summary With GFNI, reversing the bits of an int or a long is one operation.
 * @requires vm.cpu.features ~= ".*gfni.*" & vm.opt.UseAVX == null
 * @run main/othervm -Xbatch ReversedBits
 */
public class ReversedBits {
    // @jit nodes ReverseBits = 2 unless -XX:DisablePass=intrinsics
    static long reversed(long bits) { return Integer.reverse((int) bits) * 3L + Long.reverse(bits); }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 50_000; i++) sum = sum * 31 + reversed(i % 3 == 0 ? 1L << i : i * 0x9e37_79b9_7f4a_7c15L);
        System.out.println(sum);
    }
}
