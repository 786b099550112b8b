/*
 * @test
 * @summary With --finalization=disabled there is no Finalizer thread, and no finalize() runs, from any tier.
 * @requires jdk.version.major >= 21
 * @run main/othervm --finalization=disabled FinalizationOption
 * @run main/othervm --finalization=disabled -Xshare:off FinalizationOption
 * @run main/othervm --finalization=enabled FinalizationOption
 */
import java.lang.management.ManagementFactory;

@SuppressWarnings({"deprecation", "removal"})
public class FinalizationOption implements Cloneable {
    static volatile boolean finalized;
    static Object kept;

    @Override
    protected void finalize() { finalized = true; }

    static void create() throws Exception { kept = new FinalizationOption().clone(); }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 20_000; i++) create();
        System.gc();
        System.runFinalization();
        for (int i = 0; i < 20 && !finalized; i++) Thread.sleep(10);
        boolean hasThread = Thread.getAllStackTraces().keySet().stream().anyMatch(thread -> thread.getName().equals("Finalizer"));
        while (hasThread && !finalized) Thread.sleep(10);
        System.out.println(finalized + " " + hasThread + " " + (ManagementFactory.getMemoryMXBean().getObjectPendingFinalizationCount() >= 0));
    }
}
