/*
 * @test
 * @summary Loader constraints, racing and reentrant loaders, and classes that lose access, fail in the usual way.
 * @run main/othervm LoaderPuzzles
 */
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;

public class LoaderPuzzles {
    public static class Token {}
    public static class Service { public static Token shared = new Token(); public static Token make() { return new Token(); } public void take(Token token) {} }
    public interface Taker { void take(Token token); }
    public static class Caller implements Runnable { public void run() { new Token(); Service.make(); } }
    public static class LateCaller implements Runnable { public void run() { Service.make(); new Token(); } }
    public static class Reader implements Runnable { public void run() { new Token(); Service.shared.hashCode(); } }
    public static class Overrider extends Service implements Runnable { public void take(Token token) {} public void run() { new Token(); } }
    public static class Implementer implements Taker, Runnable { public void take(Token token) {} public void run() { new Token(); } }
    static class Shy { static int count; }
    public static class Neighbour implements Runnable { public void run() { Shy.count++; } }
    public static class Heir extends Shy implements Runnable { public void run() {} }
    public static class Guarded { protected static void guarded() {} private static int secret; }
    public static class Intruder implements Runnable { public void run() { Guarded.guarded(); } }
    public static class FormerNestmate implements Runnable { public void run() { Guarded.secret++; } }
    public static class Caster implements Runnable { public void run() { Token token = (Token) System.getProperties().get("token"); } }
    public static class Orphan implements Runnable { public void run() { new Token(); } }
    public static class Hen extends Egg implements Runnable { public void run() {} }
    public static class Egg extends Ovo {}
    public static class Ovo {}

    static byte[] bytesOf(String name) {
        try (InputStream in = LoaderPuzzles.class.getResourceAsStream(name + ".class")) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    // Defines the named classes itself, and leaves the others to its parent.
    static class Selfish extends ClassLoader {
        static { registerAsParallelCapable(); }
        final List<String> own;
        final List<String> asked = Collections.synchronizedList(new ArrayList<>());

        Selfish(String... names) {
            super("selfish", LoaderPuzzles.class.getClassLoader());
            own = Arrays.stream(names).map(name -> "LoaderPuzzles$" + name).toList();
        }

        byte[] bytes(String name) throws ClassNotFoundException { return bytesOf(name); }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            asked.add(name);
            if (!own.contains(name)) return super.loadClass(name, resolve);
            synchronized (getClassLoadingLock(name)) {
                Class<?> loaded = findLoadedClass(name);
                if (loaded != null) return loaded;
                byte[] bytes = bytes(name);
                return defineClass(name, bytes, 0, bytes.length);
            }
        }

        Runnable first() throws Exception { return (Runnable) loadClass(own.get(0)).getConstructor().newInstance(); }
    }

    static void attempt(Selfish loader) {
        for (int i = 0; i < 2; i++) {
            try {
                loader.first().run();
                System.out.println(loader.own.get(0) + " ran");
            } catch (Throwable thrown) {
                System.out.println(thrown.toString().replaceAll("@(0x)?\\p{XDigit}+", "@").replaceAll(", \\(Type .*", "") + (thrown.getCause() == null ? "" : " <- " + thrown.getCause()));
            }
        }
    }

    static void racingLoads() throws Exception {
        Selfish loader = new Selfish("Orphan", "Token");
        Runnable orphan = loader.first();
        ExecutorService pool = Executors.newFixedThreadPool(6);
        Set<Object> classes = new HashSet<>();
        for (Future<Class<?>> each : pool.invokeAll(Collections.<Callable<Class<?>>>nCopies(24, () -> { orphan.run(); return Class.forName("LoaderPuzzles$Token", true, loader); }))) classes.add(each.get());
        pool.shutdown();
        System.out.println("classes after a race: " + classes.size());
    }

    public static void main(String[] args) throws Exception {
        System.getProperties().put("token", Service.make());
        for (String name : List.of("Caller", "LateCaller", "Reader", "Overrider", "Implementer", "Caster")) attempt(new Selfish(name, "Token"));
        for (String name : List.of("Neighbour", "Heir", "Intruder", "FormerNestmate")) attempt(new Selfish(name));
        attempt(new Selfish("Hen", "Egg") {
            byte[] bytes(String name) { return new String(bytesOf(name), StandardCharsets.ISO_8859_1).replace("$Ovo", "$Hen").getBytes(StandardCharsets.ISO_8859_1); }
        });
        for (Supplier<Throwable> failure : List.<Supplier<Throwable>>of(() -> new ClassNotFoundException("lost"), () -> new IllegalStateException("odd"), () -> new LinkageError("bad"))) {
            Selfish loader = new Selfish("Orphan", "Token") {
                boolean hasFailed;
                byte[] bytes(String name) {
                    if (name.endsWith("Token") && !hasFailed) {
                        hasFailed = true;
                        LoaderPuzzles.<RuntimeException>raise(failure.get());
                    }
                    return bytesOf(name);
                }
            };
            attempt(loader);
            System.out.println(loader.asked);
        }
        racingLoads();
    }

    @SuppressWarnings("unchecked")
    static <T extends Throwable> void raise(Throwable thrown) throws T { throw (T) thrown; }
}
