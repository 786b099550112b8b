import java.lang.instrument.*;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.jar.JarFile;

/** The agent of JavaAgents. It replaces a text in the class Motto by one as long, and one in a class of the JDK. */
public record Renamer(String from, String to) implements ClassFileTransformer {
    public static void premain(String options, Instrumentation instrumentation) throws Exception {
        String[] texts = options.split(">");
        instrumentation.addTransformer(new Renamer(texts[0], texts[1]), instrumentation.isRetransformClassesSupported());
        instrumentation.appendToBootstrapClassLoaderSearch(new JarFile("extra.jar"));
        System.out.println(options + " " + instrumentation.isModifiableClass(String.class) + " " + instrumentation.getObjectSize(new long[3]));
    }

    public static void agentmain(String options, Instrumentation instrumentation) throws Exception {
        premain("first.>later.", instrumentation);
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
        if (name.equals("Motto")) return replace(bytes, from, to);
        return name.equals("java/util/concurrent/Phaser") ? replace(bytes, " parties = ", " PARTIES = ") : null;
    }

    static byte[] replace(byte[] bytes, String from, String to) {
        return new String(bytes, StandardCharsets.ISO_8859_1).replace(from, to).getBytes(StandardCharsets.ISO_8859_1);
    }
}
