import java.io.Serializable;
import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.*;

/**
 * Runs while the boot image is made. Linking a call site spins a method-handle form for each shape that is new to the
 * library, which caches it; so this has one site of each common shape of lambda, concatenation and record.
 *
 * <p>Sites that do not run are linked all the same. It must not learn anything of its process: no output, files,
 * clock or locale. A nested class may not extend another.
 */
final class Warmup {
    record Text(String first, String second) {}

    record Ints(int x, int y) {}

    record Named(String name, int number) {}

    record Priced(String name, double price) {}

    record Triple(int a, int b, int c) {}

    record Doubles(double x, double y) {}

    record Mixed(String a, String b, int c, double d) {}

    record Wide(long id, String name, boolean flag) {}

    record Single(Object value) {}

    private int field;
    private String text;

    static void run() throws Throwable {
        concatenate("s", new Object(), 1, 2L, 3.0, 'c', true, 4f);
        new Warmup().makeLambdas("s", 1, 2L, 3.0, true);
        referToMethods();
        useRecords();
        if (Runtime.version().feature() >= 21) {
            reflect();
            switchOnPatterns();
        }
    }

    private static String[] concatenate(String s, Object o, int i, long l, double d, char c, boolean z, float f) {
        return new String[] {
            "a" + s, "a" + o, "a" + i, "a" + l, "a" + d, "a" + c, "a" + z, "a" + f, s + "b", i + "b", l + "b", d + "b",
            "a" + s + "b", "a" + i + "b", "a" + l + "b", "a" + d + "b", "a" + c + "b",
            s + s, s + i, s + l, s + d, s + c, s + z, i + s, c + s,
            s + " " + s, s + " " + i, s + " " + l, s + " " + d, s + " " + c, s + " " + z, i + " " + s, i + " " + i,
            i + " " + l, i + " " + d, i + " " + z, l + " " + s, l + " " + i, l + " " + l, d + " " + s, d + " " + d,
            z + " " + z, c + " " + i,
            "a" + s + " " + s + "b", "a" + s + " " + i + "b", "a" + i + " " + s + "b", "a" + i + " " + i + "b",
            s + " " + s + " " + s, s + " " + s + " " + i, s + " " + i + " " + s, s + " " + i + " " + i,
            i + " " + s + " " + s, i + " " + s + " " + i, i + " " + i + " " + s, i + " " + i + " " + i,
            s + " " + i + " " + l, s + " " + i + " " + d, s + " " + l + " " + l, s + " " + s + " " + d,
            d + " " + d + " " + d, l + " " + l + " " + l,
            s + " " + s + " " + s + " " + s, s + " " + i + " " + i + " " + i, i + " " + i + " " + i + " " + i,
            s + " " + i + " " + s + " " + i, s + " " + s + " " + s + " " + s + " " + s,
        };
    }

    private Object[] makeLambdas(String s, int i, long l, double d, boolean z) {
        Object o = new Object();
        return new Object[] {
            (Runnable) () -> {}, (Runnable) () -> s.length(), (Runnable) () -> field++, (Runnable) () -> field += i,
            (Runnable) () -> s.equals(o), (Runnable) () -> s.charAt(i), (Runnable) () -> Integer.signum(i),
            (Runnable) () -> Long.signum(l), (Runnable) () -> Math.abs(d), (Runnable) () -> Boolean.hashCode(z),
            (Runnable) () -> field += s.length(), (Runnable) () -> field += s.indexOf(o.toString()),
            (Runnable) () -> s.substring(i).equals(o), (Callable<Object>) () -> s, (Supplier<Object>) () -> "a",
            (Supplier<Object>) () -> i, (Supplier<Object>) () -> field, (Supplier<Object>) () -> s + o,
            (BooleanSupplier) () -> z, (IntSupplier) () -> i, (LongSupplier) () -> l, (DoubleSupplier) () -> d,
            (Consumer<Object>) x -> {}, (Consumer<Object>) x -> s.equals(x), (Consumer<Object>) x -> field++,
            (BiConsumer<Object, Object>) (x, y) -> {}, (BiConsumer<Object, Object>) (x, y) -> s.equals(x),
            (Function<Object, Object>) x -> x, (Function<Object, Object>) x -> s, (Function<Object, Object>) x -> i,
            (Function<Object, Object>) x -> field, (BinaryOperator<Object>) (x, y) -> x,
            (BinaryOperator<Object>) (x, y) -> s, (Predicate<Object>) x -> true, (Predicate<Object>) x -> x == s,
            (Predicate<String>) x -> x.length() < i, (Predicate<Double>) x -> x < d,
            (BiPredicate<Object, Object>) (x, y) -> x == y, (Comparator<Object>) (x, y) -> 0,
            (Comparator<Object>) (x, y) -> s.length(), (Comparator<Object> & Serializable) (x, y) -> 1,
            (ToIntFunction<Object>) x -> 0, (ToLongFunction<Object>) x -> 0, (ToDoubleFunction<Object>) x -> 0,
            (IntFunction<Object>) x -> x, (IntFunction<Object>) x -> s, (IntConsumer) x -> {},
            (IntConsumer) x -> s.charAt(x), (IntPredicate) x -> x > 0, (IntPredicate) x -> x > i,
            (IntUnaryOperator) x -> x, (IntUnaryOperator) x -> x + i, (IntUnaryOperator) x -> s.charAt(x),
            (IntBinaryOperator) (x, y) -> x, (LongUnaryOperator) x -> x, (LongBinaryOperator) (x, y) -> x,
            (DoubleUnaryOperator) x -> x, (DoubleBinaryOperator) (x, y) -> x, (IntToLongFunction) x -> x,
            (IntToDoubleFunction) x -> x,
        };
    }

    private static Object[] referToMethods() {
        List<Object> list = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        return new Object[] {
            (Supplier<Object>) ArrayList::new, (Function<String, Object>) StringBuilder::new,
            (BiFunction<String, Integer, Object>) Named::new, (BiFunction<String, String, Object>) Text::new,
            (IntFunction<Object>) String[]::new, (Function<String, String>) String::trim,
            (Function<Object, String>) String::valueOf, (Function<Map.Entry<Object, Object>, Object>) Map.Entry::getKey,
            (Function<String, Integer>) Integer::parseInt, (Predicate<String>) String::isEmpty,
            (Predicate<List<Object>>) List::isEmpty, (ToIntFunction<String>) String::length,
            (ToIntFunction<List<Object>>) List::size, (ToLongFunction<Wide>) Wide::id,
            (ToDoubleFunction<Priced>) Priced::price, (Comparator<String>) String::compareTo,
            (BinaryOperator<Integer>) Integer::sum, (BinaryOperator<Long>) Long::sum, (Consumer<Object>) list::add,
            (Consumer<Object>) text::append, (IntConsumer) text::setLength, (Runnable) text::trimToSize,
            (Consumer<Throwable>) new Throwable()::addSuppressed,
        };
    }

    /** From JDK 21 on, reflection runs on method handles. */
    private static void reflect() throws ReflectiveOperationException {
        Warmup warmup = Warmup.class.getDeclaredConstructor().newInstance();
        for (Field field : new Field[] {Warmup.class.getDeclaredField("field"), Warmup.class.getDeclaredField("text")}) {
            field.set(warmup, field.get(warmup));
        }
        Boolean.class.getField("TRUE").get(null);
        Named named = Named.class.getDeclaredConstructor(String.class, int.class).newInstance("a", 1);
        Single.class.getDeclaredConstructor(Object.class).newInstance(named);
        Named.class.getMethod("name").invoke(named);
        Named.class.getMethod("number").invoke(named);
        Named.class.getMethod("equals", Object.class).invoke(named, named);
        List<Object> list = new ArrayList<>();
        List.class.getMethod("clear").invoke(list);
        List.class.getMethod("add", int.class, Object.class).invoke(list, 0, named);
        Warmup.class.getDeclaredMethod("referToMethods").invoke(null);
        Arrays.class.getMethod("toString", Object[].class).invoke(null, (Object) list.toArray());
    }

    /** Does what javac makes of such a switch, which the oldest release has no syntax for. */
    private static void switchOnPatterns() throws Throwable {
        MethodType type = MethodType.methodType(int.class, Object.class, int.class);
        Method bootstrap = Class.forName("java.lang.runtime.SwitchBootstraps")
                .getMethod("typeSwitch", MethodHandles.Lookup.class, String.class, MethodType.class, Object[].class);
        Object[] labels = {Text.class, Ints.class, "a", 1, String.class};
        CallSite site = (CallSite) bootstrap.invoke(null, MethodHandles.lookup(), "typeSwitch", type, labels);
        int ignored = (int) site.getTarget().invokeExact((Object) "b", 0);
    }

    private static void useRecords() {
        Object[] records = {
            new Text("a", "b"), new Ints(1, 2), new Named("a", 1), new Priced("a", 1), new Triple(1, 2, 3),
            new Doubles(1, 2), new Mixed("a", "b", 1, 2), new Wide(1, "a", true), new Single("a"),
        };
        for (Object record : records) {
            record.equals(record);
            record.hashCode();
        }
    }
}
