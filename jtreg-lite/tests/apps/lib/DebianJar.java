import java.net.*;
import java.nio.file.*;

/** Runs an application that a Debian package has installed; scripts/test installs those that the tests need. */
public class DebianJar {
    static String input(String name) { return Path.of(System.getProperty("test.src"), name).toString(); }

    static void run(String jar, String mainClass, String... arguments) throws Exception {
        ClassLoader loader = new URLClassLoader(new URL[] {Path.of("/usr/share/java", jar).toRealPath().toUri().toURL()});
        Thread.currentThread().setContextClassLoader(loader);
        loader.loadClass(mainClass).getMethod("main", String[].class).invoke(null, (Object) arguments);
    }
}
