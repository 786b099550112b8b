/*
 * @test
 * @summary MaxMetaspaceSize ends in an OutOfMemoryError that a program can recover from, or that ends the process.
 * @library /lib
 * @run main/othervm -XX:MaxMetaspaceSize=16m MetaspaceLimit
 * @run main/othervm/fail -XX:MaxMetaspaceSize=16m -XX:+ExitOnOutOfMemoryError MetaspaceLimit
 */
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;

public class MetaspaceLimit {
    public static void main(String[] args) {
        System.out.println(Scripts.metaspace().getMax());
        byte[] file = Scripts.classFile("Script", "java/lang/Object", 0);
        List<Class<?>> kept = new ArrayList<>();
        try {
            while (kept.size() < 100_000) kept.add(new Scripts.Loader().define(file));
        } catch (OutOfMemoryError e) {
            System.out.println(e.getMessage());
        }
        int fitted = kept.size();
        System.out.println(fitted > 500);
        kept.clear();

        // What is only softly reachable gives way.
        List<SoftReference<Class<?>>> cache = new ArrayList<>();
        while (cache.size() < fitted * 3 / 2) cache.add(new SoftReference<>(new Scripts.Loader().define(file)));
        System.out.println(cache.get(0).get());
    }
}
