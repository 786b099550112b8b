/*
 * @test
 * @summary Each operation of the Vector API, on each species, gives in compiled code what the library's own loops give.
 * @requires jdk.version.major >= 21
 * @compile --add-modules=jdk.incubator.vector VectorOperations.java
 * @run main/othervm --add-modules=jdk.incubator.vector -Xbatch -XX:-TieredCompilation -XX:CompileThreshold=30
 *      -XX:CompileCommand=quiet -XX:CompileCommand=compileonly,OneSpecies::lambda*
 *      -XX:CompileCommand=inline,OneSpecies::* VectorOperations
 */
import static jdk.incubator.vector.VectorOperators.*;

import java.lang.reflect.Array;
import java.util.*;
import jdk.incubator.vector.*;
import jdk.incubator.vector.Vector;

public class VectorOperations {
    public interface Operation {
        Object apply(Vector<Object> a, Vector<Object> b, VectorMask<Object> m, int n);
    }

    static final double[] REALS = {0.0, -0.0, 1, -1, 0.3, -2.5, 1e10, -1e10, 0x1p31, -0x1p31, 70000.7, 200.5, Double.NaN,
            Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
    static final int INPUTS = 16;
    static final int PASSES = 3;

    public static VectorSpecies<?> nextSpecies;

    static Object lanes(VectorSpecies<?> species, Random random) {
        Class<?> type = species.elementType();
        Object array = Array.newInstance(type, species.length());
        for (int i = 0; i < species.length(); i++) {
            long lowest = -1L << species.elementSize() - 1;
            long bits = new long[] {0, -1, 1, lowest, ~lowest, random.nextLong(), random.nextLong(), random.nextLong()}[random.nextInt(8)];
            double real = REALS[random.nextInt(REALS.length)];
            if (type == byte.class) Array.setByte(array, i, (byte) bits);
            if (type == short.class) Array.setShort(array, i, (short) bits);
            if (type == int.class) Array.setInt(array, i, (int) bits);
            if (type == long.class) Array.setLong(array, i, bits);
            if (type == float.class) Array.setFloat(array, i, (float) real);
            if (type == double.class) Array.setDouble(array, i, real);
        }
        return array;
    }

    static int hash(Object result) {
        if (result instanceof Vector<?> vector) return hash(vector.toArray());
        if (result instanceof VectorMask<?> mask) return hash(mask.toArray());
        if (result instanceof Object[] several) return Arrays.stream(several).map(VectorOperations::hash).toList().hashCode();
        return Arrays.deepHashCode(new Object[] {result});
    }

    /** The compiler needs a species to be a constant, so each gets a copy of the class. */
    @SuppressWarnings("unchecked")
    static Map<String, Operation> operationsFor(VectorSpecies<?> species) throws Exception {
        nextSpecies = species;
        byte[] bytes = VectorOperations.class.getResourceAsStream("OneSpecies.class").readAllBytes();
        Class<?> copy = new ClassLoader() {
            Class<?> define() {
                return defineClass("OneSpecies", bytes, 0, bytes.length);
            }
        }.define();
        var constructor = copy.getDeclaredConstructor();
        constructor.setAccessible(true);
        return (Map<String, Operation>) constructor.newInstance();
    }

    static void test(VectorSpecies<Object> species) throws Exception {
        Random random = new Random(1);
        List<Vector<Object>> vectors = new ArrayList<>();
        List<VectorMask<Object>> masks = new ArrayList<>();
        for (int i = 0; i <= INPUTS; i++) {
            vectors.add(species.fromArray(lanes(species, random), 0));
            masks.add(VectorMask.fromLong(species, i < 2 ? -i : random.nextLong()));
        }
        operationsFor(species).forEach((name, operation) -> {
            int[] hashes = new int[PASSES];
            for (int pass = 0; pass < PASSES; pass++) {
                for (int i = 0; i < INPUTS; i++) {
                    hashes[pass] = 31 * hashes[pass] + hash(operation.apply(vectors.get(i), vectors.get(i + 1), masks.get(i), i * 7));
                }
            }
            System.out.println(species + " " + name + " " + Arrays.toString(hashes));
        });
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Exception {
        for (Class<?> type : List.of(byte.class, short.class, int.class, long.class, float.class, double.class)) {
            for (VectorShape shape : List.of(VectorShape.S_64_BIT, VectorShape.S_128_BIT, VectorShape.S_256_BIT)) {
                test((VectorSpecies<Object>) VectorSpecies.of(type, shape));
            }
        }
    }
}

@SuppressWarnings({"unchecked", "rawtypes", "serial"})
class OneSpecies extends LinkedHashMap<String, VectorOperations.Operation> {
    static final VectorSpecies<Object> S = (VectorSpecies<Object>) VectorOperations.nextSpecies;
    static final Class TYPE = S.elementType();
    static final int N = S.length();
    static final boolean IS_REAL = TYPE == float.class || TYPE == double.class;

    OneSpecies() {
        addArithmetic();
        addMasks();
        addMoves();
        addConversions();
        if (IS_REAL) {
            put("div, sqrt", (a, b, m, n) -> a.div(b).lanewise(SQRT));
            put("fma", (a, b, m, n) -> a.lanewise(FMA, b, a).lanewise(FMA, a, b, m));
        } else {
            addBits();
        }
    }

    void addArithmetic() {
        put("add, sub", (a, b, m, n) -> a.add(b).sub(a.neg(), m));
        put("mul", (a, b, m, n) -> a.mul(b));
        put("abs", (a, b, m, n) -> a.abs().lanewise(NEG, m));
        put("min", (a, b, m, n) -> a.min(b));
        put("max", (a, b, m, n) -> a.max(b));
        put("broadcast", (a, b, m, n) -> S.broadcast(n).add(S.zero()).addIndex(1));
        put("extremes", (a, b, m, n) -> new long[] {a.reduceLanesToLong(MIN), a.reduceLanesToLong(MAX), a.reduceLanesToLong(MIN, m), a.reduceLanesToLong(MAX, m)});
        // Another VM may take floats in another order, so these are exact.
        put("sums", (a, b, m, n) -> {
            Vector<Object> terms = IS_REAL ? S.zero().addIndex(1).blend(S.broadcast(-3), a.lt(b)) : a;
            return new long[] {terms.reduceLanesToLong(ADD), terms.reduceLanesToLong(ADD, m), terms.reduceLanesToLong(MUL), terms.reduceLanesToLong(MUL, m)};
        });
        put("loop", (a, b, m, n) -> {
            Vector<Object> sum = a;
            for (int i = 0; i < 2; i++) sum = (n & 1) == i ? sum.add(b) : sum.neg();
            return sum;
        });
    }

    void addBits() {
        put("logic", (a, b, m, n) -> a.lanewise(AND, b).lanewise(XOR, a.lanewise(NOT)).lanewise(OR, b, m));
        put("shift left", (a, b, m, n) -> a.lanewise(LSHL, n).add(a.lanewise(LSHL, b)));
        put("shift right", (a, b, m, n) -> a.lanewise(ASHR, n).add(a.lanewise(ASHR, b)).add(b.lanewise(ASHR, 3)));
        put("shift in zeros", (a, b, m, n) -> a.lanewise(LSHR, n, m).add(a.lanewise(LSHR, b)));
        put("rotate", (a, b, m, n) -> a.lanewise(ROL, n).add(b.lanewise(ROR, n)).add(a.lanewise(ROL, b)).sub(b.lanewise(ROR, a)));
        put("count", (a, b, m, n) -> a.lanewise(BIT_COUNT).mul(a.lanewise(LEADING_ZEROS_COUNT)).add(b.lanewise(TRAILING_ZEROS_COUNT)));
        put("reverse", (a, b, m, n) -> a.lanewise(REVERSE_BYTES));
        put("reduce bits", (a, b, m, n) -> new long[] {a.reduceLanesToLong(AND, m), a.reduceLanesToLong(OR), a.reduceLanesToLong(XOR, m)});
        put("unsigned", (a, b, m, n) -> new long[] {a.compare(U_LT, b).toLong(), a.compare(U_LE, b).toLong(), a.compare(U_GT, b).toLong(), a.compare(U_GE, b).toLong()});
        put("zero extension", (a, b, m, n) -> TYPE == byte.class ? a.convert((Conversion) ZERO_EXTEND_B2I, 0)
                : TYPE == short.class ? a.convert((Conversion) ZERO_EXTEND_S2L, 0) : TYPE == int.class ? a.convert((Conversion) ZERO_EXTEND_I2L, 0) : a);
    }

    /** Releases name these differently. */
    static Comparison unsigned(String test) {
        for (var field : VectorOperators.class.getFields()) {
            try {
                if (field.getName().matches("U(NSIGNED_)?" + test)) return (Comparison) field.get(null);
            } catch (IllegalAccessException e) {
                throw new AssertionError(e);
            }
        }
        throw new AssertionError(test);
    }

    static final Comparison U_LT = unsigned("LT"), U_LE = unsigned("LE"), U_GT = unsigned("GT"), U_GE = unsigned("GE");

    void addMasks() {
        put("compare", (a, b, m, n) -> new long[] {a.eq(b).toLong(), a.compare(NE, b).toLong(), a.lt(b).toLong(),
                a.compare(LE, b).toLong(), a.compare(GT, b, m).toLong(), a.compare(GE, b).toLong()});
        put("mask logic", (a, b, m, n) -> a.lt(b).and(m).or(a.eq(b)).not().eq(m));
        put("mask queries", (a, b, m, n) -> new int[] {m.trueCount(), m.firstTrue(), m.lastTrue(), m.anyTrue() ? 1 : 0,
                m.allTrue() ? 1 : 0, m.laneIsSet(n % N) ? 1 : 0});
        put("mask of bits", (a, b, m, n) -> a.blend(b, VectorMask.fromLong(S, n * 0x9E3779B97F4A7C15L >> 7)));
        put("mask of range", (a, b, m, n) -> S.indexInRange(n, n + n % (N + 2)));
        put("mask in array", (a, b, m, n) -> {
            boolean[] bits = new boolean[2 * N + 1];
            a.lt(b).intoArray(bits, 1);
            return new Object[] {bits, VectorMask.fromArray(S, bits, 2).toLong()};
        });
    }

    void addMoves() {
        put("rearrange", (a, b, m, n) -> a.rearrange(S.iotaShuffle(n % N, 1, true)).add(b.rearrange(REVERSED, m)));
        put("slice", (a, b, m, n) -> a.slice(n % N, b));
        put("lane", (a, b, m, n) -> withLane(a, n % N, b, (n + 1) % N));
        put("masked access", (a, b, m, n) -> {
            Object array = Array.newInstance(TYPE, N + 1);
            int at = n % 3;
            VectorMask<Object> inside = S.maskType().cast(m).indexInRange(at, N + 1);
            store(a, array, at, inside);
            return new Object[] {array, load(array, at, inside).add(load(array, 0, m)).toArray()};
        });
    }

    static final VectorShuffle<Object> REVERSED = VectorShuffle.fromOp(S, i -> N - 1 - i);

    static Vector withLane(Vector a, int to, Vector b, int from) {
        if (TYPE == byte.class) return ((ByteVector) a).withLane(to, ((ByteVector) b).lane(from));
        if (TYPE == short.class) return ((ShortVector) a).withLane(to, ((ShortVector) b).lane(from));
        if (TYPE == int.class) return ((IntVector) a).withLane(to, ((IntVector) b).lane(from));
        if (TYPE == long.class) return ((LongVector) a).withLane(to, ((LongVector) b).lane(from));
        if (TYPE == float.class) return ((FloatVector) a).withLane(to, ((FloatVector) b).lane(from));
        return ((DoubleVector) a).withLane(to, ((DoubleVector) b).lane(from));
    }

    static Vector<Object> load(Object array, int at, VectorMask m) {
        VectorSpecies species = S;
        if (TYPE == byte.class) return (Vector) ByteVector.fromArray(species, (byte[]) array, at, m);
        if (TYPE == short.class) return (Vector) ShortVector.fromArray(species, (short[]) array, at, m);
        if (TYPE == int.class) return (Vector) IntVector.fromArray(species, (int[]) array, at, m);
        if (TYPE == long.class) return (Vector) LongVector.fromArray(species, (long[]) array, at, m);
        if (TYPE == float.class) return (Vector) FloatVector.fromArray(species, (float[]) array, at, m);
        return (Vector) DoubleVector.fromArray(species, (double[]) array, at, m);
    }

    static void store(Vector v, Object array, int at, VectorMask m) {
        if (TYPE == byte.class) ((ByteVector) v).intoArray((byte[]) array, at, m);
        if (TYPE == short.class) ((ShortVector) v).intoArray((short[]) array, at, m);
        if (TYPE == int.class) ((IntVector) v).intoArray((int[]) array, at, m);
        if (TYPE == long.class) ((LongVector) v).intoArray((long[]) array, at, m);
        if (TYPE == float.class) ((FloatVector) v).intoArray((float[]) array, at, m);
        if (TYPE == double.class) ((DoubleVector) v).intoArray((double[]) array, at, m);
    }

    static final Conversion TO_BYTE = Conversion.ofCast(TYPE, byte.class), TO_SHORT = Conversion.ofCast(TYPE, short.class),
            TO_INT = Conversion.ofCast(TYPE, int.class), TO_LONG = Conversion.ofCast(TYPE, long.class),
            TO_FLOAT = Conversion.ofCast(TYPE, float.class), TO_DOUBLE = Conversion.ofCast(TYPE, double.class);
    static final VectorSpecies AS_MANY_LANES = N == 1 ? S : N <= 4 ? VectorSpecies.of(long.class, VectorShape.forBitSize(64 * N))
            : VectorSpecies.of(byte.class, VectorShape.forBitSize(8 * N));

    void addConversions() {
        put("to small integers", (a, b, m, n) -> new Object[] {a.convertShape(TO_BYTE, ByteVector.SPECIES_64, 0),
                a.convertShape(TO_BYTE, ByteVector.SPECIES_256, 0), a.convertShape(TO_SHORT, ShortVector.SPECIES_128, 0)});
        put("to integers", (a, b, m, n) -> new Object[] {a.convertShape(TO_INT, IntVector.SPECIES_256, 0),
                a.convertShape(TO_INT, IntVector.SPECIES_64, 0), a.convertShape(TO_LONG, LongVector.SPECIES_256, 0)});
        put("to reals", (a, b, m, n) -> new Object[] {a.convertShape(TO_FLOAT, FloatVector.SPECIES_256, 0),
                a.convertShape(TO_FLOAT, FloatVector.SPECIES_128, 0), a.convertShape(TO_DOUBLE, DoubleVector.SPECIES_256, 0)});
        put("reinterpret", (a, b, m, n) -> new Object[] {a.reinterpretAsBytes(), a.reinterpretShape(IntVector.SPECIES_256, 0),
                a.reinterpretShape(ShortVector.SPECIES_64, 0)});
        put("cast mask", (a, b, m, n) -> a.lt(b).cast(AS_MANY_LANES));
    }
}
