/*
 * @test
 * @summary A null check is the access itself, until the site has thrown.
 */
public class NullChecks {
    static class Cell { int value = 3; }

    // @jit not assembly "test " unless -XX:-ImplicitNullChecks
    // @jit assembly "null goes to"
    // @jit last not assembly "null goes to"
    // @jit last not traps null_check
    // @jit tier 4 = 2
    static int read(Cell cell) { return cell.value * 7 + 1; }

    public static void main(String[] args) {
        Cell cell = new Cell();
        long sum = 0;
        for (int i = 0; i < 60_000; i++) {
            try {
                sum += read(i > 20_000 && i % 64 == 0 ? null : cell);
            } catch (NullPointerException e) {
                sum += 1000;
            }
        }
        System.out.println(sum);
    }
}
