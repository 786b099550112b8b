/*
 * @test
 * @summary Collections and thresholds notify their listeners, and every attribute of every platform bean can be read.
 * @run main/othervm -Xms16m -Xmx96m MemoryBeans
 */
import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GcInfo;
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import javax.management.*;
import javax.management.openmbean.CompositeData;

public class MemoryBeans {
    static Object held;

    static long used(Map<String, MemoryUsage> pools) { return pools.values().stream().mapToLong(MemoryUsage::getUsed).sum(); }

    static void collections() throws Exception {
        BlockingQueue<GarbageCollectionNotificationInfo> heard = new LinkedBlockingQueue<>();
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            ((NotificationEmitter) collector).addNotificationListener((note, unused) -> heard.add(GarbageCollectionNotificationInfo.from((CompositeData) note.getUserData())), null, null);
        }
        held = new byte[20 << 20];
        held = null;
        System.gc();
        GarbageCollectionNotificationInfo note = heard.take();
        while (!note.getGcCause().equals("System.gc()")) note = heard.take();
        GcInfo info = note.getGcInfo();
        System.out.println(note.getGcAction() + ", freed the array " + (used(info.getMemoryUsageBeforeGc()) - used(info.getMemoryUsageAfterGc()) > 19 << 20) + ", in order " + (info.getStartTime() <= info.getEndTime()));
        System.out.println("has threads " + ((Integer) info.get("GcThreadCount") >= 1) + ", " + info.getCompositeType().getDescription("GcThreadCount"));
        for (var collector : ManagementFactory.getPlatformMXBeans(com.sun.management.GarbageCollectorMXBean.class)) {
            if (collector.getName().equals(note.getGcName())) System.out.println("last is counted " + (collector.getLastGcInfo().getId() == collector.getCollectionCount()));
        }
    }

    static void thresholds() throws Exception {
        BlockingQueue<String> heard = new LinkedBlockingQueue<>();
        ((NotificationEmitter) ManagementFactory.getMemoryMXBean()).addNotificationListener((note, unused) -> heard.add(note.getType()), null, null);
        MemoryPoolMXBean old = ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported()).findFirst().get();
        old.setUsageThreshold(24 << 20);
        old.setCollectionUsageThreshold(24 << 20);
        System.out.println("exceeded " + old.isUsageThresholdExceeded());
        held = new byte[30 << 20];
        System.gc();
        Set<String> kinds = new TreeSet<>();
        while (kinds.size() < 2) kinds.add(heard.take());
        System.out.println(kinds + " " + old.isUsageThresholdExceeded() + " " + old.isCollectionUsageThresholdExceeded() + " " + (old.getCollectionUsage().getUsed() >= 30 << 20));
        held = null;
        System.gc();
        System.out.println("peak stays " + (old.getPeakUsage().getUsed() >= 30 << 20));
        old.resetPeakUsage();
        System.out.println("peak is reset " + (old.getPeakUsage().getUsed() < 24 << 20));
    }

    static void attributes() throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        Set<String> types = new TreeSet<>();
        for (ObjectName name : server.queryNames(new ObjectName("java.*:*"), null)) {
            types.add(name.getKeyProperty("type"));
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    server.getAttribute(name, attribute.getName());
                } catch (RuntimeMBeanException e) {
                    if (!attribute.getName().contains("Threshold")) System.out.println(attribute.getName() + ": " + e.getCause());
                }
            }
        }
        types.remove("Compilation");
        System.out.println(types);
    }

    static void flags() {
        HotSpotDiagnosticMXBean bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        for (String name : List.of("MaxHeapSize", "DisableExplicitGC", "UseCompressedOops", "ObjectAlignmentInBytes", "NoSuchFlag")) {
            try {
                System.out.println(name + " = " + bean.getVMOption(name).getValue());
            } catch (IllegalArgumentException e) {
                System.out.println(e);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        collections();
        thresholds();
        attributes();
        flags();
        System.out.println("initial heap " + ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getInit());
    }
}
