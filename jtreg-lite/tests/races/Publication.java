/*
 * @test
 * @summary An object that is published through a race shows its final fields, and all behind them, as its constructor left them.
 * @library lib
 */
import java.util.Arrays;
import java.util.function.IntSupplier;

public class Publication {
    static final int WRITES = 300_000;

    static final class Cell { int value; Object owner; }
    record Pair(long number, String text) {}

    static final class Holder {
        final Cell cell = new Cell();
        final int[] numbers = {1, 1, 1};

        Holder() {
            cell.value = 1;
            cell.owner = this;
        }

        boolean looksUnbuilt() { return cell == null || cell.value == 0 || cell.owner == null || numbers[2] == 0; }
    }

    static final class Filled {
        final int[] numbers;

        Filled(int length) {
            numbers = new int[length];
            for (int i = 0; i < length; i++) numbers[i] = i + 1;
        }
    }

    static Holder holder = new Holder();
    static final Holder[] SLOTS = {holder, holder, holder, holder};
    static Pair pair = new Pair(-1, "");
    static Filled filled = new Filled(40);
    static IntSupplier lambda = () -> 1;
    static Object box = 1000L, array = new long[3];
    static double work;

    /** Keeps the stores on its two sides apart in time, with no call or check. */
    static void dawdle(double x) { work = Math.sqrt(Math.sqrt(Math.sqrt(Math.sqrt(Math.sqrt(Math.sqrt(x)))))); }

    static void overwrite(Holder fresh, int i) {
        dawdle(i);
        fresh.cell.value = 2;
        fresh.cell.owner = "next";
        fresh.numbers[2] = 2;
    }

    public static void main(String[] args) {
        Race.watching("overwritten after a store to a field", WRITES, i -> overwrite(holder = new Holder(), i),
                () -> holder.looksUnbuilt());
        Race.watching("overwritten after a store to an element", WRITES, i -> overwrite(SLOTS[0] = new Holder(), i),
                () -> SLOTS[0].looksUnbuilt());
        Race.watching("overwritten after a copy", WRITES, i -> {
            Holder fresh = new Holder();
            System.arraycopy(new Holder[] {fresh, fresh, fresh, fresh}, 0, SLOTS, 0, 4);
            overwrite(fresh, i);
        }, () -> SLOTS[3].looksUnbuilt());
        Race.watching("allocated only where it escapes", WRITES, i -> {
            Holder fresh = new Holder();
            if (i % 8 == 0) holder = fresh;
            overwrite(fresh, i);
        }, () -> holder.looksUnbuilt());
        Race.watching("a record", WRITES, i -> pair = new Pair(-1, "text"), () -> {
            Pair seen = pair;
            return seen.number != -1 || seen.text == null;
        });
        Race.watching("filled by a loop", WRITES / 4, i -> filled = new Filled(40 + i % 8),
                () -> Arrays.stream(filled.numbers).anyMatch(number -> number == 0));
        Race.watching("captured by a lambda", WRITES, i -> lambda = () -> i + 1, () -> lambda.getAsInt() == 0);
        Race.watching("a box", WRITES, i -> box = 1000L + i, () -> (Long) box == 0);
        Race.watching("the class and length of an array", WRITES, i -> array = new long[3],
                () -> !(array instanceof long[] longs) || longs.length != 3);
    }
}
