/*
 * @test
 * @summary Calls are inlined by size and heat, by the class hierarchy, by type profile, and through lambdas, method handles and string concatenation.
 */
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.IntUnaryOperator;

public class Inlining {
    static int small(int x) { return x * 3 + 1 ^ x; }

    static int medium(int x) {
        x ^= x >>> 16;
        x *= 0x7feb352d;
        x ^= x >>> 15;
        x *= 0x846ca68b;
        x ^= x >>> 16;
        x *= 0x2c1b3c6d;
        return x ^ x >>> 13;
    }

    // @jit inlined Inlining::small unless -XX:MaxInlineSize=0
    // @jit called Inlining::medium "too big"
    static int coldSites(int x) { return x % 1000 == 0 && x % 3 != 0 || x % 100 == 0 ? small(x) + medium(x) : x; }

    // @jit inlined Inlining::medium "inline (hot)" unless -XX:FreqInlineSize=10
    static int hotSite(int x) { return medium(x); }

    // @jit called Inlining::recursive "recursive inlining is too deep"
    static int callsRecursive(int x) { return recursive(x & 3); }

    static int recursive(int n) { return n == 0 ? 1 : n * recursive(n - 1); }

    abstract static class Base { abstract int value(); }

    static class Only extends Base { int value() { return 1; } }

    static class Late extends Base {
        int value() { return 100; }

        static Base make() { return new Late(); }
    }

    // @jit not nodes Call unless -XX:-Inline
    // @jit not traps class_check
    static int byHierarchy(Base base) { return base.value(); }

    interface Shape { int sides(); }

    record Triangle() implements Shape { public int sides() { return 3; } }

    record Square() implements Shape { public int sides() { return 4; } }

    record Pentagon() implements Shape { public int sides() { return 5; } }

    // @jit inlined Triangle::sides unless -XX:-Inline
    // @jit deoptimized class_check = 1
    static int oneReceiver(Shape shape) { return shape.sides(); }

    // @jit not nodes Call unless -XX:-Inline
    // @jit deoptimized bimorphic = 1
    static int twoReceivers(Shape shape) { return shape.sides(); }

    // The cast's two tests of the class decide the call as well.
    // @jit nodes If = 1 unless -XX:DisablePass=thread-jumps
    static int castThenCall(Object shape) { return ((Shape) shape).sides(); }

    static int apply(IntUnaryOperator operator, int x) { return operator.applyAsInt(x); }

    // The profile in `apply` has seen many lambdas, but here the class is known.
    // @jit not nodes Call unless -XX:-Inline
    // @jit allocations = 0
    static int throughLambda(int x) { return apply(y -> y + x, 2); }

    static final MethodHandle TWICE_SMALL = twiceSmall();

    static MethodHandle twiceSmall() {
        try {
            MethodHandle once = MethodHandles.lookup().findStatic(Inlining.class, "small", MethodType.methodType(int.class, int.class));
            return MethodHandles.filterReturnValue(once, once);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    // @jit not nodes Call unless -XX:DisablePass=constant-fields
    static int throughHandle(int x) throws Throwable { return (int) TWICE_SMALL.invokeExact(x); }

    // @jit inlined StringConcatHelper::newArray unless -XX:DisablePass=constant-fields
    // @jit not called MethodHandle::*
    static String throughConcatenation(int x) { return "<" + x + ">"; }

    public static void main(String[] args) throws Throwable {
        Shape[] shapes = {new Triangle(), new Square(), new Pentagon()};
        Base only = new Only();
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += apply(x -> x + 1, i) + apply(x -> x * 2, i) + apply(x -> -x, i);
            sum += coldSites(i) + hotSite(i) + callsRecursive(i) + byHierarchy(only);
            sum += oneReceiver(shapes[0]) + twoReceivers(shapes[i & 1]) + castThenCall(shapes[i & 1]);
            sum += throughLambda(i) + throughHandle(i) + throughConcatenation(i).length();
        }
        System.out.println(sum);
        System.out.println(byHierarchy(Late.make()) + " " + oneReceiver(shapes[1]) + " " + twoReceivers(shapes[2]) + " " + castThenCall(shapes[2]));
    }
}
