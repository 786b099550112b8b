/** A tree-walking interpreter for a tiny language: megamorphic interface and virtual calls. */
public class AstInterpreter {
    static final int FIBONACCI_ARGUMENT = 27;
    static final int COLLATZ_STARTS = 7_000;
    static final int GCD_PAIRS = 60_000;

    interface Expression {
        long evaluate(long[] frame);
    }

    record Constant(long value) implements Expression {
        public long evaluate(long[] frame) { return value; }
    }

    record Variable(int slot) implements Expression {
        public long evaluate(long[] frame) { return frame[slot]; }
    }

    enum Operator {
        ADD { long apply(long a, long b) { return a + b; } },
        SUBTRACT { long apply(long a, long b) { return a - b; } },
        MULTIPLY { long apply(long a, long b) { return a * b; } },
        REMAINDER { long apply(long a, long b) { return a % b; } },
        AND { long apply(long a, long b) { return a & b; } },
        SHIFT_RIGHT { long apply(long a, long b) { return a >> b; } },
        LESS { long apply(long a, long b) { return a < b ? 1 : 0; } };

        abstract long apply(long a, long b);

        Expression of(Expression left, Expression right) { return new Binary(this, left, right); }
        Expression of(Expression left, long right) { return of(left, new Constant(right)); }
    }

    record Binary(Operator operator, Expression left, Expression right) implements Expression {
        public long evaluate(long[] frame) { return operator.apply(left.evaluate(frame), right.evaluate(frame)); }
    }

    record Assign(Variable target, Expression value) implements Expression {
        public long evaluate(long[] frame) { return frame[target.slot()] = value.evaluate(frame); }
    }

    record If(Expression test, Expression then, Expression otherwise) implements Expression {
        public long evaluate(long[] frame) {
            return test.evaluate(frame) != 0 ? then.evaluate(frame) : otherwise.evaluate(frame);
        }
    }

    record While(Expression test, Expression body) implements Expression {
        public long evaluate(long[] frame) {
            while (test.evaluate(frame) != 0) {
                body.evaluate(frame);
            }
            return 0;
        }
    }

    record Block(Expression... steps) implements Expression {
        public long evaluate(long[] frame) {
            long last = 0;
            for (Expression step : steps) {
                last = step.evaluate(frame);
            }
            return last;
        }
    }

    record Call(Procedure callee, Expression... arguments) implements Expression {
        public long evaluate(long[] frame) {
            long[] calleeFrame = new long[callee.slots];
            for (int i = 0; i < arguments.length; i++) {
                calleeFrame[i] = arguments[i].evaluate(frame);
            }
            return callee.body.evaluate(calleeFrame);
        }
    }

    static final class Procedure {
        final int slots;
        Expression body;

        Procedure(int slots) {
            this.slots = slots;
        }
    }

    static Procedure fibonacci() {
        Procedure self = new Procedure(1);
        Variable n = new Variable(0);
        self.body = new If(Operator.LESS.of(n, 2), n, Operator.ADD.of(
                new Call(self, Operator.SUBTRACT.of(n, 1)),
                new Call(self, Operator.SUBTRACT.of(n, 2))));
        return self;
    }

    static Procedure collatzLength() {
        Procedure self = new Procedure(2);
        Variable n = new Variable(0);
        Variable steps = new Variable(1);
        Expression next = new If(Operator.AND.of(n, 1),
                Operator.ADD.of(Operator.MULTIPLY.of(n, 3), 1),
                Operator.SHIFT_RIGHT.of(n, 1));
        self.body = new Block(
                new While(Operator.LESS.of(new Constant(1), n),
                        new Block(new Assign(n, next), new Assign(steps, Operator.ADD.of(steps, 1)))),
                steps);
        return self;
    }

    static Procedure gcdWith(long constant) {
        Procedure gcd = new Procedure(2);
        Variable a = new Variable(0);
        Variable b = new Variable(1);
        gcd.body = new If(b, new Call(gcd, b, Operator.REMAINDER.of(a, b)), a);
        Procedure self = new Procedure(1);
        self.body = new Call(gcd, new Constant(constant), new Variable(0));
        return self;
    }

    /** The program that adds up term(limit), term(limit - 1), ..., term(1). */
    static Expression series(Procedure term, long limit) {
        Procedure self = new Procedure(2);
        Variable i = new Variable(0);
        Variable total = new Variable(1);
        self.body = new Block(
                new While(i, new Block(
                        new Assign(total, Operator.ADD.of(total, new Call(term, i))),
                        new Assign(i, Operator.SUBTRACT.of(i, 1)))),
                total);
        return new Call(self, new Constant(limit));
    }

    static long round() {
        Expression[] programs = {
            series(fibonacci(), FIBONACCI_ARGUMENT),
            series(collatzLength(), COLLATZ_STARTS),
            series(gcdWith(720_720), GCD_PAIRS),
        };
        long sum = 0;
        for (Expression program : programs) {
            sum = sum * 31 + program.evaluate(new long[0]);
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Rounds.run(args, AstInterpreter::round);
    }
}
