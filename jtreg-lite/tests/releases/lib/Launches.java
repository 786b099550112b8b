import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;

/** Writes and compiles small programs in the working folder, and prints what the VM makes of them. */
public class Launches {
    public static final int RELEASE = Runtime.version().feature();

    public static String write(String name, String text) throws IOException {
        Path file = Path.of(name).toAbsolutePath();
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
        return name;
    }

    /** Into the folder `classes`. */
    public static void compile(String... arguments) {
        List<String> words = new ArrayList<>(List.of("-d", "classes", "-nowarn", "-proc:none"));
        words.addAll(List.of(arguments));
        ChildVm.check(ToolProvider.getSystemJavaCompiler().run(null, null, null, words.toArray(String[]::new)) == 0, "cannot compile " + words);
    }

    public static ProcessBuilder command(String... arguments) {
        List<String> words = new ArrayList<>(List.of(ChildVm.LAUNCHER.toString(), "-cp", "classes"));
        words.addAll(List.of(arguments));
        return new ProcessBuilder(words).redirectErrorStream(true);
    }

    public static ChildVm.Result run(String... arguments) throws Exception { return ChildVm.resultOf(command(arguments).start()); }

    public static void show(String... arguments) throws Exception {
        ChildVm.Result result = run(arguments);
        System.out.println(List.of(arguments) + " ends with " + result.exitCode());
        System.out.print(result.output().replace(Path.of("").toAbsolutePath().toString(), ".").indent(4));
    }
}
