/*
 * @test
 * @summary A security manager is asked about every class that code names, unless that code's domain has had it before.
 * @requires jdk.version.major <= 23
 * @run main/othervm -Djava.security.manager=allow PackageAccess
 * @run main/othervm -Djava.security.manager PackageAccess default
 */
/*
 * @test
 * @summary The same from the boot image, which that property rules out. Only JDK 17 allows a manager without it.
 * @requires jdk.version.major <= 17
 * @run main/othervm PackageAccess
 */
import java.security.Permission;
import java.text.*;
import java.util.function.Function;

@SuppressWarnings("removal")
public class PackageAccess {
    static class Guard extends SecurityManager {
        @Override
        public void checkPermission(Permission permission) {}

        @Override
        public void checkPackageAccess(String name) {
            if (name.equals("java.text")) throw new SecurityException(name);
        }
    }

    static class Extends extends ParsePosition { Extends() { super(0); } }

    static abstract class Implements implements CharacterIterator { public abstract Object clone(); }

    static class HasField { Bidi field; }

    static class HasMethod { void take(Bidi[] argument) {} }

    static class NeedsVerifying {
        static Exception widen(ParseException exception) { return exception; }
    }

    static class Early {
        static Object use() { return new Annotation("early"); }
    }

    static class Late {
        static Object useAgain() { return new Annotation("late").getValue(); }
    }

    /** Compiled before there is a manager, and before its rare branch has run. */
    static int mostlyHarmless(boolean isRare) { return isRare ? new FieldPosition(7).getField() : 1; }

    interface Attempt { Object run() throws Throwable; }

    static void attempt(String what, Attempt attempt) {
        try {
            System.out.println(what + ": allowed, " + attempt.run());
        } catch (Throwable e) {
            System.out.println(what + ": " + e);
        }
    }

    static void underDefaultManager() {
        attempt("by name", () -> Class.forName("sun.misc.Unsafe"));
        attempt("by the loader", () -> ClassLoader.getSystemClassLoader().loadClass("sun.misc.Unsafe"));
        attempt("by the platform loader", () -> Class.forName("sun.misc.Unsafe", false, ClassLoader.getPlatformClassLoader()));
        attempt("in bytecode", () -> new sun.misc.Signal("TERM"));
        attempt("an open package", () -> new Annotation(1).getValue());
    }

    static void underOwnManager() throws Exception {
        Early.use();
        // The library's own use of a class grants nothing to the program.
        String.format("%,d", 1000);
        ClassLoader own = PackageAccess.class.getClassLoader();
        for (String name : "FieldPosition Bidi ParsePosition CharacterIterator ParseException Normalizer".split(" ")) {
            own.loadClass("java.text.".concat(name));
        }
        int sum = 0;
        for (int i = 0; i < 20_000; i++) sum += mostlyHarmless(false);
        System.out.println(sum);
        System.setSecurityManager(new Guard());

        attempt("new", () -> new ParsePosition(0));
        attempt("static call", () -> DecimalFormatSymbols.getInstance());
        attempt("literal", () -> Normalizer.class);
        attempt("array", () -> new Bidi[1][1].length);
        attempt("cast", () -> (Bidi) (Object) own);
        attempt("method reference", () -> (Function<Integer, Object>) ParsePosition::new);
        attempt("by name", () -> Class.forName("java.text.Bidi"));
        attempt("array by name", () -> Class.forName("[[Ljava.text.Bidi;"));
        attempt("superclass", () -> Class.forName("PackageAccess$Extends"));
        attempt("superinterface", () -> Class.forName("PackageAccess$Implements"));
        attempt("field's type", () -> HasField.class.getDeclaredFields().length);
        attempt("parameter's type", () -> HasMethod.class.getDeclaredMethods().length);
        attempt("verifier", () -> NeedsVerifying.widen(null));
        attempt("compiled earlier", () -> mostlyHarmless(true));
        attempt("granted earlier", Late::useAgain);
        attempt("primitive array", () -> Class.forName("[I"));
        System.setSecurityManager(null);
        attempt("without the manager", () -> mostlyHarmless(true));
    }

    public static void main(String[] args) throws Exception {
        if (args.length > 0) underDefaultManager();
        else underOwnManager();
    }
}
