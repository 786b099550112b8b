/*
 * @test
 * @summary A hidden class that is not strong is unloaded while its loader lives, but not while anything uses it.
 * @requires vm.compMode != "Xint"
 * @run main/othervm -Xmx512m UnloadingHiddenClasses
 */
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.lang.management.ManagementFactory;
import java.lang.ref.*;
import java.util.function.*;

class Doubler implements IntUnaryOperator {
    public int applyAsInt(int value) {
        if (value < 0) throw new IllegalArgumentException("negative");
        return 2 * value;
    }
}

public class UnloadingHiddenClasses {
    static byte[] bytes;
    static Object user;

    static Class<?> define(ClassOption... options) throws Exception { return MethodHandles.lookup().defineHiddenClass(bytes, true, options).lookupClass(); }
    static IntUnaryOperator create(Class<?> type) throws Exception { return (IntUnaryOperator) type.getDeclaredConstructor().newInstance(); }

    static boolean isGone(Reference<?> reference) throws Exception {
        for (int i = 0; i < 5 && !reference.refersTo(null); i++) {
            System.gc();
            Thread.sleep(10);
        }
        return reference.refersTo(null);
    }

    interface Use { Object of(Class<?> type) throws Exception; }

    static Reference<?> defineAndUse(Use use, ClassOption... options) throws Exception {
        Class<?> type = define(options);
        user = use.of(type);
        return new WeakReference<>(type);
    }

    static void check(String name, Use use, ClassOption... options) throws Exception {
        Reference<?> type = defineAndUse(use, options);
        System.out.print(name + ": gone " + isGone(type));
        user = null;
        System.out.println(", and without it " + isGone(type));
    }

    static long sum(IntUnaryOperator operator, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) sum += operator.applyAsInt(i);
        return sum;
    }

    public static void main(String[] args) throws Exception {
        try (var in = Doubler.class.getResourceAsStream("Doubler.class")) { bytes = in.readAllBytes(); }
        check("nothing", type -> null);
        check("strong", type -> null, ClassOption.STRONG);
        check("nestmate", type -> null, ClassOption.NESTMATE);
        check("instance", type -> create(type));
        check("array", type -> java.lang.reflect.Array.newInstance(type, 1));
        check("array class", type -> type.arrayType());

        long total = 0;
        for (int round = 0; round < 8; round++) {
            total += sum(create(define()), 30_000);
            System.gc();
        }
        System.out.println(total);

        // The heap is far from full, so only the growth of metadata can bring a collection about.
        long unloaded = ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount();
        for (int i = 0; i < 40_000; i++) define();
        System.out.println("unloaded unasked " + (ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount() > unloaded + 1000));
    }
}
