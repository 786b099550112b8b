/*
 * @test
 * @summary What is past one of minispot's limits is refused by name, and what is just below is not.
 * @library lib
 * @key no-compare
 * @run main/othervm Limits
 */

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.function.IntFunction;

public class Limits {
    private static final class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }

        Class<?> define(String text) {
            return define(ClassFile.parse(text).get(0).bytes);
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        byte[] huge = Arrays.copyOf(ClassFile.parse("class Huge").get(0).bytes, (64 << 20) + 1);
        expectRefusal(() -> new Loader().define(huge), "64 MB");

        chain("class T0", i -> "class T" + i + " extends T" + (i - 1), 1000, "1000 superclasses");
        chain("interface T0", i -> "interface T" + i + " implements T" + (i - 1), 1001, "1000 superinterfaces");
        diamonds(100);
        wideInstances();
    }

    private static void wideInstances() {
        StringBuilder fields = new StringBuilder();
        for (int i = 0; i < 60_000; i++) fields.append(", field f").append(i).append(":J");
        String file = new String(ClassFile.parse("class W01 extends W00" + fields).get(0).bytes, ISO_8859_1);
        IntFunction<byte[]> level = i -> file.replace("W01", "W" + (i + 10)).replace("W00", "W" + (i + 9)).getBytes(ISO_8859_1);
        Loader loader = new Loader();
        loader.define("class W10");
        for (int i = 1; i <= 17; i++) loader.define(level.apply(i));
        expectRefusal(() -> loader.define(level.apply(18)), "8 MB of fields");
    }

    private static void chain(String first, IntFunction<String> next, int legal, String limit)
            throws ClassNotFoundException {
        Loader loader = new Loader();
        loader.define(first);
        for (int i = 1; i < legal; i++) loader.define(next.apply(i));
        Class.forName("T" + (legal - 1), true, loader);
        expectRefusal(() -> loader.define(next.apply(legal)), limit);
    }

    /** A field lookup that followed every path would not end. */
    private static void diamonds(int height) throws ReflectiveOperationException {
        Loader loader = new Loader();
        loader.define("interface Left0");
        loader.define("interface Right0");
        for (int i = 1; i <= height; i++) {
            String parents = " implements Left" + (i - 1) + " Right" + (i - 1);
            loader.define("interface Left" + i + parents);
            loader.define("interface Right" + i + parents);
        }
        loader.define("class Base, field static x:I, attribute ConstantValue int:7");
        Class<?> bottom = loader.define("class public Bottom extends Base implements Left" + height
                + ", method public static run()I, getstatic Bottom.x:I, ireturn");
        if (!bottom.getDeclaredMethod("run").invoke(null).equals(7)) throw new AssertionError("wrong field");
    }

    private static void expectRefusal(Runnable definition, String limit) {
        try {
            definition.run();
        } catch (LinkageError e) {
            if (e.getMessage().contains(limit)) return;
            throw e;
        }
        throw new AssertionError("no refusal past " + limit);
    }
}
