/*
 * @test
 * @summary A vector's loads and stores stay in order with other accesses to the same memory, whatever its type and place.
 * @requires jdk.version.major >= 25
 * @compile --add-modules=jdk.incubator.vector VectorsInMemory.java
 * @run main/othervm --add-modules=jdk.incubator.vector -Xbatch VectorsInMemory
 */
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.foreign.*;
import java.util.List;
import java.util.function.IntToLongFunction;
import jdk.incubator.vector.*;

public class VectorsInMemory {
    static final VectorSpecies<Integer> EIGHT_INTS = IntVector.SPECIES_256;
    static final VectorSpecies<Integer> TWO_INTS = IntVector.SPECIES_64;
    static final int[] INTS = new int[16];
    static final char[] CHARS = new char[16];
    static final boolean[] BOOLEANS = new boolean[8];
    static final MemorySegment IN_HEAP = MemorySegment.ofArray(INTS);
    static final MemorySegment NATIVE = Arena.global().allocate(64, 8);

    static long intsAsBytes(int n) {
        INTS[1] = n;
        ByteVector bytes = ByteVector.fromMemorySegment(ByteVector.SPECIES_128, IN_HEAP, 0, LITTLE_ENDIAN);
        INTS[1] = 7;
        bytes.add((byte) 1).intoMemorySegment(IN_HEAP, 0, LITTLE_ENDIAN);
        return INTS[1];
    }

    static long eitherSegment(int n) {
        MemorySegment segment = n % 2 == 0 ? IN_HEAP : NATIVE;
        segment.set(JAVA_INT, 4, n);
        IntVector.fromMemorySegment(EIGHT_INTS, segment, 0, BIG_ENDIAN).add(3).intoMemorySegment(segment, 4, LITTLE_ENDIAN);
        return segment.get(JAVA_INT, 8);
    }

    static long maskedAtTheEnd(int n) {
        NATIVE.set(JAVA_INT, 52, n);
        VectorMask<Integer> inside = EIGHT_INTS.indexInRange(0, n % 4);
        IntVector.fromMemorySegment(EIGHT_INTS, NATIVE, 52, LITTLE_ENDIAN, inside).add(1).intoMemorySegment(NATIVE, 52, LITTLE_ENDIAN, inside);
        return NATIVE.get(JAVA_INT, 52) + NATIVE.get(JAVA_INT, 56);
    }

    static long maskInBooleans(int n) {
        BOOLEANS[1] = n % 2 == 0;
        VectorMask<Integer> mask = VectorMask.fromArray(EIGHT_INTS, BOOLEANS, 0);
        BOOLEANS[1] = false;
        mask.not().intoArray(BOOLEANS, 0);
        return 2 * mask.toLong() + (BOOLEANS[1] ? 1 : 0);
    }

    static long charsAsShorts(int n) {
        CHARS[1] = (char) n;
        ShortVector shorts = ShortVector.fromCharArray(ShortVector.SPECIES_128, CHARS, 0);
        CHARS[1] = 3;
        shorts.add((short) 1).intoCharArray(CHARS, 0);
        return CHARS[1];
    }

    static long halfARegister(int n) {
        INTS[2] = 5;
        IntVector.broadcast(TWO_INTS, n).intoArray(INTS, 0, VectorMask.fromLong(TWO_INTS, n).not());
        return INTS[1] + INTS[2];
    }

    public static void main(String[] args) {
        for (IntToLongFunction test : List.<IntToLongFunction>of(VectorsInMemory::intsAsBytes, VectorsInMemory::eitherSegment,
                VectorsInMemory::maskedAtTheEnd, VectorsInMemory::maskInBooleans, VectorsInMemory::charsAsShorts, VectorsInMemory::halfARegister)) {
            long hash = 0;
            for (int i = 0; i < 12_000; i++) hash = hash * 31 + test.applyAsLong(i);
            System.out.println(hash);
        }
    }
}
