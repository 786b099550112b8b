/*
 * @test
 * @summary Every flag of the JDK's HotSpot is accepted, and too large a heap is cut to the largest.
 * @key no-compare
 * @requires vm.flagless
 * @library /lib
 */
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

public class ServerFlags {
    public static class HeapLimit {
        public static void main(String[] args) { System.out.println("about " + Math.round(Runtime.getRuntime().maxMemory() / 0x1p30) + " GB"); }
    }

    static String asOption(MatchResult line) {
        String name = line.group(2), value = line.group(3);
        return line.group(1).equals("bool") ? "-XX:" + (value.equals("true") ? "+" : "-") + name : "-XX:" + name + "=" + value;
    }

    public static void main(String[] args) throws Exception {
        String table = ChildVm.resultOf(ChildVm.command(Path.of(System.getProperty("test.jdk"), "bin/java"), "-XX:+UnlockDiagnosticVMOptions",
                "-XX:+UnlockExperimentalVMOptions", "-XX:+PrintFlagsFinal", "-version").start()).requireSuccess().output();
        List<String> options = Pattern.compile("(?m)^ *(\\w+) (\\w+) += (\\S*)").matcher(table).results().map(ServerFlags::asOption)
                .filter(option -> !option.contains("StartFlightRecording")).toList();
        ChildVm.check(options.size() > 500, table);
        ChildVm.run("@" + Files.write(Path.of("options"), options), "ServerFlags$HeapLimit").requireSuccess().require("about ");

        ChildVm.Result logging = ChildVm.run("-Xlog:async:stall", "-Xlog:gc:stdout::foldmultilines=false", "-version").requireSuccess();
        ChildVm.check(!logging.output().contains("warning"), logging.output());

        ChildVm.run("-Xms40g", "-Xmx40g", "ServerFlags$HeapLimit").requireSuccess().require("limited to 30 GB").require("about 30 GB");
        ChildVm.check(ChildVm.run("-Xms41g", "-Xmx40g", "-version").require("Initial heap size").exitCode() == 1, "-Xms was above -Xmx");
    }
}
