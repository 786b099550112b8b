/*
 * @test
 * @summary Each topic of -Xlog tells of its own events, and of no others.
 * @key no-compare
 * @requires vm.flagless
 * @library /lib
 * @run main/othervm LogTopics
 */
import java.lang.invoke.MethodHandles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

public class LogTopics {
    static class Doomed {}

    static class Work {
        static void fail() { throw new IllegalStateException("on purpose"); }

        static void defineAndDrop() throws Exception {
            byte[] bytes = Files.readAllBytes(Path.of(System.getProperty("classes"), "LogTopics$Doomed.class"));
            MethodHandles.lookup().defineHiddenClass(bytes, true);
        }

        public static void main(String[] args) throws Exception {
            try {
                fail();
            } catch (IllegalStateException expected) {
                defineAndDrop();
            }
            System.gc();
        }
    }

    static String run(String... options) throws Exception {
        List<String> words = new ArrayList<>(List.of("-XX:+UseSerialGC", "-XX:+UnlockDiagnosticVMOptions"));
        words.addAll(List.of(options));
        words.addAll(List.of("-Dclasses=" + System.getProperty("test.classes"), Work.class.getName()));
        return ChildVm.run(words.toArray(String[]::new)).requireSuccess().output();
    }

    static void require(String pattern, String log) {
        ChildVm.check(Pattern.compile(pattern).matcher(log).find(), "no `" + pattern + "` in:\n" + log);
    }

    static String expect(String topic, String pattern, String... flags) throws Exception {
        List<String> options = new ArrayList<>(List.of(flags));
        options.add("-Xlog:" + topic + "::tags");
        String log = run(options.toArray(String[]::new));
        require(pattern, log);
        String tags = "[" + topic.replace('+', ',') + "]";
        ChildVm.check(log.lines().allMatch(line -> !line.matches("\\[\\w.*") || line.startsWith(tags)), "more than " + tags + " in:\n" + log);
        return log;
    }

    public static void main(String[] args) throws Exception {
        expect("gc+heap", "GC\\(0\\) Tenured: \\d+K\\(\\d+K\\)->\\d+K\\(\\d+K\\)");
        expect("class+unload", "unloading class LogTopics\\$Doomed");
        expect("class+init", "Initializing 'LogTopics\\$Work'");
        expect("verification", "(?s)Verifying class LogTopics\\$Work with new format.*Verifying method LogTopics\\$Work.fail\\(\\)V");
        expect("stacktrace", "java.lang.IllegalStateException, 2\n");
        expect("exceptions", "(?s)Exception <a 'java/lang/IllegalStateException'\\S*: on purpose>.*interpreter method .*fail.*main");
        expect("exceptions", "(?s)on purpose>.*compiled method .*main", "-Xcomp", "-XX:TieredStopAtLevel=1",
                "-XX:CompileCommand=compileonly,*Work::*", "-XX:CompileCommand=dontinline,*Work::fail");
        expect("os+thread", "(?s)Thread \"Signal Dispatcher\" started.*Thread finished");
        require("\\[vmoperation *] VM_Operation \\(", run("-Xlog:vmoperation=debug"));
        require("Dynamic-linking native method sun.nio.fs.UnixNativeDispatcher.open0", run("-verbose:jni"));
        require("Number of entries *: +[1-9]\\d{3}", run("-XX:+PrintStringTableStatistics"));

        ChildVm.check(!expect("gc+verify", "Verifying Before GC", "-XX:+VerifyBeforeGC").contains("After GC"), "a check too many");
        ChildVm.check(!expect("gc+verify", "Verifying After GC", "-XX:+VerifyAfterGC").contains("Before GC"), "a check too many");
        expect("gc+verify", "Verifying", "-XX:+VerifyDuringStartup");

        require("\\[gc,heap *] GC\\(0\\) Tenured", run("-XX:+PrintGCDetails"));
        ChildVm.check(!run("-XX:+PrintGCDetails", "-Xloggc:details.log").contains("Tenured"), "the details are not in the file alone");
        require("Tenured", Files.readString(Path.of("details.log")));
        require("verification", run("-Xlog:help"));
    }
}
