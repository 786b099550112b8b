/*
 * @test
 * @summary The beans show a flag that only tunes; and a program can be made to run out of native memory.
 * @modules jdk.unsupported/sun.misc:open
 * @requires jdk.version.major <= 17
 * @run main/othervm -XX:SurvivorRatio=5 -XX:-UseGCOverheadLimit -XX:+UnlockDiagnosticVMOptions -XX:MallocMaxTestWords=100m RareFlags
 */
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import sun.misc.Unsafe;

public class RareFlags {
    public static void main(String[] args) throws Exception {
        HotSpotDiagnosticMXBean flags = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        System.out.println(flags.getVMOption("SurvivorRatio"));
        System.out.println(flags.getVMOption("UseGCOverheadLimit"));

        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Unsafe unsafe = (Unsafe) instance.get(null);
        long small = unsafe.allocateMemory(1000);
        try {
            unsafe.reallocateMemory(small, 1L << 30);
        } catch (OutOfMemoryError e) {
            System.out.println(e.getMessage());
        }
    }
}
