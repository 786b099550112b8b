import java.util.Optional;
import java.util.function.IntUnaryOperator;

/** One method for each thing that page_test.py looks at. */
public class Tour {
    record Pair(int left, int right) {}

    static Object kept;

    static int size(int number) {
        return number & 7;
    }

    static int size(long[] numbers, String unit) {
        return numbers.length + unit.length();
    }

    static int refused(int number) {
        return number / 3;
    }

    static int mixed(int number) {
        return size(number) + refused(number);
    }

    static int twice(int number) {
        Pair pair = new Pair(number, 2);
        if (number < 0) kept = pair; // the first bet
        return pair.right();
    }

    static int length(String text) {
        return Optional.ofNullable(text).orElse("none").length(); // a trap in the library
    }

    static int apply(IntUnaryOperator operator, int number) {
        return operator.applyAsInt(number); // calls a lambda
    }

    static int branchy(int number) {
        int sum = 0;
        for (int i = 0; i < (number & 3); i++) {
            if ((number & 4) != 0) sum += refused(i);
            if ((number & 8) != 0) sum ^= refused(sum);
            if ((number & 16) != 0) sum -= refused(number);
            if ((number & 32) != 0) sum *= refused(sum + i);
        }
        Pair pair = new Pair(sum, number);
        if ((number & 64) != 0) kept = pair;
        return pair.left();
    }

    static Pair pair(int number) {
        return new Pair(number, number); // made twice
    }

    static int copies(int number) {
        kept = pair(number); // the copy that escapes
        return pair(number).left(); // the copy that stays
    }

    static int once() {
        return size(new long[2], "m");
    }

    public static void main(String[] args) {
        IntUnaryOperator operator = number -> number < 0 ? 0 : number + 1;
        int sum = once();
        for (int i = 0; i < 12_000; i++) {
            sum += mixed(i) + twice(i) + length("text") + apply(operator, i) + branchy(i) + copies(i);
        }
        sum += length(null) + apply(operator, -1);
        for (int i = 0; i < 30_000; i++) sum += twice(i % 100 - 1);
        System.out.println(sum);
    }
}
