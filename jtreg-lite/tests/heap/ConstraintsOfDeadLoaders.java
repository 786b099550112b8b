/*
 * @test
 * @summary A loader constraint binds the loaders that are left, and ends with the class that decided it.
 * @library /lib
 * @run main/othervm ConstraintsOfDeadLoaders
 */
public class ConstraintsOfDeadLoaders {
    public static class Gift {}
    public static class Taker { public static void take(Gift gift) {} }
    public static class Giver implements Runnable { public void run() { Taker.take(null); } }

    static byte[] file(String name) throws Exception { return Scripts.bytesOf("ConstraintsOfDeadLoaders$" + name); }

    static class Loader extends ClassLoader {
        Loader(ClassLoader parent) { super(parent); }

        Class<?> define(String name) throws Exception {
            byte[] bytes = file(name);
            return defineClass(null, bytes, 0, bytes.length);
        }

        String tryGift() throws Exception {
            try {
                return define("Gift").getName();
            } catch (LinkageError e) {
                return e.getClass().getName();
            }
        }
    }

    /** The new loader has to agree with its parent on Gift, which neither has. */
    static Loader giverTo(Loader parent) throws Exception {
        Loader loader = new Loader(parent);
        ((Runnable) loader.define("Giver").getConstructor().newInstance()).run();
        return loader;
    }

    public static void main(String[] args) throws Exception {
        Loader parent = new Loader(null);
        parent.define("Taker");
        Loader survivor = giverTo(parent);
        for (int i = 0; i < 500; i++) giverTo(parent);
        Loader decider = giverTo(parent);
        System.out.println(decider.tryGift());
        System.gc();
        System.out.println(survivor.tryGift() + " " + parent.tryGift());

        java.lang.ref.Reference.reachabilityFence(decider);
        decider = null;
        System.gc();
        System.out.println(survivor.tryGift() + " " + parent.tryGift());
    }
}
