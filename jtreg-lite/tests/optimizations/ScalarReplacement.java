/*
 * @test
 * @summary Objects that stay in their method are replaced by their fields.
 * @run main/othervm ScalarReplacement
 */
public class ScalarReplacement {
    record Point(int x, int y) {}

    record Segment(Point from, Point to) {}

    static int result;

    // @jit allocations = 0 unless -XX:-DoEscapeAnalysis
    // @jit escape Point Eliminated unless -XX:-EliminateAllocations
    // @jit nodes Add,StoreField,LoadField,Call = 2
    static void object(int x) {
        result = new Point(x + 2, 42).x();
    }

    // @jit escape * Eliminated = 3
    static int nested(int x) {
        Segment segment = new Segment(new Point(x, 1), new Point(2, x));
        return segment.to().y() * segment.from().x();
    }

    // @jit allocations = 0 unless -XX:DisablePass=escape
    static long boxes(int x) {
        Long total = 1000L;
        for (int i = 0; i < (x & 7); i++) total += x;
        return total;
    }

    // @jit escape int[] Eliminated unless -XX:EliminateAllocationArraySizeLimit=63
    static int longestArray(int x) {
        int[] values = new int[64];
        values[63] = x;
        return values[63] + values[5];
    }

    // @jit not escape int[] Eliminated
    static int tooLongArray(int x) {
        int[] values = new int[65];
        values[64] = x;
        return values[64] + values[x & 1];
    }

    public static void main(String[] args) {
        long total = 0;
        for (int i = 0; i < 20_000; i++) {
            object(i);
            total += result + nested(i) + boxes(i) + longestArray(i) + tooLongArray(i);
        }
        System.out.println(total);
    }
}
