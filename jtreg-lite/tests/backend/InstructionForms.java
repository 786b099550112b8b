/*
 * @test
 * @summary The back end folds loads, tests and additions into single instructions, and leaf methods have no frame
 */
public class InstructionForms {
    int count;

    // @jit lir "Modify" = 1
    // @jit lir "Store" = 0
    static void increment(InstructionForms counter, int step) {
        counter.count += step;
    }

    // @jit lir "Lea" = 1
    // @jit lir "Shl" = 0
    static long scaledSum(long base, long index) {
        return base + (index << 3);
    }

    // @jit lir "TestBits" = 1
    // @jit lir "And" = 0
    static boolean hasFlag(int flags) {
        return (flags & 0x40) != 0;
    }

    // @jit assembly "movzx" = 1
    // @jit assembly "movsx" = 0
    static int unsignedAt(byte[] bytes, int index) {
        return bytes[index] & 0xff;
    }

    // @jit assembly "leave" = 0
    static int sumOfEnds(int[] values) {
        return values[0] + values[values.length - 1];
    }

    // @jit assembly "idiv" = 1
    static int quotientAndRemainder(int x, int y) {
        return x / y * 1000 + x % y;
    }

    public static void main(String[] args) {
        InstructionForms counter = new InstructionForms();
        byte[] bytes = {0, -1, 127, -128};
        int[] values = {3, 4, 5};
        long sum = 0;
        for (int i = 0; i < 30_000; i++) {
            increment(counter, i);
            sum += scaledSum(sum, i) + (hasFlag(i) ? 1 : 0) + unsignedAt(bytes, i & 3) + sumOfEnds(values);
            sum += quotientAndRemainder(i - 15_000, i % 19 - 9 | 1);
        }
        System.out.println(sum + " " + counter.count + " " + quotientAndRemainder(Integer.MIN_VALUE, -1));
        try {
            sumOfEnds(new int[0]);
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println(e.getMessage() + " in " + e.getStackTrace()[0].getMethodName());
        }
    }
}
