import java.nio.file.*;
import java.util.*;

/** Builds the C part of a test in the working folder, and starts programs. */
public class Native {
    static final Path JDK = Path.of(System.getProperty("java.home"));

    /** The folder of the libjvm.so that runs this program. */
    static Path vmFolder() throws Exception {
        String mapping = Files.readAllLines(Path.of("/proc/self/maps")).stream().filter(line -> line.endsWith("/libjvm.so")).findFirst().get();
        return Path.of(mapping.substring(mapping.indexOf('/'))).getParent();
    }

    static Path compile(String source, String output, String... options) throws Exception {
        List<String> command = new ArrayList<>(List.of("cc", "-Wall", "-Werror", "-pthread", "-I" + JDK.resolve("include"), "-I" + JDK.resolve("include/linux"),
                "-o", output, Path.of(System.getProperty("test.src"), source).toString()));
        command.addAll(List.of(options));
        if (run(command.toArray(String[]::new)) != 0) throw new AssertionError("cannot compile " + source);
        return Path.of(output).toAbsolutePath();
    }

    static int run(String... command) throws Exception { return new ProcessBuilder(command).inheritIO().start().waitFor(); }
}
