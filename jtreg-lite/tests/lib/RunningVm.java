import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** A child VM for tools to look into. Its program calls {@link #beReady}, and lives until this is closed. */
public class RunningVm implements AutoCloseable {
    public final Process process;
    public final BufferedReader output;
    public final String id;

    public RunningVm(String... arguments) throws IOException {
        process = ChildVm.command(ChildVm.LAUNCHER, arguments).start();
        output = process.inputReader();
        id = String.valueOf(process.pid());
        readUntil("ready");
    }

    public static void beReady() throws IOException {
        System.out.println("ready");
        System.in.read();
    }

    public static void main(String[] args) throws IOException { beReady(); }

    public static void await(String what, Callable<Boolean> condition) throws Exception {
        for (int tries = 0; !condition.call(); tries++) {
            if (tries == 12_000) throw new AssertionError("in vain: " + what);
            Thread.sleep(5);
        }
    }

    /** Its output up to the first line that has this text. */
    public String readUntil(String text) throws IOException {
        StringBuilder lines = new StringBuilder();
        for (String line; (line = output.readLine()) != null; ) {
            lines.append(line).append('\n');
            if (line.contains(text)) return lines.toString();
        }
        throw new AssertionError("no `" + text + "` in:\n" + lines);
    }

    public Path socket() { return Path.of("/tmp/.java_pid" + id); }

    public Path counterFile() { return Path.of("/tmp/hsperfdata_" + System.getProperty("user.name"), id); }

    public void awaitCounters() throws Exception {
        int readyOffset = 7;
        await("the counters", () -> Files.exists(counterFile()) && Files.size(counterFile()) > 0 && Files.readAllBytes(counterFile())[readyOffset] != 0);
    }

    /** Runs a tool of the JDK, such as "jstat.Jstat", on the VM under test. */
    public static ChildVm.Result tool(String mainClass, String... arguments) throws Exception {
        List<String> words = new ArrayList<>(List.of("-m", "jdk.jcmd/sun.tools." + mainClass));
        words.addAll(List.of(arguments));
        return ChildVm.run(words.toArray(String[]::new));
    }

    public ChildVm.Result jcmd(String command) throws Exception { return tool("jcmd.JCmd", id, command); }

    @Override
    public void close() throws Exception {
        process.getOutputStream().close();
        process.waitFor();
    }
}
