/*
 * @test
 * @summary A finalizer revives a loader: what only its classes' call sites hold is not yet phantom reachable.
 * @run main/othervm LoaderRevivedByFinalizer
 */
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.net.URL;
import java.net.URLClassLoader;

public class LoaderRevivedByFinalizer {
    public static class Source {
        // It captures nothing, so its call site keeps the one instance.
        public static Runnable lambda() { return () -> {}; }
    }

    static final class Reviver {
        ClassLoader loader;

        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() { revived = loader; }
    }

    static volatile ClassLoader revived;

    static Object lambdaOf(ClassLoader loader) throws Exception {
        return loader.loadClass("LoaderRevivedByFinalizer$Source").getMethod("lambda").invoke(null);
    }

    static PhantomReference<Object> abandonLoader() throws Exception {
        URL classes = LoaderRevivedByFinalizer.class.getProtectionDomain().getCodeSource().getLocation();
        Reviver reviver = new Reviver();
        reviver.loader = new URLClassLoader(new URL[] {classes}, null);
        PhantomReference<Object> phantom = new PhantomReference<>(lambdaOf(reviver.loader), null);
        Reference.reachabilityFence(reviver);
        return phantom;
    }

    public static void main(String[] args) throws Exception {
        PhantomReference<Object> phantom = abandonLoader();
        while (revived == null) {
            System.gc();
            Thread.sleep(20);
        }
        System.out.println("still refers to the lambda: " + phantom.refersTo(lambdaOf(revived)));
    }
}
