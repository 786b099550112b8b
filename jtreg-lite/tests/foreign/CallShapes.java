/*
 * @test
 * @summary Scalars, structs of every class, varargs and errno cross between Java and C, from every tier.
 * @key stress
 * @requires jdk.version.major >= 25
 * @library lib /native/lib
 * @run main/othervm --enable-native-access=ALL-UNNAMED CallShapes
 */
/*
 * @test
 * @summary The same with the preview of java.lang.foreign.
 * @key stress
 * @requires jdk.version.major == 21
 * @library lib /native/lib
 * @compile --enable-preview --release 21 CallShapes.java
 * @run main/othervm --enable-preview --enable-native-access=ALL-UNNAMED CallShapes
 */
import static java.lang.foreign.MemoryLayout.sequenceLayout;
import static java.lang.foreign.MemoryLayout.structLayout;
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;

public class CallShapes {
    static final Foreign C = new Foreign("shapes.c");
    static final StructLayout LONGS = structLayout(JAVA_LONG, JAVA_LONG), DOUBLES = structLayout(JAVA_DOUBLE, JAVA_DOUBLE);

    static final MethodHandle MANY = C.function("many", FunctionDescriptor.of(JAVA_DOUBLE, JAVA_BYTE, JAVA_DOUBLE, JAVA_SHORT, JAVA_FLOAT, JAVA_INT,
            JAVA_DOUBLE, JAVA_LONG, JAVA_DOUBLE, JAVA_CHAR, JAVA_DOUBLE, JAVA_BOOLEAN, JAVA_DOUBLE, JAVA_INT, JAVA_DOUBLE, JAVA_BYTE, JAVA_DOUBLE,
            JAVA_LONG, JAVA_FLOAT, JAVA_SHORT, JAVA_DOUBLE));
    static final MethodHandle AS_INT = narrowed(JAVA_INT), AS_BYTE = narrowed(JAVA_BYTE), AS_CHAR = narrowed(JAVA_CHAR), AS_BOOLEAN = narrowed(JAVA_BOOLEAN);
    static final MethodHandle FAIL_WITH = C.function("fail_with", FunctionDescriptor.of(DOUBLES, JAVA_INT), Linker.Option.captureCallState("errno"));

    static MethodHandle narrowed(ValueLayout result) { return C.function("same_bits", FunctionDescriptor.of(result, JAVA_LONG)); }

    // @jit tier 4
    static double scalars(int i) throws Throwable {
        long bits = 0x7abcdef0_00000000L;
        return (double) MANY.invokeExact((byte) -i, 1.5, (short) -i, i / 2f, -i, 2.5, -5L << 33, 3.5, (char) -i, 4.5, i % 2 == 0, 5.5, -i * 3, 6.5,
                        (byte) i, 7.5, (long) i, -0.25f, (short) (i * 7), 8.5)
                + (int) AS_INT.invokeExact(bits - i) * 3L + (byte) AS_BYTE.invokeExact(bits + i) + (char) AS_CHAR.invokeExact(bits - i)
                + ((boolean) AS_BOOLEAN.invokeExact(bits + 0x500 + i % 2) ? 100 : 0);
    }

    static MemorySegment changeFirstByte(MemorySegment struct) {
        struct.set(JAVA_BYTE, 0, (byte) 0x11);
        return Arena.ofAuto().allocate(struct.byteSize(), 8).copyFrom(struct);
    }

    static void struct(String name, StructLayout layout, Arena arena) throws Throwable {
        MemorySegment value = arena.allocate(layout);
        for (int i = 0; i < layout.byteSize(); i++) value.set(JAVA_BYTE, i, (byte) (0x21 + i));
        FunctionDescriptor next = FunctionDescriptor.of(layout, layout);
        MemorySegment direct = (MemorySegment) C.function("next_" + name, next).invoke(arena, value);
        MemorySegment relayed = (MemorySegment) C.function("relay_" + name, next.insertArgumentLayouts(0, ADDRESS))
                .invoke(arena, Foreign.upcall(CallShapes.class, "changeFirstByte", next, arena), value);
        System.out.println(name + " " + HexFormat.of().formatHex(direct.toArray(JAVA_BYTE)) + " " + HexFormat.of().formatHex(relayed.toArray(JAVA_BYTE)));
    }

    static void structs(Arena arena) throws Throwable {
        struct("small", structLayout(JAVA_INT, JAVA_FLOAT), arena);
        struct("longs", LONGS, arena);
        struct("doubles", DOUBLES, arena);
        struct("mixed", structLayout(JAVA_DOUBLE, JAVA_LONG), arena);
        struct("floats", structLayout(JAVA_FLOAT, JAVA_FLOAT, JAVA_FLOAT), arena);
        struct("odd", structLayout(sequenceLayout(7, JAVA_BYTE)), arena);
        struct("large", structLayout(sequenceLayout(5, JAVA_LONG)), arena);
        MemorySegment pair = arena.allocate(LONGS).copyFrom(MemorySegment.ofArray(new long[] {6, 7}));
        System.out.println(C.function("crowded", FunctionDescriptor.of(JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, LONGS, JAVA_INT))
                .invoke(1, 2, 3, 4, 5, pair, 8));
    }

    static void varargs(int pairs) throws Throwable {
        FunctionDescriptor descriptor = FunctionDescriptor.of(JAVA_DOUBLE, JAVA_INT);
        List<Object> arguments = new ArrayList<>(List.of(pairs));
        for (int i = 0; i < pairs; i++) {
            descriptor = descriptor.appendArgumentLayouts(JAVA_INT, JAVA_DOUBLE);
            Collections.addAll(arguments, -i, i + 0.125);
        }
        System.out.println(C.function("add_pairs", descriptor, Linker.Option.firstVariadicArg(1)).invokeWithArguments(arguments));
    }

    static int wrongErrnos(int base) throws Throwable {
        int wrong = 0;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
            SegmentAllocator results = SegmentAllocator.prefixAllocator(arena.allocate(DOUBLES));
            for (int code = base; code < base + 6000; code++) {
                MemorySegment result = (MemorySegment) FAIL_WITH.invokeExact(results, state, code);
                if (state.get(JAVA_INT, 0) != code || result.get(JAVA_DOUBLE, 8) != -code) wrong++;
                if (code % 100 == 0) Thread.yield();
            }
        }
        return wrong;
    }

    public static void main(String[] args) throws Throwable {
        double sum = 0;
        for (int i = 0; i < 20_000; i++) sum += scalars(i);
        System.out.println(sum);
        try (Arena arena = Arena.ofConfined()) {
            structs(arena);
        }
        for (int pairs : new int[] {0, 3, 20}) varargs(pairs);
        System.out.println(wrongErrnos(1));
        Thread.startVirtualThread(() -> {
            try {
                System.out.println(wrongErrnos(10_000));
            } catch (Throwable e) {
                System.out.println(e);
            }
        }).join();
    }
}
