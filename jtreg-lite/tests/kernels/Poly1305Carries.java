/*
 * @test
 * @summary Poly1305 gives the library's tags for tiny and huge keys and blocks, whose carries random data never makes.
 * @run main/othervm -Xbatch --add-opens java.base/com.sun.crypto.provider=ALL-UNNAMED Poly1305Carries
 */
import java.lang.reflect.Method;
import java.security.Key;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Arrays;
import java.util.Random;
import javax.crypto.spec.SecretKeySpec;

public class Poly1305Carries {
    static final Random RANDOM = new Random(1);

    /** A number of 16 bytes just above zero, or just below 2^128. */
    static void putExtreme(byte[] bytes, int at) {
        Arrays.fill(bytes, at, at + 16, (byte) -RANDOM.nextInt(2));
        bytes[at] ^= (byte) RANDOM.nextInt(6);
    }

    static Method methodOf(Class<?> type, String name, Class<?>... parameters) throws NoSuchMethodException {
        Method method = type.getDeclaredMethod(name, parameters);
        method.setAccessible(true);
        return method;
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Class<?> type = Class.forName("com.sun.crypto.provider.Poly1305");
        var constructor = type.getDeclaredConstructor();
        constructor.setAccessible(true);
        Object mac = constructor.newInstance();
        Method init = methodOf(type, "engineInit", Key.class, AlgorithmParameterSpec.class);
        Method update = methodOf(type, "engineUpdate", byte[].class, int.class, int.class);
        Method finish = methodOf(type, "engineDoFinal");
        long hash = 0;
        for (int i = 0; i < 30_000; i++) {
            byte[] key = new byte[32];
            putExtreme(key, 0);
            if (key[0] == 0) key[0] = 1;
            key[16] = 1;
            byte[] message = new byte[16 * (i % 10 == 0 ? 24 + i % 53 : 1 + i % 6)];
            for (int at = 0; at < message.length; at += 16) putExtreme(message, at);
            init.invoke(mac, new SecretKeySpec(key, "Poly1305"), null);
            int cut = RANDOM.nextInt(message.length);
            update.invoke(mac, message, 0, cut);
            update.invoke(mac, message, cut, message.length - cut);
            hash = hash * 31 + Arrays.hashCode((byte[]) finish.invoke(mac));
        }
        System.out.println(hash);
    }
}
