/*
 * @test
 * @summary The heap's limit follows the memory; the heap starts small, gives memory back, and can end the VM when full.
 * @key no-compare
 * @library /lib
 * @run main/othervm HeapSizes
 */
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

public class HeapSizes {
    static long residentMegabytes() throws Exception {
        return Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]) * 4096 >> 20;
    }

    static List<byte[]> held = new ArrayList<>();

    static void hold(int megabytes) {
        for (int i = 0; i < megabytes * 16; i++) held.add(new byte[64 << 10]);
    }

    static void growAndShrink() throws Exception {
        long first = residentMegabytes();
        if (Runtime.getRuntime().totalMemory() > 64 << 20) throw new AssertionError("starts large");
        hold(150);
        if (residentMegabytes() < first + 100) throw new AssertionError("did not grow");
        held = null;
        System.gc();
        long last = residentMegabytes();
        // The heap keeps up to 38 MB of room, and the compilers may be at work.
        if (last > first + 55) throw new AssertionError("still has " + last + " MB, and began with " + first);
    }

    public static void main(String[] args) throws Exception {
        switch (args.length == 0 ? "" : args[0]) {
            case "limit" -> System.out.println((Runtime.getRuntime().maxMemory() >> 20) + " MB");
            case "fill" -> hold(100);
            case "shrink" -> growAndShrink();
            default -> {
                ChildVm.run("-XX:MaxRAM=800m", "HeapSizes", "limit").require("200 MB");
                ChildVm.run("-XX:MaxRAM=400m", "HeapSizes", "limit").require("125 MB");
                ChildVm.run("-XX:MaxRAM=400m", "-XX:MaxRAMPercentage=75", "HeapSizes", "limit").require("300 MB");
                ChildVm.run("-XX:MaxRAMPercentage=200", "HeapSizes", "limit").require("from 0 to 100");
                ChildVm.run("HeapSizes", "shrink").requireSuccess();
                var full = ChildVm.run("-Xmx16m", "-XX:+ExitOnOutOfMemoryError", "HeapSizes", "fill");
                ChildVm.check(full.require("Terminating due to").exitCode() == 3, "exit code " + full.exitCode());
                ChildVm.run("-XX:+ScavengeALot", "HeapSizes", "limit").require("ScavengeALot: ");
            }
        }
    }
}
