import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.security.KeyPairGenerator;

/** What JDK 17 does not have. */
final class Newer extends Survey {
    static final ScopedValue<Integer> VALUE = ScopedValue.newInstance();

    static {
        add("Integer.compress", n -> { long s = 0; for (int i = 0; i < n; i++) s += Integer.compress(INTS[i & MASK], INTS[i + 1 & MASK]); return s; });
        add("Integer.expand", n -> { long s = 0; for (int i = 0; i < n; i++) s += Integer.expand(INTS[i & MASK], INTS[i + 1 & MASK]); return s; });
        add("Long.compress", n -> { long s = 0; for (int i = 0; i < n; i++) s += Long.compress(LONGS[i & MASK], LONGS[i + 1 & MASK]); return s; });
        add("Long.expand", n -> { long s = 0; for (int i = 0; i < n; i++) s += Long.expand(LONGS[i & MASK], LONGS[i + 1 & MASK]); return s; });
        add("Math.unsignedMultiplyHigh", n -> { long s = 0; for (int i = 0; i < n; i++) s += Math.unsignedMultiplyHigh(LONGS[i & MASK], LONGS[i + 1 & MASK]); return s; });
        add("Float.floatToFloat16", n -> { long s = 0; for (int i = 0; i < n; i++) s += Float.floatToFloat16(FLOATS[i & MASK]); return s; });
        add("Float.float16ToFloat", n -> { float s = 0; for (int i = 0; i < n; i++) s += Float.float16ToFloat((short) (INTS[i & MASK] & 0x7bff)); return (long) s; });
        add("ScopedValue.get", n -> ScopedValue.where(VALUE, 1).call(() -> { long s = 0; for (int i = 0; i < n; i++) s += VALUE.get(); return s; }));
        add("MemorySegment.fill", n -> { var segment = MemorySegment.ofArray(new byte[4096]); long s = 0; for (int i = 0; i < n; i++) segment.fill((byte) i); return s; });
        add("Arena.ofConfined", n -> { long s = 0; for (int i = 0; i < n; i++) try (Arena arena = Arena.ofConfined()) { s += arena.allocate(64).byteSize(); } return s; });
        add("ML-KEM keys", n -> { var generator = KeyPairGenerator.getInstance("ML-KEM"); long s = 0; for (int i = 0; i < n; i++) sink = generator.generateKeyPair(); return s; });
        add("ML-DSA keys", n -> { var generator = KeyPairGenerator.getInstance("ML-DSA"); long s = 0; for (int i = 0; i < n; i++) sink = generator.generateKeyPair(); return s; });
    }
}
