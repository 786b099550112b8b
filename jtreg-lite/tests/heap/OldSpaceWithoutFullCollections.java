/*
 * @test
 * @summary Evacuations make room among gaps that are too small, and markings unload classes when metadata grows.
 * @key no-compare
 * @requires vm.flagless
 * @library /lib
 * @run main/othervm OldSpaceWithoutFullCollections
 */
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;

public class OldSpaceWithoutFullCollections {
    static final class Link {
        final int number;
        Link next;

        Link(int number, Link next) {
            this.number = number;
            this.next = next;
        }
    }

    static class Plugin {}

    static Object sink;

    static Link newList(int length) {
        Link list = null;
        for (int i = length; i > 0; i--) list = new Link(i, list);
        return list;
    }

    static long markings() { return ManagementFactory.getGarbageCollectorMXBeans().get(1).getCollectionCount(); }

    static void fragment() throws InterruptedException {
        Link list = newList(4_000_000);
        for (Link link = list; link != null; link = link.next) link.next = link.next.next;
        int hash = System.identityHashCode(list.next);
        for (long before = markings(); markings() < before + 2; Thread.sleep(1)) sink = new byte[3 << 20];
        List<byte[]> kept = new ArrayList<>();
        for (int i = 0; i < 3000; i++) {
            kept.add(new byte[10_000]);
            for (int j = 0; j < 30; j++) sink = new byte[10_000];
            if (i % 10 == 0) Thread.sleep(1);
        }
        int count = 0;
        for (Link link = list; link != null && link.number == 2 * count + 1; link = link.next) count++;
        System.out.println(count + " links, same hash " + (hash == System.identityHashCode(list.next)));
    }

    static void defineClasses() throws Exception {
        sink = newList(1_000_000);
        byte[] bytes;
        try (InputStream in = Plugin.class.getResourceAsStream(Plugin.class.getName() + ".class")) {
            bytes = in.readAllBytes();
        }
        while (ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount() == 0) MethodHandles.lookup().defineHiddenClass(bytes, true);
    }

    static String logOf(String job, String flag, String wanted) throws Exception {
        String log = ChildVm.run("-Xmx500m", "-XX:MaxGCPauseMillis=1", flag, "-Xlog:gc", "OldSpaceWithoutFullCollections", job)
                .requireSuccess().require(wanted).output();
        ChildVm.check(!log.substring(log.indexOf(wanted)).contains("Pause Full"), log);
        return log;
    }

    public static void main(String[] args) throws Exception {
        if (args.length == 0) {
            String log = logOf("fragment", "-Xmn8m", "Pause Evacuate");
            ChildVm.check(log.contains("2000000 links, same hash true"), log);
            logOf("define", "-XX:MetaspaceSize=2m", "Pause Mark Start (Metadata GC Threshold)");
        } else if (args[0].equals("fragment")) {
            fragment();
        } else {
            defineClasses();
        }
    }
}
