/*
 * @test
 * @summary A host keeps its signal handlers, may have an unlimited stack, and may exit while daemons run.
 * @requires vm.flagless
 * @library /native/lib
 * @run main/othervm HostProcess
 */
import java.lang.invoke.MethodHandles;

public class HostProcess {
    int field = 1;

    static int read(HostProcess object) { return object.field; }

    static int descend() { return descend() + 1; }

    static class Defined {}

    static void keepDefining() {
        try {
            byte[] bytes = HostProcess.class.getResourceAsStream("HostProcess$Defined.class").readAllBytes();
            while (true) MethodHandles.lookup().defineHiddenClass(bytes, true);
        } catch (Exception e) {
            System.out.println(e);
        }
    }

    static void asGuest() {
        HostProcess object = new HostProcess();
        for (int i = 0; i < 50_000; i++) read(object);
        try {
            read(null);
        } catch (NullPointerException e) {
            System.out.println("NullPointerException");
        }
        try {
            descend();
        } catch (StackOverflowError e) {
            System.out.println("StackOverflowError");
        }
        Thread daemon = new Thread(HostProcess::keepDefining);
        daemon.setDaemon(true);
        daemon.start();
    }

    public static void main(String[] args) throws Exception {
        String folder = Native.vmFolder().toString();
        String host = Native.compile("host.c", "host", "-L" + folder, "-Wl,-rpath," + folder, "-ljvm").toString();
        String classes = "-Djava.class.path=" + System.getProperty("java.class.path");
        System.out.println("exit " + Native.run("sh", "-c", "ulimit -s $(ulimit -Hs) && exec \"$@\"", "sh", host, classes));
    }
}
