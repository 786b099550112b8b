/*
 * @test
 * @summary An inner loop's limit, which is a merge of two values, is widened in a check that leaves the outer loop too.
 * @run main/othervm -Xbatch -XX:-UseOnStackReplacement MergedLimitOfInnerLoop
 */
public class MergedLimitOfInnerLoop {
    static int fillOften(int[] cells, int last, boolean isWhole) {
        int end = isWhole ? 40 : last;
        if (isWhole) cells = new int[41];
        for (int round = 0; round < 200; round++) {
            for (int i = 0; i <= end; i++) cells[i] = i;
        }
        return cells[end];
    }

    public static void main(String[] args) {
        int[] cells = new int[41];
        long total = 0;
        for (int i = 0; i < 6_000; i++) total += fillOften(cells, 20 + i % 7, i % 2 == 0);
        System.out.println(total);
    }
}
