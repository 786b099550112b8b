/*
 * @test
 * @summary A constant that is stored in a field decides a later branch on that field.
 */
public class ConstantsThroughFields {
    static class Cell { int value; }

    static int sign(Cell cell) { return cell.value >= 0 ? 1 : -1; }

    // @jit nodes If,Guard,Select,Less = 1 unless -XX:DisablePass=eliminate-loads
    static int storeThenTest(Cell cell) {
        cell.value = 1;
        return sign(cell);
    }

    // The second store may be to the same cell, so the test stays.
    // @jit nodes LoadField = 1
    static int storeToEither(Cell cell, Cell other) {
        cell.value = 1;
        other.value = -1;
        return sign(cell);
    }

    public static void main(String[] args) {
        Cell cell = new Cell();
        Cell other = new Cell();
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum = sum * 3 + storeThenTest(cell) + storeToEither(cell, i % 2 == 0 ? cell : other);
        }
        System.out.println(sum);
    }
}
