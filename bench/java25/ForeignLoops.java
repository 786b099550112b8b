import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;

/** Short downcalls to the C library, short-lived arenas, and loops over native segments. */
public class ForeignLoops {
    static final int CALLS = 2_000_000;
    static final int LENGTH = 4_000;
    static final int PASSES = 20_000;
    static final Linker LINKER = Linker.nativeLinker();
    static final MethodHandle LABS = LINKER.downcallHandle(LINKER.defaultLookup().findOrThrow("labs"), FunctionDescriptor.of(JAVA_LONG, JAVA_LONG));
    static final MethodHandle STRLEN = LINKER.downcallHandle(LINKER.defaultLookup().findOrThrow("strlen"), FunctionDescriptor.of(JAVA_LONG, ADDRESS));

    static long calls(MemorySegment text) throws Throwable {
        long sum = 0;
        for (int i = 0; i < CALLS; i++) {
            sum += (long) LABS.invokeExact(500_000L - i) + (long) STRLEN.invokeExact(text.asSlice(i & 15));
        }
        return sum;
    }

    static long scratch(int i) throws Throwable {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment word = arena.allocate(16, 8);
            word.set(JAVA_LONG, 0, 0x6162636465666768L >>> (i & 7) * 8);
            return (long) STRLEN.invokeExact(word);
        }
    }

    static void update(MemorySegment values, int salt) {
        for (int i = 0; i < LENGTH; i++) {
            values.setAtIndex(JAVA_INT, i, values.getAtIndex(JAVA_INT, i) * 5 + (i ^ salt));
        }
    }

    static long sum(MemorySegment values) {
        long sum = 0;
        for (long offset = 0; offset < values.byteSize(); offset += 8) {
            sum += values.get(JAVA_LONG, offset);
        }
        return sum;
    }

    static long round() throws Throwable {
        try (Arena arena = Arena.ofConfined()) {
            long result = calls(arena.allocateFrom("a sentence of some forty letters in all"));
            for (int i = 0; i < CALLS / 4; i++) {
                result += scratch(i);
            }
            MemorySegment values = arena.allocate(LENGTH * 4L, 64);
            for (int pass = 0; pass < PASSES; pass++) {
                update(values, pass);
                result = result * 31 + sum(values);
            }
            return result;
        }
    }

    public static void main(String[] args) throws Exception {
        Rounds.run(args, ForeignLoops::round);
    }
}
