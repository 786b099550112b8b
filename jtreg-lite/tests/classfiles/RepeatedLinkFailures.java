/*
 * @test
 * @summary A call that fails again and again takes no more metadata each time.
 * @run main/othervm RepeatedLinkFailures
 */
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.util.function.Consumer;

public class RepeatedLinkFailures {
    public static class InterfaceCall implements Consumer<Object> {
        public void accept(Object o) { ((Runnable) o).run(); }
    }

    public static class DynamicCall implements Consumer<Object> {
        public void accept(Object o) { Runnable unused = () -> {}; }
    }

    static final class Loader extends ClassLoader {
        Class<?> define(byte[] b) { return defineClass(null, b, 0, b.length); }
    }

    @SuppressWarnings("unchecked")
    static Consumer<Object> patched(String name, String pattern, String replacement) throws Exception {
        try (InputStream in = ClassLoader.getSystemResourceAsStream("RepeatedLinkFailures$" + name + ".class")) {
            String bytes = new String(in.readAllBytes(), ISO_8859_1).replaceFirst(pattern, replacement);
            return (Consumer<Object>) new Loader().define(bytes.getBytes(ISO_8859_1)).getConstructor().newInstance();
        }
    }

    static long metadata() {
        return ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getName().equals("Metaspace"))
            .findFirst().get().getUsage().getUsed();
    }

    static LinkageError failure(Consumer<Object> call, Object argument) {
        try {
            call.accept(argument);
            return null;
        } catch (LinkageError e) {
            return e;
        }
    }

    static void repeat(Consumer<Object> call) {
        System.out.println(failure(call, "").getClass());
        long before = metadata();
        for (int i = 0; i < 50_000; i++) failure(call, "");
        System.out.println("bounded " + (metadata() - before < 2_000_000));
    }

    public static void main(String[] args) throws Exception {
        // The checkcast between aload_1 and invokeinterface becomes three nops.
        Consumer<Object> uncast = patched("InterfaceCall", "(?s)\\x2b\\xc0..\\xb9", "\u002b\0\0\0\u00b9");
        repeat(uncast);
        System.out.println(failure(uncast, "").getMessage());
        System.out.println(failure(uncast, 1).getMessage());
        repeat(patched("DynamicCall", "metafactory", "nosuchthing"));
    }
}
