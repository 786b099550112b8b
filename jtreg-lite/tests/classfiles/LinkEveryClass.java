/*
 * @test
 * @summary The verifier accepts the JDK's own classes.
 * @run main/othervm -Xverify:all LinkEveryClass java.base java.sql jdk.compiler
 */

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Each argument is a module of the JDK, or a jar. Prints each class that does not link, and a count. */
public class LinkEveryClass {
    public static void main(String[] args) throws IOException {
        for (String name : args) {
            if (name.endsWith(".jar")) {
                try (FileSystem jar = FileSystems.newFileSystem(Path.of(name));
                        URLClassLoader loader = new URLClassLoader(new URL[] {new File(name).toURI().toURL()})) {
                    linkAll(name, jar.getPath("/"), loader);
                }
            } else {
                Path root = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules", name);
                linkAll(name, root, ModuleLayer.boot().findLoader(name));
            }
        }
    }

    private static void linkAll(String source, Path root, ClassLoader loader) throws IOException {
        List<String> files;
        try (Stream<Path> paths = Files.walk(root)) {
            files = paths.map(path -> root.relativize(path).toString()).sorted().toList();
        }
        int linked = 0;
        for (String file : files) {
            if (!file.endsWith(".class") || file.contains("-")) continue;
            String name = file.substring(0, file.length() - ".class".length()).replace('/', '.');
            try {
                Class.forName(name, false, loader).getDeclaredConstructors();  // Links without initializing.
                linked++;
            } catch (LinkageError | ClassNotFoundException e) {
                System.out.println(name + ": " + e.getClass().getName());
                System.err.println(name + ": " + e);
            }
        }
        System.out.println(source + ": " + linked + " classes linked");
    }
}
