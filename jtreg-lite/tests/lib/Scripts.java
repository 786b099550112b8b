import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryUsage;

/** Classes to throw away, and the memory that they take. */
public class Scripts {
    public static class Loader extends ClassLoader {
        public Class<?> define(byte[] file) { return defineClass(null, file, 0, file.length); }
    }

    /** An empty class whose pool has about this many kilobytes of text. */
    public static byte[] classFile(String name, String superclass, int kilobytes) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeInt(0xCAFEBABE);
            out.writeInt(52);
            out.writeShort(5 + kilobytes);
            out.writeByte(1); out.writeUTF(name);
            out.writeByte(7); out.writeShort(1);
            out.writeByte(1); out.writeUTF(superclass);
            out.writeByte(7); out.writeShort(3);
            for (int i = 0; i < kilobytes; i++) { out.writeByte(1); out.writeUTF(i + "x".repeat(1020)); }
            for (int word : new int[] {0x21, 2, 4, 0, 0, 0, 0}) out.writeShort(word);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    public static byte[] bytesOf(String name) throws IOException {
        try (InputStream in = ClassLoader.getSystemResourceAsStream(name + ".class")) {
            return in.readAllBytes();
        }
    }

    public static MemoryUsage metaspace() {
        return ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getName().equals("Metaspace"))
                .findFirst().get().getUsage();
    }
}
