/*
 * @test
 * @summary The part of the Vector API that every release has gives the same results at each shape, cold and hot.
 * @compile --add-modules=jdk.incubator.vector VectorBasics.java
 * @run main/othervm --add-modules=jdk.incubator.vector VectorBasics
 */
import java.util.Arrays;
import java.util.List;
import jdk.incubator.vector.*;

public class VectorBasics {
    static final int LENGTH = 67;

    /** The last vector is partly masked. */
    static long clampAndSum(VectorSpecies<Integer> species, int[] from, int[] to, int limit) {
        long sum = 0;
        for (int i = 0; i < LENGTH; i += species.length()) {
            VectorMask<Integer> inRange = species.indexInRange(i, LENGTH);
            IntVector values = IntVector.fromArray(species, from, i, inRange).mul(3).lanewise(VectorOperators.ASHR, 1);
            values = values.blend(limit, values.compare(VectorOperators.GT, limit));
            values.intoArray(to, i, inRange);
            sum += values.reduceLanes(VectorOperators.ADD, inRange);
        }
        return sum;
    }

    public static void main(String[] args) {
        int[] from = new int[LENGTH], to = new int[LENGTH];
        Arrays.setAll(from, i -> i * i - 900);
        for (VectorSpecies<Integer> species : List.of(IntVector.SPECIES_64, IntVector.SPECIES_256, IntVector.SPECIES_MAX, IntVector.SPECIES_PREFERRED)) {
            long sum = 0;
            for (int limit = 0; limit < 300; limit++) sum += clampAndSum(species, from, to, limit);
            System.out.println(sum + " " + Arrays.hashCode(to));
        }
        IntVector ints = IntVector.fromArray(IntVector.SPECIES_128, from, 29);
        FloatVector floats = (FloatVector) ints.convert(VectorOperators.I2F, 0);
        System.out.println(floats.fma(0.5f, 1f).abs().sqrt() + " " + ints.reinterpretAsBytes());
        System.out.println(ints.rearrange(VectorShuffle.fromValues(IntVector.SPECIES_128, 3, 0, 0, 2)));
        try {
            IntVector.fromArray(IntVector.SPECIES_256, from, LENGTH - 7);
        } catch (IndexOutOfBoundsException e) {
            System.out.println(e.getClass());
        }
    }
}
