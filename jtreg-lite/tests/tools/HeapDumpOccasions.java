/*
 * @test
 * @summary Commands and flags dump the heap where they should, and over no file unless asked.
 * @key no-compare
 * @requires vm.flagless
 * @library /lib
 * @run main/othervm HeapDumpOccasions
 */
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

public class HeapDumpOccasions {
    public static class Leak {
        static Leak last;
        final Leak previous = last;
        final byte[] ballast = new byte[100_000];

        public static void main(String[] args) {
            for (int round = 0; round < 2; round++) {
                try {
                    while (true) last = new Leak();
                } catch (OutOfMemoryError full) {
                    last = null;
                }
            }
        }
    }

    public static class Hoard {
        static Object[] chain;

        public static void main(String[] args) {
            while (true) chain = new Object[] {chain};
        }
    }

    public static class Collector {
        public static void main(String[] args) { System.gc(); }
    }

    static List<String> namesIn(Path folder) throws Exception {
        try (var files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString().replaceFirst("pid\\d+", "pid")).sorted().toList();
        }
    }

    static void byFlags() throws Exception {
        ChildVm.run("-Xmx16m", "-XX:+HeapDumpOnOutOfMemoryError", "-XX:HeapDumpPath=leak.hprof", "-XX:+ExitOnOutOfMemoryError",
                    "-XX:OnOutOfMemoryError=test -s leak.hprof && echo dumped'' first", "HeapDumpOccasions$Leak").require("dumped first");
        ChildVm.check(new Hprof(Path.of("leak.hprof")).instancesOf("HeapDumpOccasions$Leak").size() > 50, "the leak is not in the dump");
        ChildVm.run("-Xmx16m", "-XX:+HeapDumpOnOutOfMemoryError", "-XX:HeapDumpPath=leak.hprof", "HeapDumpOccasions$Leak")
            .requireSuccess().require("Unable to create leak.hprof: File exists");

        String histogram = ChildVm.LAUNCHER + " -m jdk.jcmd/sun.tools.jcmd.JCmd %p GC.class_histogram";
        ChildVm.run("-Xmx16m", "-XX:+StartAttachListener", "-XX:OnOutOfMemoryError=" + histogram, "-XX:+ExitOnOutOfMemoryError",
                    "HeapDumpOccasions$Hoard").require("#instances");

        Path once = Files.createDirectory(Path.of("once"));
        ChildVm.run("-Xmx16m", "-XX:+HeapDumpOnOutOfMemoryError", "-XX:HeapDumpPath=once", "-XX:HeapDumpGzipLevel=1", "HeapDumpOccasions$Leak");
        ChildVm.check(namesIn(once).equals(List.of("java_pid.hprof.gz")), "there are " + namesIn(once));

        Path around = Files.createDirectory(Path.of("around"));
        ChildVm.run("-XX:+HeapDumpBeforeFullGC", "-XX:+HeapDumpAfterFullGC", "-XX:HeapDumpPath=around/pid%p", "HeapDumpOccasions$Collector");
        ChildVm.check(namesIn(around).equals(List.of("pid", "pid.1")), "there are " + namesIn(around));
    }

    static void byCommands(RunningVm vm) throws Exception {
        Path file = Files.writeString(Path.of("taken.gz"), "x".repeat(9_000_000));
        vm.jcmd("GC.heap_dump taken.gz").require("File exists");
        vm.jcmd("GC.heap_dump -all -gz=1 -overwrite taken.gz").require("created [" + Files.size(file) + " bytes");
        new Hprof(file);
        ChildVm.check(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)).equals("rw-------"), "others may read it");

        Files.createSymbolicLink(Path.of("link"), Path.of("target"));
        vm.jcmd("GC.heap_dump link\nGC.heap_dump -gz=10 f\nGC.heap_dump -overwrite /dev/full").require("Unable to create link")
            .require("out of range").require("incomplete: No space left");
        ChildVm.check(!Files.exists(Path.of("target")), "a link was followed");
        RunningVm.tool("jmap.JMap", "-dump:live,file=by jmap.hprof", vm.id).require("Heap dump file created");
        new Hprof(Path.of("by jmap.hprof"));
    }

    public static void main(String[] args) throws Exception {
        byFlags();
        try (RunningVm vm = new RunningVm("RunningVm")) {
            byCommands(vm);
        }
    }
}
