/*
 * @test
 * @summary A trial tells what a callee costs and gains, and calls under a handler wait and are inlined like others.
 * @key stress
 * @run main/othervm -XX:FreqInlineSize=70 InliningByWorth
 */
import java.util.function.IntUnaryOperator;

public class InliningByWorth {
    static int a, b, c, d;

    static int mostlyUnreached(int x) {
        if (x >= 0) return x * 3;
        a = a * 31 + b * 37 + c * 41 + d * 43 + x; b = a * 31 + b * 37 + c * 41 + d * 43 + x; c = a * 31 + b * 37 + c * 41 + d * 43 + x;
        return a * 31 + b * 37 + c * 41 + d * 43 + x;
    }

    static int allReached(int x) {
        a = a * 31 + b * 37 + c * 41 + d * 43 + x; b = a * 31 + b * 37 + c * 41 + d * 43 + x; c = a * 31 + b * 37 + c * 41 + d * 43 + x;
        return a * 31 + b * 37 + c * 41 + d * 43 + x;
    }

    static int byMode(int mode, int x) { return switch (mode) {
        case 0 -> x + 1;
        case 1 -> a * 31 + b * 37 + c * 41 + d * 43 + x * 47 + a * b + c * d;
        case 2 -> a * 53 + b * 59 + c * 61 + d * 67 + x * 71 + a * c + b * d;
        default -> a * 73 + b * 79 + c * 83 + d * 89 + x * 97 + a * d + b * c;
    }; }

    static final class Box {
        int value;
        Box other;
    }

    static Box published;

    static int fills(Box box, int x) {
        a = a * 31 + b * 37 + c * 41 + d * 43 + x; b = a * 31 + b * 37 + c * 41 + d * 43 + x; c = a * 31 + b * 37 + c * 41 + d * 43 + x;
        return box.value = c;
    }

    static int publishes(Box box, int x) {
        a = a * 31 + b * 37 + c * 41 + d * 43 + x; b = a * 31 + b * 37 + c * 41 + d * 43 + x; c = a * 31 + b * 37 + c * 41 + d * 43 + x;
        published = box;
        return c;
    }

    // Each callee is over the limit that the test sets.
    // @jit inlined InliningByWorth::mostlyUnreached
    // @jit called InliningByWorth::allReached "hot method too big"
    // @jit dontinline
    static int countsWhatIsReached(int x) { return mostlyUnreached(x) + allReached(x); }

    // @jit inlined InliningByWorth::byMode = 1
    // @jit called InliningByWorth::byMode "hot method too big" = 1
    // @jit dontinline
    static int foldsConstants(int x) { return byMode(0, x) + byMode(x & 3, x); }

    // @jit inlined InliningByWorth::fills
    // @jit called InliningByWorth::publishes "hot method too big"
    // @jit dontinline
    static int gainsByRemovableObjects(int x) { return fills(new Box(), x) + publishes(new Box(), x); }

    static final class Refusal extends RuntimeException {
        final int code;

        Refusal(int code) {
            super(null, null, false, false);
            this.code = code;
        }
    }

    // @jit dontinline
    static void refuseSome(int x) {
        if (x % 7 == 0) throw new IllegalStateException();
    }

    static synchronized int checked(int x) {
        if (x % 3 == 0) throw new Refusal(x);
        if (x % 5 == 0) throw new Refusal(-x);
        refuseSome(x);
        return x * 0x7feb352d ^ x >>> 15;
    }

    // @jit inlined InliningByWorth::checked
    // @jit nodes Call = 1 after parse
    // @jit not deoptimized
    // @jit dontinline
    static int underHandler(int x) {
        Box seen = new Box();
        seen.value = x;
        try {
            return checked(x);
        } catch (Refusal refusal) {
            return refusal.code + seen.value;
        } catch (IllegalStateException e) {
            return -1;
        }
    }

    static int alwaysThrows(int x) {
        x = x * 0x7feb352d ^ x >>> 15;
        x = x * 0x846ca68b ^ x >>> 16;
        x = x * 0x2c1b3c6d ^ x >>> 13;
        throw new Refusal(x);
    }

    static int throwsIfNegative(int x, boolean checks) {
        if (checks && x < 0) throw new Refusal(x);
        x = x * 0x7feb352d ^ x >>> 15;
        return x * 0x846ca68b ^ x >>> 16;
    }

    // @jit inlined InliningByWorth::alwaysThrows
    // @jit dontinline
    static int neverReturns(int x) {
        try {
            return alwaysThrows(x) + 1;
        } catch (Refusal refusal) {
            return refusal.code;
        }
    }

    static int guarded(int x, boolean checks) {
        try {
            return throwsIfNegative(x, checks);
        } catch (Refusal refusal) {
            return refusal.code;
        }
    }

    // @jit not nodes Call,CaughtException unless -XX:-Inline
    // @jit dontinline
    static int neverThrows(int x) { return guarded(x, false); }

    record Holder(IntUnaryOperator operator) {
        int apply(int x) {
            try {
                return operator.applyAsInt(x);
            } catch (ArithmeticException e) {
                return 0;
            }
        }
    }

    // The target is known only after escape analysis.
    // @jit not nodes Call unless -XX:-Inline
    // @jit dontinline
    static int learnsTargetLate(int x) { return new Holder(y -> y + x).apply(x); }

    public static void main(String[] args) {
        Holder[] holders = {new Holder(y -> 10 / (y & 7)), new Holder(y -> y * 2), new Holder(y -> -y), new Holder(y -> y >> 1),
                new Holder(y -> y + 5), new Holder(y -> y - 9)};
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += countsWhatIsReached(i) + foldsConstants(i) + gainsByRemovableObjects(i);
            sum += underHandler(i) + neverReturns(i) + guarded(i % 9 - 1, true) + neverThrows(i);
            sum += holders[i % holders.length].apply(i) + learnsTargetLate(i);
        }
        System.out.println(sum + countsWhatIsReached(-1));
    }
}
