/*
 * @test
 * @summary The Vector API's objects are not allocated in compiled loops, and come back whole when the code deoptimizes.
 * @requires jdk.version.major >= 21 & vm.cpu.features ~= ".*avx2.*"
 * @compile --add-modules=jdk.incubator.vector VectorsInRegisters.java
 * @run main/othervm --add-modules=jdk.incubator.vector VectorsInRegisters
 */
import java.util.Arrays;
import jdk.incubator.vector.*;

public class VectorsInRegisters {
    static final VectorSpecies<Integer> INTS = IntVector.SPECIES_256;
    static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_256;
    static final VectorSpecies<Long> LONGS = LongVector.SPECIES_128;

    static Object kept;

    // @jit allocations = 0
    // @jit assembly "vfmadd231ps" unless -XX:DisablePass=vector-api
    // @jit not deoptimized
    static float dot(float[] a, float[] b) {
        FloatVector sum = FloatVector.zero(FLOATS);
        for (int i = 0; i < a.length; i += FLOATS.length()) {
            sum = FloatVector.fromArray(FLOATS, a, i).fma(FloatVector.fromArray(FLOATS, b, i), sum);
        }
        return sum.reduceLanes(VectorOperators.ADD);
    }

    // @jit allocations = 0
    // @jit assembly "vpmaskmovd"
    static void incrementWithMaskedTail(int[] values) {
        for (int i = 0; i < values.length; i += INTS.length()) {
            VectorMask<Integer> inside = INTS.indexInRange(i, values.length);
            IntVector.fromArray(INTS, values, i, inside).add(1).intoArray(values, i, inside);
        }
    }

    // One object and its payload, after the loop.
    // @jit allocations ~ 2
    static IntVector sumOnto(IntVector sum, int[] values) {
        for (int i = 0; i < INTS.loopBound(values.length); i += INTS.length()) sum = sum.add(IntVector.fromArray(INTS, values, i));
        return sum;
    }

    // @jit dontinline
    static int opaque(int n) {
        return n;
    }

    // @jit allocations = 0
    // @jit rematerialized Int256Vector >= 2
    // @jit rematerialized Int256Mask
    // @jit rematerialized Long128Vector
    static int losesItsBet(int[] values, int n) {
        IntVector acrossCall = IntVector.fromArray(INTS, values, 0).mul(n);
        IntVector inRegister = acrossCall.add(opaque(n));
        VectorMask<Integer> isOdd = inRegister.and(2).eq(0);
        LongVector narrow = LongVector.broadcast(LONGS, n).addIndex(1);
        if (n < 0) System.out.println(acrossCall + " " + inRegister + " " + isOdd + " " + narrow);
        return inRegister.blend(acrossCall, isOdd).reduceLanes(VectorOperators.XOR);
    }

    // @jit last allocations < 0.1
    static int escapesRarely(int[] values, int n) {
        IntVector vector = IntVector.fromArray(INTS, values, 0).add(n);
        if (n % 100 == 0) kept = vector;
        return vector.lane(3);
    }

    // @jit deoptimized class_check = 1
    static Object mergesWithOthers(Object other, int[] values, int n) {
        Object last = other;
        for (int i = 0; i < n; i++) last = IntVector.fromArray(INTS, values, i);
        return last;
    }

    record Holder(FloatVector floats) {}

    // @jit allocations = 0
    static int reinterpretsThroughAnObject(int n) {
        IntVector bits = IntVector.broadcast(INTS, n);
        for (int i = 0; i < 8 + (n & 1); i++) bits = new Holder(bits.reinterpretAsFloats()).floats().add(1f).reinterpretAsInts();
        return bits.lane(0);
    }

    public static void main(String[] args) {
        int[] values = new int[43];
        Arrays.setAll(values, i -> i * i);
        float[] reals = new float[32];
        for (int i = 0; i < reals.length; i++) reals[i] = i;
        IntVector sum = IntVector.zero(INTS);
        long total = 0;
        for (int i = 0; i < 20_000; i++) {
            incrementWithMaskedTail(values);
            sum = sumOnto(sum, values);
            total += (long) dot(reals, reals) + losesItsBet(values, i) + escapesRarely(values, i) + reinterpretsThroughAnObject(i);
            total += ((IntVector) mergesWithOthers(sum, values, i % 8)).lane(0);
        }
        System.out.println(total + " " + sum + " " + kept + " " + losesItsBet(values, -5) + " " + mergesWithOthers("text", values, 0));
    }
}
