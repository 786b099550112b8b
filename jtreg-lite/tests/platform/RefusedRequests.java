/*
 * @test
 * @summary Bad requests to reflection, class loading, threads and method handles fail with the usual class and message.
 * @key stress
 * @run main/othervm RefusedRequests
 */
import java.io.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;

public class RefusedRequests {
    interface Request { Object run() throws Throwable; }
    interface Shape { int sides(); default int corners() { return sides(); } static int none() { return 0; } }
    static abstract class Polygon implements Shape { public Polygon() {} }
    static class Square extends Polygon { int size; static long made; final int fixed = Integer.parseInt("4"); public int sides() { return 4; } private void secret() {} }
    static class Broken { static final int VALUE = Integer.parseInt("x"); }
    static class Fatal { static final int VALUE; static { if (true) throw new AssertionError("fatal"); } }
    record Pair(int left, String right) {}
    enum Colour { RED }

    static class Definer extends ClassLoader {
        Definer() { super("definer", null); }
        Class<?> define(String name, byte[] bytes) { return defineClass(name, bytes, 0, bytes.length); }
        Class<?> loaded(String name) { return findLoadedClass(name); }
    }

    static int number;

    static void show(Request request) {
        String result;
        try {
            result = Arrays.deepToString(new Object[] {request.run()});
        } catch (Throwable thrown) {
            result = thrown.toString();
            for (Throwable cause = thrown.getCause(); cause != null; cause = cause.getCause()) result += " <- " + cause;
        }
        System.out.println(++number + " " + result.replaceAll("@\\p{XDigit}+|0x\\p{XDigit}+|\\$\\$Lambda\\$\\d+", "#"));
    }

    static byte[] bytesOf(Class<?> type) throws IOException {
        try (InputStream in = RefusedRequests.class.getResourceAsStream(type.getName() + ".class")) { return in.readAllBytes(); }
    }

    static void names() {
        for (String name : List.of("", "int", "[", "[V", "[I", "[[Z", "[Lx;", "[Ljava.lang.String;", "[Ljava.lang.String", "[Ljava/lang/String;", "java/lang/String", "Ljava.lang.String;",
                "java.lang.Nothing", "java.lang.string", "java.sql.Date", "a..b", ".", "[II", "[L;", "[".repeat(256) + "I", "\u00e9\u4e16", "module-info", "x".repeat(70_000))) {
            show(() -> { try { return Class.forName(name); } catch (ClassNotFoundException e) { return name.length() > 200 ? e.getClass() : e; } });
            show(() -> { try { return Class.forName(name, false, null); } catch (ClassNotFoundException e) { return name.length() > 200 ? e.getClass() : e; } });
        }
        for (int i = 0; i < 2; i++) {
            show(() -> Broken.VALUE);
            show(() -> Class.forName("RefusedRequests$Fatal"));
        }
    }

    static void definitions() throws Exception {
        byte[] shape = bytesOf(Shape.class), polygon = bytesOf(Polygon.class), pair = bytesOf(Pair.class);
        show(() -> new Definer().define("Other", shape));
        show(() -> new Definer().define(null, polygon));
        show(() -> new Definer().define("java.lang.Shape", shape));
        show(() -> new Definer().define(null, new byte[0]));
        Definer definer = new Definer();
        for (byte[] bytes : List.of(shape, shape, polygon, polygon, pair, pair)) show(() -> definer.define(null, bytes));
        show(() -> definer.define(null, bytesOf(Square.class)).getDeclaringClass());
        show(() -> definer.loaded("RefusedRequests$Square").getNestHost());
        show(() -> (Shape) MethodHandles.privateLookupIn(definer.loaded("RefusedRequests$Square"), MethodHandles.lookup()).findConstructor(definer.loaded("RefusedRequests$Square"), MethodType.methodType(void.class)).invoke());
        for (String name : List.of("java.lang.Object", "java.util.BitSet", "[I", "", "[LRefusedRequests$Pair;")) show(() -> definer.loaded(name));
        show(() -> MethodHandles.lookup().defineClass(shape));
        show(() -> MethodHandles.lookup().defineHiddenClass(bytesOf(Square.class), true).lookupClass().getDeclaringClass());
        show(() -> MethodHandles.lookup().defineHiddenClass(bytesOf(Square.class), true).lookupClass().getSimpleName());
        show(() -> MethodHandles.lookup().defineHiddenClass(bytesOf(Square.class), true).lookupClass().arrayType().descriptorString());
        show(() -> MethodHandles.lookup().defineHiddenClass(bytesOf(Square.class), true).lookupClass().arrayType().getName());
        show(() -> Class.forName("RefusedRequests$Pair", false, new ClassLoader(null) { public Class<?> loadClass(String name) { return null; } }));
        show(() -> Class.forName("RefusedRequests$Pair", false, new ClassLoader(null) { public Class<?> loadClass(String name) { return String.class; } }));
    }

    static void arrays() {
        show(() -> Array.get(new int[1], 1));
        show(() -> Array.get("text", 0));
        show(() -> Array.getLength(null));
        show(() -> Array.getInt(new long[1], 0));
        show(() -> Array.getInt(new Integer[] {1}, 0));
        show(() -> Array.getDouble(new char[] {'a'}, 0));
        show(() -> Array.getBoolean(new byte[1], 0));
        for (Object value : new Object[] {null, "text", 1L, (short) 2, true}) {
            show(() -> { int[] array = new int[1]; Array.set(array, 0, value); return array; });
            show(() -> { Array.set(new int[1], 3, value); return null; });
            show(() -> { Number[] array = new Number[1]; Array.set(array, 0, value); return array; });
        }
        show(() -> { Array.setInt(new Object[1], 0, 1); return null; });
        show(() -> { Array.setInt(new byte[1], 5, 1); return null; });
        show(() -> Array.newInstance(void.class, 1));
        show(() -> Array.newInstance(null, 1));
        show(() -> Array.newInstance(int.class, -3));
        show(() -> Array.newInstance(int.class, 0, -3));
        show(() -> Array.newInstance(int.class, new int[0]));
        show(() -> Array.newInstance(int.class, new int[256]));
        show(() -> Array.newInstance(int[].class, new int[255]));
        show(() -> Array.newInstance(long.class, Integer.MAX_VALUE));
        show(() -> void.class.arrayType());
    }

    static void members() throws Exception {
        Method sides = Shape.class.getMethod("sides"), abs = Math.class.getMethod("abs", long.class);
        for (int round = 0; round < 2; round++) {
            show(() -> sides.invoke(null));
            show(() -> sides.invoke("text"));
            show(() -> sides.invoke(new Square(), 1));
            for (Object value : new Object[] {null, 1.5, 'a', "text"}) show(() -> abs.invoke(null, value));
            for (int i = 0; i < 20; i++) number += (int) sides.invoke(new Square()) - (long) abs.invoke(null, -4);
        }
        show(() -> Polygon.class.getConstructor().newInstance());
        show(() -> MethodHandle.class.getMethod("invoke", Object[].class).invoke(MethodHandles.zero(int.class), (Object) new Object[0]));
        show(() -> MethodHandle.class.getMethod("invokeExact", Object[].class).invoke(MethodHandles.zero(int.class), (Object) new Object[0]));
        show(() -> { Field left = Pair.class.getDeclaredField("left"); left.setAccessible(true); left.set(new Pair(1, ""), 2); return null; });
        show(() -> { Constructor<?> make = Colour.class.getDeclaredConstructors()[0]; make.setAccessible(true); return make.newInstance("BLUE", 1); });
        for (Class<?> type : List.of(int.class, void.class, int[].class, Shape[][].class, Shape.class, Colour.class, Pair.class, Polygon.class)) {
            show(() -> List.of(type.getModifiers(), type.getDeclaredFields().length, type.getDeclaredMethods().length, type.getConstructors().length, type.getClasses().length, type.getNestHost(),
                    type.getNestMembers().length > 1, String.valueOf(type.getSuperclass()), List.of(type.getInterfaces()), String.valueOf(type.getSigners()), type.getModule().isNamed(), type.isSealed(), type.desiredAssertionStatus(),
                    type.getProtectionDomain().getCodeSource() == null));
        }
    }

    static void handles() {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodType toInt = MethodType.methodType(int.class), nothing = MethodType.methodType(void.class);
        show(() -> lookup.findVirtual(Square.class, "absent", toInt));
        show(() -> lookup.findStatic(Square.class, "sides", toInt));
        show(() -> lookup.findVirtual(Shape.class, "none", toInt));
        show(() -> lookup.findStatic(Square.class, "none", toInt));
        show(() -> lookup.findVirtual(Square.class, "<init>", nothing));
        show(() -> lookup.findConstructor(Shape.class, nothing));
        show(() -> lookup.findConstructor(Polygon.class, nothing).invoke());
        show(() -> lookup.findGetter(Square.class, "made", long.class));
        show(() -> lookup.findStaticGetter(Square.class, "size", int.class));
        show(() -> lookup.findGetter(Square.class, "size", long.class));
        show(() -> lookup.findGetter(int[].class, "length", int.class));
        show(() -> lookup.findSetter(Square.class, "fixed", int.class));
        show(() -> lookup.findVirtual(int.class, "hashCode", toInt));
        show(() -> lookup.findVirtual(String.class, "isLatin1", MethodType.methodType(boolean.class)));
        show(() -> lookup.findGetter(String.class, "hash", int.class));
        show(() -> MethodHandles.publicLookup().findVirtual(Square.class, "sides", toInt));
        show(() -> lookup.findStatic(Class.forName("jdk.internal.misc.VM"), "initLevel", toInt));
        show(() -> lookup.findVirtual(int[].class, "clone", MethodType.methodType(Object.class)).invoke(new int[] {7}));
        show(() -> lookup.findVirtual(Shape.class, "hashCode", toInt).invoke((Shape) null));
        show(() -> lookup.findVirtual(Shape.class, "sides", toInt).invoke((Object) "text"));
        show(() -> lookup.findStaticGetter(Broken.class, "VALUE", int.class).invoke());
        for (Class<?> owner : List.of(Shape.class, Polygon.class, Square.class)) {
            for (String name : List.of("sides", "corners", "hashCode")) show(() -> lookup.revealDirect(lookup.findVirtual(owner, name, toInt)));
        }
        show(() -> lookup.revealDirect(lookup.findVirtual(Square.class, "secret", nothing)));
        show(() -> lookup.revealDirect(lookup.findVirtual(String.class, "length", toInt)));
        show(() -> lookup.revealDirect(lookup.unreflect(Shape.class.getMethod("corners"))));
        show(() -> MethodHandles.privateLookupIn(Square.class, lookup).findSpecial(Polygon.class, "corners", toInt, Square.class).invoke(new Square()));
        show(() -> lookup.findStatic(MethodHandles.class, "lookup", MethodType.methodType(MethodHandles.Lookup.class)).invoke());
        show(() -> lookup.findStatic(Class.class, "forName", MethodType.methodType(Class.class, String.class)).invoke("RefusedRequests$Pair"));
    }

    static void threads() {
        Object lock = new Object();
        show(() -> { lock.wait(); return null; });
        show(() -> { lock.notifyAll(); return null; });
        show(() -> { synchronized (lock) { lock.wait(-1); } return null; });
        show(() -> { Thread.sleep(-1); return null; });
        show(() -> { Thread.currentThread().interrupt(); Thread.sleep(0); return null; });
        show(() -> { Thread.currentThread().interrupt(); synchronized (lock) { lock.wait(1); } return null; });
        show(() -> Thread.holdsLock(null));
        show(() -> new Thread().getStackTrace());
        show(() -> { Thread tiny = new Thread(null, () -> System.out.println("tiny"), "tiny", 1); tiny.start(); tiny.join(); return tiny.getState(); });
        show(() -> new TreeSet<>(Thread.getAllStackTraces().keySet().stream().map(Thread::getName).filter(name -> name.matches("main|Reference Handler|Finalizer|Signal Dispatcher|Common-Cleaner")).toList()));
    }

    public static void main(String[] args) throws Exception {
        names();
        definitions();
        arrays();
        members();
        handles();
        threads();
    }
}
