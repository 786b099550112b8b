import java.util.Random;

/** Pattern switches over a sealed hierarchy, with nested record patterns and guards, and over boxes and strings. */
public class PatternDispatch {
    static final int PASSES = 3_000;

    sealed interface Expr {}
    record Constant(int value) implements Expr {}
    record Variable(int index) implements Expr {}
    record Add(Expr left, Expr right) implements Expr {}
    record Multiply(Expr left, Expr right) implements Expr {}
    record Negate(Expr operand) implements Expr {}
    record IfPositive(Expr test, Expr then, Expr otherwise) implements Expr {}

    static int evaluate(Expr expr, int[] variables) {
        return switch (expr) {
            case Constant(int value) -> value;
            case Variable(int index) -> variables[index];
            case Add(Variable(int index), Constant(int value)) -> variables[index] + value;
            case Add(Expr left, Expr right) -> evaluate(left, variables) + evaluate(right, variables);
            case Multiply(Constant(int value), Expr right) when value == 0 -> 0;
            case Multiply(Expr left, Expr right) -> evaluate(left, variables) * evaluate(right, variables);
            case Negate(Expr operand) -> -evaluate(operand, variables);
            case IfPositive(Expr test, Expr then, Expr otherwise) -> evaluate(evaluate(test, variables) > 0 ? then : otherwise, variables);
        };
    }

    static int size(Object value) {
        return switch (value) {
            case null -> 0;
            case Integer i when i < 128 -> 1;
            case Integer i -> 4;
            case Long l -> 8;
            case String s -> 2 + s.length();
            case int[] array -> 4 * array.length;
            case Expr expr -> 16;
            default -> 32;
        };
    }

    static Expr grow(Random random, int depth) {
        if (depth == 0) return random.nextBoolean() ? new Constant(random.nextInt(9)) : new Variable(random.nextInt(4));
        return switch (random.nextInt(7)) {
            case 0, 1, 2 -> new Add(grow(random, depth - 1), grow(random, depth - 1));
            case 3, 4 -> new Multiply(grow(random, depth - 1), grow(random, depth - 1));
            case 5 -> new Negate(grow(random, depth - 1));
            default -> new IfPositive(grow(random, depth / 2), grow(random, depth - 1), grow(random, depth - 1));
        };
    }

    static long round() {
        Random random = new Random(9);
        Expr[] trees = new Expr[24];
        for (int i = 0; i < trees.length; i++) {
            trees[i] = grow(random, 7);
        }
        Object[] kinds = {null, 5, 5_000, 7L, "text", new int[3], trees[0], 2.5};
        Object[] values = random.ints(2_000, 0, kinds.length).mapToObj(i -> kinds[i]).toArray();
        long sum = 0;
        for (int pass = 0; pass < PASSES; pass++) {
            int[] variables = {pass, -pass, pass % 7, 3};
            for (Expr tree : trees) {
                sum = sum * 31 + evaluate(tree, variables);
            }
            for (Object value : values) {
                sum += size(value);
            }
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Rounds.run(args, PatternDispatch::round);
    }
}
