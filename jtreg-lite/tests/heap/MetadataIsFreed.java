/*
 * @test
 * @summary A failed definition keeps no metadata, free metadata serves larger classes, and a tiny loader is cheap.
 * @library /lib
 * @key no-compare
 * @run main/othervm -XX:MaxMetaspaceSize=24m MetadataIsFreed
 */
import java.lang.invoke.MethodHandles;
import java.util.concurrent.Callable;

public class MetadataIsFreed {
    static final String OBJECT = "java/lang/Object";

    static class Secret {}

    static void failOften(Class<? extends Throwable> expected, Callable<?> definition) {
        long before = 0;
        for (int i = 0; i < 200; i++) {
            if (i == 10) before = Scripts.metaspace().getUsed();
            try {
                definition.call();
            } catch (Throwable thrown) {
                ChildVm.check(thrown.getClass() == expected, thrown + " is no " + expected);
                continue;
            }
            throw new AssertionError("no " + expected);
        }
        long growth = Scripts.metaspace().getUsed() - before;
        ChildVm.check(growth < 500_000, "each " + expected + " keeps " + growth / 190 + " bytes");
    }

    static void failedDefinitions() {
        Scripts.Loader loader = new Scripts.Loader();
        byte[] good = Scripts.classFile("Good", OBJECT, 20);
        byte[] cutOff = java.util.Arrays.copyOf(good, good.length - 1);
        byte[] orphan = Scripts.classFile("Orphan", "not/Installed", 20);
        byte[] intruder = Scripts.classFile("Intruder", "MetadataIsFreed$Secret", 20);
        loader.define(good);
        failOften(ClassFormatError.class, () -> loader.define(cutOff));
        failOften(NoClassDefFoundError.class, () -> loader.define(orphan));
        failOften(IllegalAccessError.class, () -> loader.define(intruder));
        failOften(LinkageError.class, () -> loader.define(good));
        failOften(NoClassDefFoundError.class, () -> MethodHandles.lookup().defineHiddenClass(orphan, false));
        failOften(NoClassDefFoundError.class,
                () -> MethodHandles.lookup().defineHiddenClass(orphan, false, MethodHandles.Lookup.ClassOption.STRONG));
    }

    static void tinyLoaders() {
        byte[] file = Scripts.classFile("Tiny", OBJECT, 0);
        Class<?>[] kept = new Class<?>[2000];
        System.gc();
        long before = Scripts.metaspace().getUsed();
        for (int i = 0; i < kept.length; i++) kept[i] = new Scripts.Loader().define(file);
        long each = (Scripts.metaspace().getUsed() - before) / kept.length;
        ChildVm.check(each > 0 && each < 4096, "a tiny loader takes " + each + " bytes");
        java.lang.ref.Reference.reachabilityFence(kept);
    }

    // Several times the limit goes through, in classes that no earlier one has left room for.
    static void growingClasses() {
        for (int kilobytes = 16; kilobytes <= 4096; kilobytes *= 4) {
            byte[] file = Scripts.classFile("Script", OBJECT, kilobytes);
            for (int i = 0; i < 12_000 / kilobytes; i++) new Scripts.Loader().define(file);
        }
    }

    public static void main(String[] args) {
        failedDefinitions();
        tinyLoaders();
        growingClasses();
    }
}
