/*
 * @test
 * @summary The free ratios size the old space, also once a bean has written them; AllocateHeapAt keeps the heap in a file.
 * @key no-compare
 * @requires vm.flagless
 * @library /lib
 * @run main/othervm HeapFlags
 */
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.VMOption;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryUsage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

public class HeapFlags {
    static final byte[][] live = new byte[200][];

    static void requireFree(int least, int most) {
        System.gc();
        MemoryUsage old = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getName().equals("Tenured Gen")).findFirst().get().getUsage();
        long percent = 100 - old.getUsed() * 100 / old.getCommitted();
        ChildVm.check(percent >= least && percent <= most, percent + "% is free: " + old);
    }

    static void requireRefusal(HotSpotDiagnosticMXBean bean, String flag, String value) {
        try {
            bean.setVMOption(flag, value);
        } catch (IllegalArgumentException expected) {
            return;
        }
        throw new AssertionError(flag + "=" + value + " was accepted");
    }

    static void ratios() {
        requireFree(0, 22);
        HotSpotDiagnosticMXBean bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        requireRefusal(bean, "MinHeapFreeRatio", "80");
        requireRefusal(bean, "MaxHeapFreeRatio", "101");
        requireRefusal(bean, "MaxInlineSize", "1");
        bean.setVMOption("MaxHeapFreeRatio", "90");
        bean.setVMOption("MinHeapFreeRatio", "80");
        ChildVm.check(bean.getVMOption("MinHeapFreeRatio").getOrigin() == VMOption.Origin.MANAGEMENT, "the wrong origin");
        requireFree(79, 90);
    }

    static void inFile() throws Exception {
        String folder = Path.of("heap").toRealPath() + "/";
        ChildVm.check(Files.readString(Path.of("/proc/self/maps")).contains(folder), "nothing is mapped from " + folder);
        // Pages that the collector gives up must read as zeros when it uses them again.
        for (int round = 0; round < 4; round++) {
            for (int i = 0; i < live.length; i++) {
                live[i] = new byte[live[i].length];
                ChildVm.check(live[i][0] == 0 && live[i][live[i].length - 1] == 0, "a new array is not empty");
                Arrays.fill(live[i], (byte) 1);
            }
            System.gc();
        }
    }

    static ChildVm.Result run(String part, String... flags) throws Exception {
        List<String> words = new ArrayList<>(List.of("-XX:+UseSerialGC", "-XX:-ShrinkHeapInSteps", "-Xms8m"));
        words.addAll(List.of(flags));
        words.addAll(List.of("-Dtest.vm=" + ChildVm.LAUNCHER, "HeapFlags", part));
        return ChildVm.run(words.toArray(String[]::new));
    }

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            Arrays.setAll(live, i -> new byte[100_000]);
            if (args[0].equals("ratios")) ratios(); else inFile();
            return;
        }
        run("ratios", "-Xmx400m", "-XX:MinHeapFreeRatio=10", "-XX:MaxHeapFreeRatio=20").requireSuccess();

        Path folder = Files.createDirectory(Path.of("heap"));
        run("file", "-Xmx64m", "-XX:AllocateHeapAt=heap").requireSuccess();
        ChildVm.check(folder.toFile().list().length == 0, "the heap's file is left behind");
        ChildVm.check(run("file", "-Xmx64m", "-XX:AllocateHeapAt=absent").require("Could not create file for Heap").exitCode() == 1, "the VM went on");
    }
}
