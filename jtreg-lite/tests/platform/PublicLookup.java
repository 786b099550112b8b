/*
 * @test
 * @summary The public lookup finds the public members of any loader's classes, and binds no loader to another.
 * @run main/othervm PublicLookup
 */
import static java.lang.invoke.MethodType.methodType;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;

public class PublicLookup {
    public static class Gift {}

    public static class Shop {
        public int count;
        public static Gift shown;
        int hidden;

        public static Gift wrap(Gift gift) { return gift; }

        static void secret() {}
    }

    static class Back {
        public static void open() {}
    }

    /** Has a Shop and a Gift of its own. */
    static class Twin extends ClassLoader {
        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.endsWith("$Shop") && !name.endsWith("$Gift")) return super.loadClass(name, resolve);
            try (InputStream in = getSystemResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return findLoadedClass(name) != null ? findLoadedClass(name) : defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    interface Search { Object run() throws Exception; }

    static void attempt(String what, Search search) {
        try {
            System.out.println(what + ": " + search.run());
        } catch (Exception | LinkageError e) {
            System.out.println(what + ": " + e.getClass() + ", caused by " + (e.getCause() == null ? null : e.getCause().getClass()));
        }
    }

    static void searchShop(String whose, Lookup lookup, Class<?> shop, Class<?> gift) {
        attempt(whose + " static", () -> lookup.findStatic(shop, "wrap", methodType(gift, gift)));
        attempt(whose + " inherited", () -> lookup.findVirtual(shop, "toString", methodType(String.class)));
        attempt(whose + " constructor", () -> lookup.findConstructor(shop, methodType(void.class)));
        attempt(whose + " getter", () -> lookup.findGetter(shop, "count", int.class));
        attempt(whose + " static getter", () -> lookup.findStaticGetter(shop, "shown", gift));
        attempt(whose + " variable", () -> lookup.findVarHandle(shop, "count", int.class).varType());
        attempt(whose + " array", () -> lookup.findVirtual(shop.arrayType(), "clone", methodType(Object.class)));
        attempt(whose + " protected in an array", () -> lookup.findVirtual(shop.arrayType(), "finalize", methodType(void.class)));
        attempt(whose + " package method", () -> lookup.findStatic(shop, "secret", methodType(void.class)));
        attempt(whose + " package field", () -> lookup.findGetter(shop, "hidden", int.class));
    }

    public static void main(String[] args) throws Exception {
        Lookup anyone = MethodHandles.publicLookup();
        searchShop("own", anyone, Shop.class, Gift.class);
        for (int i = 0; i < 2; i++) {
            Twin twin = new Twin();
            Class<?> shop = Class.forName("PublicLookup$Shop", false, twin), gift = Class.forName("PublicLookup$Gift", false, twin);
            searchShop("twin", anyone, shop, gift);
            searchShop("twin, from here", anyone.in(PublicLookup.class), shop, gift);
            searchShop("twin, by the full lookup", MethodHandles.lookup(), shop, gift);
            attempt("a class that is nested in another loader's", shop::getDeclaringClass);
        }
        attempt("platform loader", () -> anyone.findVirtual(java.sql.Date.class, "getTime", methodType(long.class)));
        attempt("class that is not public", () -> anyone.findStatic(Back.class, "open", methodType(void.class)));
        Class<?> internal = Class.forName("jdk.internal.misc.VM");
        attempt("package that is not exported", () -> anyone.findStatic(internal, "isBooted", methodType(boolean.class)));
        attempt("the same by the full lookup", () -> MethodHandles.lookup().findStatic(internal, "isBooted", methodType(boolean.class)));
    }
}
