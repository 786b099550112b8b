/*
 * @test
 * @summary -Xlog selects by tags and levels, decorates its lines, and writes to files that rotate.
 * @key no-compare
 * @requires vm.flagless
 * @library /lib
 * @run main/othervm TaggedLogs
 */
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

public class TaggedLogs {
    static final String PAUSE = "GC\\(0\\) Pause Full \\(System.gc\\(\\)\\) .*\n";

    static ChildVm.Result collect(int times, String... options) throws Exception {
        List<String> words = new ArrayList<>(List.of(options));
        words.addAll(List.of("TaggedLogs", "" + times));
        return ChildVm.run(words.toArray(String[]::new));
    }

    static void expect(String pattern, String... options) throws Exception {
        String output = collect(1, options).requireSuccess().output();
        ChildVm.check(output.matches(pattern), List.of(options) + " gave " + output);
    }

    static String textOf(String name) throws Exception { return Files.readString(Path.of(name)); }

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            for (int i = 0; i < Integer.parseInt(args[0]); i++) System.gc();
            return;
        }
        expect("\\[\\d+\\.\\d{3}s]\\[info]\\[gc] " + PAUSE, "-Xlog:gc*=debug,gc+heap=off");
        expect(PAUSE, "-Xlog:gc:stderr:none");
        expect("\\[\\d{4}-\\d\\d-\\d\\dT[0-9:]{8}\\.\\d{3}\\+0000]\\[\\d+]\\[gc] " + PAUSE, "-Xlog:gc::tags,p,utctime");
        expect("", "-Xlog:gc=warning");
        expect("", "-verbose:gc", "-Xlog:disable");
        expect("minispot: warning: ignoring -Xlog:safepoint.*\n", "-Xlog:safepoint");

        expect(".*-Xloggc is deprecated.*\n", "-Xlog:class+load=info:file=\"a:b.log\"", "-Xloggc:old.log");
        ChildVm.check(textOf("a:b.log").contains("[class,load] java.lang.Thread source: "), "no class of the JDK");
        ChildVm.check(textOf("old.log").contains("Pause Full"), "no collection");

        Process quiet = ChildVm.command(ChildVm.LAUNCHER, "-XX:+DisplayVMOutputToStderr", "-XX:+PrintCodeCache", "TaggedLogs", "0")
                .redirectErrorStream(false).start();
        ChildVm.check(ChildVm.resultOf(quiet).output().isEmpty(), "the VM's output is on standard output");
        ChildVm.check(new String(quiet.getErrorStream().readAllBytes()).startsWith("CodeCache:"), "the VM's output is lost");

        Files.writeString(Path.of("gc.log"), "an earlier run");
        collect(1, "-Xlog:gc:gc.log::filecount=3,filesize=1k").requireSuccess();
        ChildVm.check(textOf("gc.log.0").equals("an earlier run"), "the earlier log is lost");
        collect(100, "-Xlog:gc:gc.log::filecount=3,filesize=1k").requireSuccess();
        for (String name : List.of("gc.log.0", "gc.log.1", "gc.log.2")) {
            ChildVm.check(textOf(name).length() >= 1024 && textOf(name).length() < 1200, name + " has the wrong size");
        }
        ChildVm.check(Files.notExists(Path.of("gc.log.3")), "too many files");

        for (String bad : List.of("-Xlog:gc=loud", "-Xlog:gc::colour", "-Xlog:gc:x.log::filecount=many", "-Xlog:gc:missing/x.log")) {
            ChildVm.check(collect(1, bad).require("Error: ").exitCode() == 1, bad + " was accepted");
        }
    }
}
