/*
 * @test
 * @summary A load takes the value that was stored or loaded before, unless something may have changed it.
 * @run main/othervm Loads
 */
public class Loads {
    static final class Cell {
        int a;
        byte small;
        volatile int fence;
    }

    static int shared;
    static Cell current;

    // @jit nodes LoadField = 0 unless -XX:DisablePass=eliminate-loads
    static int forwarded(Cell cell, int x) {
        cell.a = x;
        return cell.a;
    }

    // @jit nodes LoadField,LoadElement = 0 unless -XX:DisablePass=eliminate-loads
    static int truncated(Cell cell, char[] letters, int x) {
        cell.small = (byte) x;
        letters[0] = (char) -x;
        return cell.small + letters[0];
    }

    // @jit nodes LoadField = 2 unless -XX:DisablePass=eliminate-loads
    static int repeated(Cell cell) {
        return cell.a * shared + (cell.a ^ shared);
    }

    // @jit nodes LoadField = 0 unless -XX:DisablePass=eliminate-loads
    static int throughMerge(Cell cell, int x) {
        if ((x & 1) == 0) cell.a = x;
        else cell.a = -3 * x;
        return cell.a;
    }

    // @jit dontinline
    static void increment() {
        current.a++;
    }

    // @jit nodes LoadField = 2
    static int acrossCall(Cell cell, int x) {
        cell.a = x;
        increment();
        int first = cell.a;
        increment();
        return first + cell.a;
    }

    // @jit nodes LoadField = 2
    static int acrossLock(Cell cell, int x) {
        cell.a = x;
        int first;
        synchronized (Loads.class) {
            first = cell.a;
        }
        return first + cell.a;
    }

    // @jit nodes LoadField = 4
    static int acrossVolatile(Cell cell, int x) {
        cell.a = x;
        return cell.fence + cell.a + cell.fence + cell.a;
    }

    // @jit nodes LoadField = 2
    static int acrossAlias(Cell cell, Cell other, int x) {
        cell.a = x;
        other.a = 7;
        int first = cell.a;
        other.a = 9;
        return first + cell.a;
    }

    // @jit nodes LoadElement = 1
    static int acrossElementAlias(int[] values, int i, int j) {
        values[i] = 1;
        values[i + 1] = 2;
        values[j] = values[i] + 2;
        return values[i];
    }

    public static void main(String[] args) {
        Cell cell = current = new Cell();
        Cell other = new Cell();
        char[] letters = new char[1];
        int[] values = new int[5];
        long total = 0;
        for (int i = 0; i < 20_000; i++) {
            shared = i;
            total += forwarded(cell, i) + truncated(cell, letters, i) + repeated(cell) + throughMerge(cell, i);
            total += acrossCall(cell, i) + acrossLock(cell, i) + acrossVolatile(cell, i);
            total += acrossAlias(cell, i % 3 == 0 ? cell : other, i) + acrossElementAlias(values, i & 3, i % 5);
        }
        System.out.println(total);
    }
}
