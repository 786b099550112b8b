/*
 * @test
 * @summary C calls Java: nested, on its own threads, under a virtual thread, and through stubs that come and go.
 * @key stress
 * @requires jdk.version.major >= 25
 * @library lib /native/lib
 * @run main/othervm --enable-native-access=ALL-UNNAMED Upcalls
 */
/*
 * @test
 * @summary The same with the preview of java.lang.foreign.
 * @key stress
 * @requires jdk.version.major == 21
 * @library lib /native/lib
 * @compile --enable-preview --release 21 Upcalls.java
 * @run main/othervm --enable-preview --enable-native-access=ALL-UNNAMED Upcalls
 */
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntUnaryOperator;

public class Upcalls {
    static final Foreign C = new Foreign("upcalls.c");
    static final FunctionDescriptor UNARY = FunctionDescriptor.of(JAVA_INT, JAVA_INT);
    static final MethodHandle APPLY = C.function("apply", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT));
    static final MethodHandle WITH_RUBBISH = C.function("with_rubbish", FunctionDescriptor.of(JAVA_DOUBLE, ADDRESS, JAVA_INT));
    static final int[] TABLE = {2, 3, 5, 7};

    static MemorySegment stub(IntUnaryOperator function, Arena arena) throws ReflectiveOperationException {
        MethodHandle call = MethodHandles.lookup().findVirtual(IntUnaryOperator.class, "applyAsInt", UNARY.toMethodType());
        return Foreign.LINKER.upcallStub(call.bindTo(function), UNARY, arena);
    }

    static int apply(MemorySegment function, int value) {
        try {
            return (int) APPLY.invokeExact(function, value);
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    static int passTo(String name, MemorySegment function) throws Throwable {
        return (int) C.function(name, FunctionDescriptor.of(JAVA_INT, ADDRESS)).invokeExact(function);
    }

    static MemorySegment recursion;

    static int recurse(int depth) {
        String mine = "depth " + depth;
        if (depth > 0) return apply(recursion, depth - 1) + mine.length();
        System.gc();
        Thread.yield();
        return StackWalker.getInstance().walk(frames -> frames.filter(frame -> frame.getMethodName().equals("recurse")).count()).intValue() * 1000;
    }

    static double narrow(int index, byte small, long c, long d, long e, int one, int onStack, int minusOne, float half) {
        return TABLE[index] + small + TABLE[one] * 10 + TABLE[onStack] * 100 + minusOne * 1000L + half;
    }

    static void rubbish(Arena arena) throws Throwable {
        MemorySegment stub = Foreign.upcall(Upcalls.class, "narrow",
                FunctionDescriptor.of(JAVA_DOUBLE, JAVA_INT, JAVA_BYTE, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_FLOAT), arena);
        double sum = 0;
        for (int i = 0; i < 20_000; i++) sum += (double) WITH_RUBBISH.invokeExact(stub, i % 4);
        System.out.println(sum);
    }

    static void threadsOfC(Arena arena) throws Throwable {
        Set<Thread> seen = ConcurrentHashMap.newKeySet();
        MemorySegment stub = stub(value -> {
            seen.add(Thread.currentThread());
            if (value == 50 && seen.size() < 4) System.gc();
            return Integer.toString(value).length();
        }, arena);
        for (int i = 0; i < 3; i++) System.out.println(passTo("on_threads", stub));
        System.out.println(seen.size() + " threads, " + seen.stream().filter(Thread::isDaemon).count() + " daemons, "
                + seen.stream().filter(Thread::isAlive).count() + " alive, " + seen.stream().map(Thread::threadId).distinct().count() + " ids");
    }

    static WeakReference<Object> manyStubs() throws Throwable {
        long sum = 0;
        IntUnaryOperator function = null;
        for (int i = 0; i < 300; i++) {
            int addend = i;
            try (Arena arena = Arena.ofConfined()) {
                function = value -> value + addend;
                sum += apply(stub(function, arena), 1);
            }
        }
        System.out.println(sum);
        return new WeakReference<>(function);
    }

    public static void main(String[] args) throws Throwable {
        try (Arena arena = Arena.ofShared()) {
            recursion = stub(Upcalls::recurse, arena);
            System.out.println(recurse(20));
            Thread.startVirtualThread(() -> {
                Thread.yield();
                System.out.println(recurse(10));
                Thread.yield();
            }).join();
            rubbish(arena);
            threadsOfC(arena);
            System.out.println(passTo("rounding_up", stub(three -> Double.compare(1.0 / three, 1.0 / 3), arena)));
        }
        WeakReference<Object> target = manyStubs();
        System.gc();
        System.out.println("the target of a freed stub is collected: " + target.refersTo(null));
    }
}
