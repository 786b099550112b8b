import java.util.Optional;
import java.util.function.IntUnaryOperator;

/** Records, Optionals and lambdas that C2 inlines, for profile_test.py. */
public class Inlined {
    record Pair(int left, int right) {}

    record Mark(char letter, boolean isSet) {}

    interface Shape {
        int corners();
    }

    record A(int corners) implements Shape {}

    record B(int corners) implements Shape {}

    record C(int corners) implements Shape {}

    record D(int corners) implements Shape {}

    static final Shape[] SHAPES = {new A(1), new B(2), new C(3), new D(4), () -> 5, () -> 6, () -> 7, () -> 8};
    static Object kept;

    static Pair pair(int value) {
        return new Pair(value, value + 1);
    }

    static int twice(int value) {
        kept = pair(value); // escapes
        return pair(-value).right(); // stays
    }

    static int lookUp(String name, char letter, boolean isSet) {
        Mark mark = new Mark(letter, isSet);
        int length = Optional.ofNullable(name).map(String::length).orElse(0); // traps in the library
        return mark.isSet() && isSet ? length + mark.letter() + letter : 0;
    }

    static int corners(int i) {
        return SHAPES[i % SHAPES.length].corners();
    }

    static int apply(IntUnaryOperator operator, int value) {
        return operator.applyAsInt(value);
    }

    static Pair far(int value) {
        return new Pair(value, value); // is returned
    }

    static int near(int value) {
        return far(value).left(); // does not inline
    }

    static int once(int value) {
        return new Pair(value, 1).left();
    }

    public static void main(String[] args) {
        int sum = 0;
        for (int i = 0; i < 30_000; i++) sum += twice(i) + lookUp("name", 'x', true) + corners(i) + apply(v -> v + 1, i);
        sum += lookUp(null, 'q', true);
        for (int i = 0; i < 10_000_000; i++) sum += near(i) + (i % 64 == 0 ? once(i) : 0);
        System.out.println(sum);
    }
}
