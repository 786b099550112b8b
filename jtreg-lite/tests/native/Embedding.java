/*
 * @test
 * @summary The JDK's launcher with -XXaltjvm, and a C program, both start the VM through the invocation API.
 * @library lib
 * @run main/othervm Embedding
 */
public class Embedding {
    public static class Guest {
        public static void main(String[] args) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
            Thread starter = Thread.currentThread();
            System.out.println(String.join(" ", args) + " " + System.getProperty("greeting") + " on " + starter + ", the same VM " + System.getProperty("java.vm.name").equals(System.getProperty("parent.vm")));
            if (args[0].equals("exit")) System.exit(7);
            if (args[0].equals("overflow")) overflow();
            new Thread(() -> {
                java.util.concurrent.locks.LockSupport.parkNanos(50_000_000);
                System.out.println("last thread");
            }).start();
        }

        static int descend() { return descend() + 1; }

        static void overflow() {
            try {
                descend();
            } catch (StackOverflowError e) {
                System.out.println("overflowed");
            }
        }
    }

    public static void main(String[] args) throws Exception {
        String folder = Native.vmFolder().toString(), classes = System.getProperty("java.class.path");
        String vm = "-Dparent.vm=" + System.getProperty("java.vm.name");
        String embedder = Native.compile("embedding.c", "embedder", "-L" + folder, "-Wl,-rpath," + folder, "-ljvm").toString();
        for (String mode : new String[] {"return", "exit", "overflow"}) {
            System.out.println("java: " + Native.run(Native.JDK.resolve("bin/java").toString(), "-XXaltjvm=" + folder, "-cp", classes, "-Dgreeting=hello", vm, "Embedding$Guest", mode));
            System.out.println("embedder: " + Native.run(embedder, mode, "-Djava.class.path=" + classes, "-Dgreeting=hello", vm));
        }
        System.out.println("bad option: " + Native.run(embedder, "return", "-Xnonsense"));
    }
}
