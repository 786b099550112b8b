import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs the VM under test in a process of its own, on the test's classes. */
public class ChildVm {
    public record Result(int exitCode, String output) {
        public Result requireSuccess() {
            check(exitCode == 0, "exit code " + exitCode + ":\n" + output);
            return this;
        }

        public Result require(String text) {
            check(output.contains(text), "no `" + text + "` in:\n" + output);
            return this;
        }
    }

    public static final Path LAUNCHER = Path.of(System.getProperty("test.vm").split(" ")[0]);

    public static void check(boolean condition, String otherwise) {
        if (!condition) throw new AssertionError(otherwise);
    }

    /** Standard error is merged into the output. */
    public static ProcessBuilder command(Path launcher, String... arguments) {
        List<String> words = new ArrayList<>(List.of(launcher.toString(), "-cp", System.getProperty("java.class.path")));
        words.addAll(List.of(arguments));
        return new ProcessBuilder(words).redirectErrorStream(true);
    }

    public static Result resultOf(Process process) throws IOException, InterruptedException {
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        return new Result(process.waitFor(), output);
    }

    public static Result run(String... arguments) throws IOException, InterruptedException {
        return resultOf(command(LAUNCHER, arguments).start());
    }
}
