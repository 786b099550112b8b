/*
 * @test
 * @summary C1 reuses a load or a check only where it still holds: not after an aliasing store, a call, or on another path.
 * @run main/othervm -Xbatch -XX:TieredStopAtLevel=1 ValueNumbering
 * @run main/othervm -Xbatch -XX:TieredStopAtLevel=3 ValueNumbering
 */
import java.util.function.IntUnaryOperator;

public class ValueNumbering {
    static class Cell {
        int value;
        byte small;
        Object link;
        String name;
    }

    static int shared;

    // @jit dontinline
    static void change(Cell cell) {
        cell.value += 7;
        shared++;
    }

    static int aliasedFields(Cell a, Cell b, int n) {
        int before = a.value;
        b.value = n;
        a.small = (byte) n;
        return before * 31 + a.value + b.small;
    }

    static int storeOnOnePath(Cell a, Cell b, int n) {
        int before = a.value + shared;
        if (n % 3 == 0) b.value++;
        else if (n % 3 == 1) change(b);
        return before * 31 + a.value + shared;
    }

    static int storeLaterInLoop(int[] a, int[] b, int n) {
        int sum = a[1];
        for (int i = 0; i < 3; i++) {
            sum = sum * 31 + a[1];
            b[i] += n;
        }
        return sum;
    }

    static int checkOnOnePath(int[] array, Object object, int n) {
        int sum = 0;
        if (n % 2 == 0) sum += array[n % 5] + ((String) object).length();
        return sum + array[n % 5] + ((String) object).length();
    }

    static int handlerSeesStores(Cell cell, int[] array, int n) {
        int before = cell.value;
        try {
            cell.value = n;
            cell.value += array[n % 5];
            return cell.value;
        } catch (ArrayIndexOutOfBoundsException e) {
            return before + cell.value + array[0];
        }
    }

    static int typeFromTest(Object object, int n) {
        if (object instanceof String || n % 4 == 0) return ((String) object).length();
        return object instanceof Integer number ? number : -1;
    }

    static int covariantStore(Object[] array, Cell cell, int n) {
        cell.link = n % 2 == 0 ? "text" : (Object) n;
        array[0] = cell.link;
        return array[0].hashCode();
    }

    // That it fits the field on one path says nothing of the other.
    static int typeFromField(Cell cell, Object first, Object second, int n) {
        Object either = n % 2 == 0 ? first : second;
        if (n % 2 == 0) {
            cell.name = (String) either;
            n += cell.name.length();
        }
        return either instanceof String ? n : -n;
    }

    static void run(String name, IntUnaryOperator test) {
        long sum = 0;
        for (int n = 0; n < 2_000; n++) {
            try {
                sum = sum * 31 + test.applyAsInt(n);
            } catch (RuntimeException e) {
                sum = sum * 31 + e.getClass().getName().hashCode() + e.getStackTrace()[0].getLineNumber();
            }
        }
        System.out.println(name + " " + sum);
    }

    public static void main(String[] args) {
        Cell[] cells = {new Cell(), new Cell()};
        int[][] arrays = {{1, 2, 3}, {4, 5, 6, 7}, null};
        Object[] objects = {"one", 2, null, "three", "four", 5.0, "six"};
        run("aliased fields", n -> aliasedFields(cells[0], cells[n % 2], n));
        run("store on one path", n -> storeOnOnePath(cells[0], cells[n % 2], n));
        run("store later in a loop", n -> storeLaterInLoop(arrays[0], arrays[n % 2], n));
        run("check on one path", n -> checkOnOnePath(arrays[n % 3], objects[n % 7], n));
        run("handler sees stores", n -> handlerSeesStores(cells[0], arrays[n % 2], n));
        run("type from a test", n -> typeFromTest(objects[n % 7], n));
        run("type from a field", n -> typeFromField(cells[0], "text", cells[1], n));
        run("covariant store", n -> covariantStore(n % 3 == 0 ? new String[1] : new Object[1], cells[0], n));
    }
}
