/*
 * @test
 * @summary The JDK's own tools list a running VM, read its counters, and get answers to their commands.
 * @key no-compare
 * @requires vm.flagless
 * @library /lib
 * @run main/othervm JdkTools
 */
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Phaser;
import java.util.concurrent.locks.ReentrantLock;

public class JdkTools {
    public static class Shop {
        record Crate(int weight) {}

        static final Crate[] CRATES = new Crate[321];
        static final Phaser EACH_HOLDS_ONE = new Phaser(2);

        static void take(Object first, Object second) {
            synchronized (first) {
                EACH_HOLDS_ONE.arriveAndAwaitAdvance();
                synchronized (second) { CRATES[0] = null; }
            }
        }

        public static void main(String[] args) throws Exception {
            for (int i = 0; i < 10 * CRATES.length; i++) CRATES[i % CRATES.length] = new Crate(i);
            ReentrantLock till = new ReentrantLock();
            till.lock();
            Object a = new Object(), b = new Object();
            Thread[] threads = {new Thread(() -> take(a, b), "left"), new Thread(() -> take(b, a), "right")};
            for (Thread thread : threads) {
                thread.setDaemon(true);
                thread.start();
            }
            for (Thread thread : threads) RunningVm.await("a deadlock", () -> thread.getState() == Thread.State.BLOCKED);
            RunningVm.beReady();
            till.unlock();
        }
    }

    static void requireMatch(ChildVm.Result result, String pattern) {
        ChildVm.check(java.util.regex.Pattern.compile(pattern).matcher(result.output()).find(), "no " + pattern + " in:\n" + result.output());
    }

    static void facts(RunningVm vm) throws Exception {
        vm.jcmd("help\nhelp GC.heap_dump\nVM.version\nVM.command_line\nVM.system_properties\nVM.flags\nVM.uptime\nVM.info\nGC.heap_info\n"
                + "GC.finalizer_info\nGC.run_finalization\nVM.classloaders show-classes\nVM.classloader_stats\nVM.metaspace\nVM.stringtable\n"
                + "VM.class_hierarchy -s java.lang.Record\nCompiler.codelist\nManagementAgent.status").requireSuccess()
            .require("\nThread.print\n").require("Syntax : GC.heap_dump [options] <filename>").require("JDK " + Runtime.version().feature())
            .require("java_command: JdkTools$Shop").require("\nshop=open\n").require("-XX:MaxHeapSize=67108864").require("eden space")
            .require("\"app\", ").require("|  |--JdkTools$Shop$Crate/0x").require("Agent: disabled");
    }

    static void refusals(RunningVm vm) throws Exception {
        String[][] cases = {
            {"GC.sweep", "Unknown diagnostic command"}, {"JFR.start", "Flight Recorder is not supported"},
            {"VM.cds", "does not support VM.cds"}, {"GC.run now", "should be empty"}, {"GC.heap_dump", "'filename' is mandatory"},
            {"Thread.print -l=3", "Boolean parsing error"}, {"GC.heap_dump -gz=x f", "Integer parsing error"},
            {"Thread.print -x", "Unknown argument '-x'"}, {"Thread.print -l -l", "Duplicates"}, {"help \"open", "Format error"},
        };
        for (String[] each : cases) ChildVm.check(vm.jcmd(each[0]).require(each[1]).exitCode() != 0, each[0] + " went well");
    }

    static void flags(RunningVm vm) throws Exception {
        RunningVm.tool("jinfo.JInfo", "-flag", "+PrintClassHistogram", vm.id).requireSuccess();
        RunningVm.tool("jinfo.JInfo", "-flag", "PrintClassHistogram", vm.id).require("-XX:+PrintClassHistogram");
        RunningVm.tool("jinfo.JInfo", "-flag", "-Inline", vm.id).require("cannot be changed");
        requireMatch(vm.jcmd("VM.set_flag HeapDumpPath 'a b'\nVM.set_flag MinHeapFreeRatio 101\nVM.set_flag Inline false\nVM.flags -all")
            .require("range [0...100]").require("only 'writeable' flags"), "HeapDumpPath += a b +\\{manageable} \\{management}");
        new ProcessBuilder("sh", "-c", "kill -QUIT " + vm.id).start().waitFor();
        ChildVm.check(vm.readUntil("Total").contains("JdkTools$Shop$Crate"), "SIGQUIT printed no histogram");
    }

    static void logs(RunningVm vm) throws Exception {
        vm.jcmd("VM.log what=gc output=gc.log decorators=tags\nGC.run\nVM.log rotate\nVM.log what=bad=worse\nVM.log disable\nGC.run\nVM.log list")
            .require("Invalid level").require("#1: file=gc.log all=off ");
        ChildVm.check(Files.readString(Path.of("gc.log.0")).matches("\\[gc] .*Pause Full \\(Diagnostic Command\\).*\n"), "the wrong log");
        ChildVm.check(Files.size(Path.of("gc.log")) == 0, "the log went on");
    }

    public static void main(String[] args) throws Exception {
        RunningVm vm = new RunningVm("-Xmx64m", "-Dshop=open", "JdkTools$Shop");
        try (vm) {
            vm.awaitCounters();
            RunningVm.tool("jps.Jps", "-lv").require(vm.id + " JdkTools$Shop -Xmx64m -Dshop=open");
            requireMatch(RunningVm.tool("jmap.JMap", "-histo:live", vm.id), ": +321 +5136  JdkTools\\$Shop\\$Crate\n");
            RunningVm.tool("jstat.Jstat", "-gccause", vm.id).requireSuccess().require("Heap Inspection Initiated GC");
            for (String table : new String[] {"-class", "-compiler", "-gc", "-gccapacity", "-gcnew"}) {
                String output = RunningVm.tool("jstat.Jstat", table, vm.id).requireSuccess().output();
                ChildVm.check(output.lines().count() == 2, output);
            }
            requireMatch(RunningVm.tool("jstack.JStack", "-l", vm.id).require("Found 1 deadlock.").require("which is held by \"left\""),
                "synchronizers:\n\t- <0x\\w+> \\(a java.util.concurrent.locks.ReentrantLock\\$NonfairSync\\)");
            facts(vm);
            refusals(vm);
            flags(vm);
            logs(vm);
        }
        ChildVm.check(!Files.exists(vm.socket()) && !Files.exists(vm.counterFile()), "the VM has left a file");
    }
}
