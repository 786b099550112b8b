import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/**
 * For -XX:+AOTCompileAll: has the application's loader load every class of the class path, and initializes none. This
 * only suggests names, so a class that it overlooks is merely not cached.
 */
final class ClassPathLoading {
    private final Set<Path> visited = new HashSet<>();
    private final List<Class<?>> classes = new ArrayList<>();

    static Object[] loadAll() {
        ClassPathLoading loading = new ClassPathLoading();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            loading.visit(Path.of(entry).toAbsolutePath());
        }
        return loading.classes.toArray();
    }

    private void visit(Path entry) {
        if (!visited.add(entry.normalize())) return;
        try {
            if (Files.isDirectory(entry)) {
                visitFolder(entry);
            } else {
                visitJar(entry);
            }
        } catch (IOException | RuntimeException unreadable) {
            // The loader passes over such an entry too.
        }
    }

    private void visitFolder(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder.toRealPath())) {
            Path root = folder.toRealPath();
            files.forEach(file -> load(root.relativize(file).toString()));
        }
    }

    private void visitJar(Path file) throws IOException {
        try (JarFile jar = new JarFile(file.toFile())) {
            jar.stream().forEach(entry -> load(entry.getName()));
            if (jar.getManifest() == null) return;
            String others = jar.getManifest().getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
            if (others == null) return;
            for (String other : others.trim().split("\\s+")) {
                visit(Path.of(file.toUri().resolve(URI.create(other))));
            }
        }
    }

    private void load(String fileName) {
        if (!fileName.endsWith(".class")) return;
        String name = fileName.substring(0, fileName.length() - ".class".length()).replace('/', '.');
        try {
            classes.add(Class.forName(name, false, ClassLoader.getSystemClassLoader()));
        } catch (ClassNotFoundException | LinkageError | SecurityException unusable) {
            // The run that needs the class will get the error.
        }
    }
}
