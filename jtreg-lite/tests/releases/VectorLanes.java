/*
 * @test
 * @summary Vector arithmetic, masks, shuffles, conversions and reductions give the results of scalar loops at every shape.
 * @requires jdk.version.major >= 25
 * @compile --add-modules=jdk.incubator.vector VectorLanes.java
 * @run main/othervm --add-modules=jdk.incubator.vector VectorLanes
 */
import static jdk.incubator.vector.VectorOperators.*;

import java.util.Arrays;
import java.util.Random;
import java.util.function.*;
import jdk.incubator.vector.*;

public class VectorLanes {
    static final int LENGTH = 203;
    static final VectorSpecies<Integer> INTS = IntVector.SPECIES_256;
    static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_PREFERRED;
    static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_128;
    static final int[] A = new Random(1).ints(LENGTH).toArray(), B = new Random(2).ints(LENGTH, -500, 500).toArray();
    static final float[] F = new float[LENGTH];
    static final byte[] TEXT = "Pack my box with five dozen liquor jugs, then ship it. ".repeat(4).getBytes();
    static IntVector escaped;

    /** The tail is done under a mask, so the result does not depend on the species. */
    static long mix(VectorSpecies<Integer> species, int salt) {
        int[] out = new int[LENGTH];
        for (int i = 0; i < LENGTH; i += species.length()) {
            VectorMask<Integer> inside = species.indexInRange(i, LENGTH);
            IntVector a = IntVector.fromArray(species, A, i, inside), b = IntVector.fromArray(species, B, i, inside);
            a.mul(b).add(salt).lanewise(ROL, 5).lanewise(XOR, a.lanewise(ASHR, 3)).blend(b.abs(), a.lt(b)).intoArray(out, i, inside);
        }
        return Arrays.hashCode(out);
    }

    static long mixScalar(int salt) {
        int[] out = new int[LENGTH];
        for (int i = 0; i < LENGTH; i++) out[i] = A[i] < B[i] ? Math.abs(B[i]) : Integer.rotateLeft(A[i] * B[i] + salt, 5) ^ A[i] >> 3;
        return Arrays.hashCode(out);
    }

    /** Small whole numbers, so the order of the additions does not matter. */
    static long dot(int salt) {
        FloatVector sum = FloatVector.zero(FLOATS);
        int i = 0;
        for (; i < FLOATS.loopBound(LENGTH); i += FLOATS.length()) sum = FloatVector.fromArray(FLOATS, F, i).fma(FloatVector.broadcast(FLOATS, salt & 7), sum);
        float total = sum.reduceLanes(ADD);
        for (; i < LENGTH; i++) total += F[i] * (salt & 7);
        return (long) total;
    }

    static long letters(int salt) {
        long hash = 0;
        for (int i = salt & 7; i + 16 <= TEXT.length; i += 16) {
            ByteVector text = ByteVector.fromArray(BYTES, TEXT, i);
            VectorMask<Byte> lower = text.compare(GE, (byte) 'a').and(text.compare(LE, (byte) 'z'));
            hash = hash * 31 + lower.toLong() + lower.not().firstTrue() + text.sub((byte) 32, lower).reinterpretAsLongs().reduceLanes(XOR)
                    + ((IntVector) text.convertShape(B2I, INTS, 1)).reduceLanes(MAX) + text.lanewise(SADD, (byte) 20).lane(3);
        }
        return hash;
    }

    static long moves(int salt) {
        IntVector vector = IntVector.fromArray(INTS, B, salt % 100);
        VectorMask<Integer> positive = vector.compare(GT, 0);
        IntVector moved = vector.compress(positive).add(vector.rearrange(VectorShuffle.iota(INTS, salt & 7, 3, true))).add(vector.slice(2, vector.neg()));
        IntVector gathered = IntVector.fromArray(INTS, A, salt & 63, new int[] {9, 0, 4, 4, 70, 1, 33, 2}, 0);
        DoubleVector wide = (DoubleVector) moved.convert(I2D, 0);
        return Arrays.hashCode(moved.toArray()) + positive.trueCount() + gathered.reduceLanes(ADD, positive) + (long) wide.mul(wide).sqrt().reduceLanes(MAX);
    }

    /** The vector lives in a register until a branch that was never taken needs it as an object. */
    static long lateEscape(int salt) {
        IntVector state = IntVector.broadcast(INTS, salt).addIndex(1);
        for (int step = 0; step < 6; step++) {
            state = state.mul(31).add(IntVector.fromArray(INTS, A, step));
            if (salt == 19_990 && step == 3) {
                System.gc();
                escaped = state;
            }
        }
        return state.reduceLanesToLong(XOR);
    }

    static void run(String name, int calls, IntToLongFunction kernel) {
        long hash = 0;
        for (int salt = 0; salt < calls; salt++) hash = hash * 31 + kernel.applyAsLong(salt);
        System.out.println(name + " " + hash);
    }

    static void attempt(String label, Supplier<Object> action) {
        try {
            System.out.println(label + ": " + action.get());
        } catch (RuntimeException e) {
            System.out.println(label + ": " + e.getClass().getSimpleName());
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < LENGTH; i++) F[i] = B[i];
        run("scalar", 1_000, VectorLanes::mixScalar);
        run("256 bits", 1_000, salt -> mix(INTS, salt));
        for (VectorShape shape : VectorShape.values()) System.out.println(shape + " agrees " + (mix(VectorSpecies.of(int.class, shape), 9) == mixScalar(9)));
        run("dot", 3_000, VectorLanes::dot);
        run("letters", 800, VectorLanes::letters);
        run("moves", 6_000, VectorLanes::moves);
        run("late escape", 20_000, VectorLanes::lateEscape);
        System.out.println(escaped);
        attempt("past the end", () -> IntVector.fromArray(INTS, A, LENGTH - 7));
        attempt("division by zero", () -> escaped.div(IntVector.zero(INTS).addIndex(1)));
        attempt("masked division", () -> escaped.div(IntVector.zero(INTS).addIndex(1), VectorMask.fromLong(INTS, 0xfe)));
        attempt("mixed species", () -> escaped.add(IntVector.zero(IntVector.SPECIES_128)));
        FloatVector odd = FloatVector.fromArray(FloatVector.SPECIES_128, new float[] {Float.NaN, -0f, 3e10f, -1.5f}, 0);
        System.out.println(odd.min(0f) + " " + odd.convert(F2I, 0) + " " + odd.test(IS_NEGATIVE) + " " + Math.round(odd.lanewise(EXP).lane(3) * 1_000));
    }
}
