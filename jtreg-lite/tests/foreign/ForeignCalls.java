/*
 * @test
 * @summary Downcalls to the C library pass scalars, structs, varargs and heap arrays and capture errno; qsort calls back into Java.
 * @key stress
 * @requires jdk.version.major >= 25
 * @run main/othervm --enable-native-access=ALL-UNNAMED ForeignCalls
 */
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.*;
import java.util.*;

public class ForeignCalls {
    static final Linker LINKER = Linker.nativeLinker();
    static final StructLayout DIV = MemoryLayout.structLayout(JAVA_INT.withName("quot"), JAVA_INT.withName("rem"));
    static final StructLayout LDIV = MemoryLayout.structLayout(JAVA_LONG.withName("quot"), JAVA_LONG.withName("rem"));
    static final StructLayout COMPLEX = MemoryLayout.structLayout(JAVA_DOUBLE, JAVA_DOUBLE);
    static final StructLayout STATE = Linker.Option.captureStateLayout();
    static final VarHandle ERRNO = STATE.varHandle(MemoryLayout.PathElement.groupElement("errno"));
    static final FunctionDescriptor COMPARISON = FunctionDescriptor.of(JAVA_INT, ADDRESS.withTargetLayout(JAVA_INT), ADDRESS.withTargetLayout(JAVA_INT));

    static MethodHandle function(String name, FunctionDescriptor descriptor, Linker.Option... options) {
        return LINKER.downcallHandle(LINKER.defaultLookup().findOrThrow(name), descriptor, options);
    }

    static final MethodHandle STRLEN = function("strlen", FunctionDescriptor.of(JAVA_LONG, ADDRESS));
    static final MethodHandle LABS = function("labs", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG), Linker.Option.critical(false));
    static final MethodHandle HTONS = function("htons", FunctionDescriptor.of(JAVA_SHORT, JAVA_SHORT));
    static final MethodHandle LDEXP = function("ldexp", FunctionDescriptor.of(JAVA_DOUBLE, JAVA_DOUBLE, JAVA_INT));
    static final MethodHandle FMAXF = function("fmaxf", FunctionDescriptor.of(JAVA_FLOAT, JAVA_FLOAT, JAVA_FLOAT));
    static final MethodHandle DIVIDE = function("div", FunctionDescriptor.of(DIV, JAVA_INT, JAVA_INT));
    static final MethodHandle LONG_DIVIDE = function("ldiv", FunctionDescriptor.of(LDIV, JAVA_LONG, JAVA_LONG));
    static final MethodHandle CONJUGATE = function("conj", FunctionDescriptor.of(COMPLEX, COMPLEX));
    static final MethodHandle STRTOL = function("strtol", FunctionDescriptor.of(JAVA_LONG, ADDRESS, ADDRESS, JAVA_INT), Linker.Option.captureCallState("errno"));
    static final MethodHandle CLOSE = function("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT), Linker.Option.captureCallState("errno"));
    static final MethodHandle MEMMOVE = function("memmove", FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, JAVA_LONG), Linker.Option.critical(true));
    static final MethodHandle QSORT = function("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS));

    static void hotCalls(Arena arena) throws Throwable {
        MemorySegment text = arena.allocateFrom("the quick brown fox"), huge = arena.allocateFrom("99999999999999999999"), state = arena.allocate(STATE);
        MemorySegment complex = arena.allocate(COMPLEX);
        SegmentAllocator result = SegmentAllocator.prefixAllocator(arena.allocate(16, 8));
        long scalars = 0, structs = 0, errors = 0, copies = 0;
        for (int i = 1; i <= 30_000; i++) {
            scalars = scalars * 3 + (long) STRLEN.invokeExact(text.asSlice(i % 19)) + (long) LABS.invokeExact(-7L * i) + (short) HTONS.invokeExact((short) i)
                    + (long) (double) LDEXP.invokeExact(i + 0.25, i % 9) + (long) (float) FMAXF.invokeExact((float) i, 900f);
            MemorySegment small = (MemorySegment) DIVIDE.invokeExact(result, -i, 7);
            structs = structs * 5 + small.get(JAVA_INT, 0) + small.get(JAVA_INT, 4);
            MemorySegment large = (MemorySegment) LONG_DIVIDE.invokeExact(result, (long) i << 33, 1_001L);
            structs += large.get(JAVA_LONG, 0) ^ large.get(JAVA_LONG, 8);
            complex.set(JAVA_DOUBLE, 0, i);
            complex.set(JAVA_DOUBLE, 8, 3.0 * i);
            MemorySegment mirrored = (MemorySegment) CONJUGATE.invokeExact(result, complex);
            structs += (long) (mirrored.get(JAVA_DOUBLE, 0) + mirrored.get(JAVA_DOUBLE, 8));
            errors += i % 4 == 0 ? (int) CLOSE.invokeExact(state, -1) : (long) STRTOL.invokeExact(state, huge, MemorySegment.NULL, 10) >> 62;
            errors += (int) ERRNO.get(state, 0L);
            int[] from = {i, i + 1, i + 2, i + 3}, to = new int[4];
            MEMMOVE.invokeExact(MemorySegment.ofArray(to), MemorySegment.ofArray(from).asSlice(4), 12L);
            copies = copies * 7 + Arrays.hashCode(to);
        }
        System.out.println("scalars " + scalars + ", structs " + structs + ", errno " + errors + ", heap copies " + copies);
    }

    static void format(Arena arena, String pattern, Object... values) throws Throwable {
        MemorySegment buffer = arena.allocate(200);
        List<MemoryLayout> layouts = new ArrayList<>(List.of(ADDRESS, JAVA_LONG, ADDRESS));
        List<Object> arguments = new ArrayList<>(List.of(buffer, 200L, arena.allocateFrom(pattern)));
        for (Object value : values) {
            layouts.add(switch (value) { case Integer _ -> JAVA_INT; case Long _ -> JAVA_LONG; case Double _ -> JAVA_DOUBLE; default -> ADDRESS; });
            arguments.add(value instanceof String s ? arena.allocateFrom(s) : value);
        }
        Object length = function("snprintf", FunctionDescriptor.of(JAVA_INT, layouts.toArray(MemoryLayout[]::new)), Linker.Option.firstVariadicArg(3)).invokeWithArguments(arguments);
        System.out.println(length + " <" + buffer.getString(0) + ">");
    }

    static boolean first = true;

    static int compare(int direction, MemorySegment a, MemorySegment b) {
        if (first) {
            first = false;
            System.gc();
            Thread.yield();
            System.out.println("called back under " + Arrays.stream(new Throwable().getStackTrace()).filter(e -> e.getClassName().equals("ForeignCalls")).map(StackTraceElement::getMethodName).limit(2).toList());
        }
        return direction * Integer.compare(a.get(JAVA_INT, 0), b.get(JAVA_INT, 0));
    }

    static void sort(int direction) {
        try (Arena arena = Arena.ofConfined()) {
            MethodHandle compare = MethodHandles.lookup().findStatic(ForeignCalls.class, "compare", COMPARISON.toMethodType().insertParameterTypes(0, int.class));
            MemorySegment stub = LINKER.upcallStub(MethodHandles.insertArguments(compare, 0, direction), COMPARISON, arena);
            MemorySegment numbers = arena.allocateFrom(JAVA_INT, new Random(4).ints(8_000).toArray());
            first = true;
            QSORT.invokeExact(numbers, 8_000L, 4L, stub);
            System.out.println("sorted from " + numbers.getAtIndex(JAVA_INT, 0) + ", hash " + Arrays.hashCode(numbers.toArray(JAVA_INT)));
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) throws Throwable {
        MemorySegment stale;
        try (Arena arena = Arena.ofConfined()) {
            hotCalls(arena);
            format(arena, "plain");
            format(arena, "%s=%d, %lx, %.0f", "key", -5, 1L << 40, 2e3);
            format(arena, "%d %d %d %ld %s %d" + " %.0f".repeat(10) + " %d", 1, 2, 3, 4L, "five", 6, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0, 11);
            stale = arena.allocateFrom("gone");
        }
        sort(1);
        Thread.startVirtualThread(() -> sort(-1)).join();
        for (MemorySegment argument : new MemorySegment[] {stale, MemorySegment.ofArray(new byte[4]), null}) {
            try {
                System.out.println((long) STRLEN.invokeExact(argument));
            } catch (RuntimeException e) {
                System.out.println("refused: " + e.getClass().getSimpleName());
            }
        }
        System.out.println("missing symbol " + LINKER.defaultLookup().find("no_such_function"));
    }
}
