/*
 * @test
 * @summary While a program churns everything that the VM keeps tables of, its memory levels off.
 * @comment -Dsoak.rounds=N runs it longer, and -Dsoak.only=KIND churns one kind alone.
 * @library lib /lib
 * @key no-compare
 * @requires vm.compMode == "Xmixed"
 * @run main/othervm -Xmx32m -Xms32m -XX:MaxMetaspaceSize=32m Soak
 */
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntUnaryOperator;

public class Soak {
    interface Churn { void run(int round) throws Throwable; }

    public interface Service { int serve(int x); }

    public static class Gift {}

    public static class Plugin implements IntUnaryOperator {
        public static void take(Gift gift) {}

        public int applyAsInt(int x) {
            Soak.take(null);  // This makes a loader constraint.
            IntUnaryOperator lambda = y -> y + new Plugin[1][1].length;
            return lambda.applyAsInt(x) + ("text" + x).length();
        }
    }

    public static class Hidden implements IntUnaryOperator {
        public int applyAsInt(int x) { return x + 1; }
    }

    public static void take(Gift gift) {}
    static int twice(int x) { return 2 * x; }

    static native void churnReferences();
    static native long bytesFromMalloc();

    static long sink;

    static void heat(IntUnaryOperator operator, int times) {
        for (int i = 0; i < times; i++) sink += operator.applyAsInt(i);
    }

    static IntUnaryOperator instanceOf(Class<?> klass) throws ReflectiveOperationException {
        return (IntUnaryOperator) klass.getConstructor().newInstance();
    }

    static void heat(MethodHandle handle, int times) throws Throwable {
        for (int i = 0; i < times; i++) sink += (int) handle.invokeExact();
    }

    static Map<String, Churn> kinds() throws Exception {
        byte[] plugin = Scripts.bytesOf("Soak$Plugin");
        byte[] hidden = Scripts.bytesOf("Soak$Hidden");
        byte[] service = Scripts.bytesOf("Soak$Service");
        byte[] orphan = Scripts.classFile("Orphan", "not/Installed", 4);
        Scripts.Loader lasting = new Scripts.Loader();
        MethodHandle twice = MethodHandles.lookup().findStatic(Soak.class, "twice", MethodType.methodType(int.class, int.class));
        MutableCallSite site = new MutableCallSite(MethodHandles.constant(int.class, 0));

        Map<String, Churn> kinds = new LinkedHashMap<>();
        kinds.put("loaders", round -> {
            for (int i = 0; i < 10; i++) heat(instanceOf(new Scripts.Loader().define(plugin)), i == 0 ? 3000 : 10);
        });
        kinds.put("hidden", round -> {
            for (int i = 0; i < 20; i++) {
                heat(instanceOf(MethodHandles.lookup().defineHiddenClass(hidden, true).lookupClass()), i == 0 ? 10_000 : 10);
            }
        });
        kinds.put("failures", round -> {
            for (int i = 0; i < 20; i++) {
                try {
                    lasting.define(orphan);
                } catch (NoClassDefFoundError expected) {
                    sink += expected.getStackTrace().length;
                }
            }
        });
        kinds.put("handles", round -> {
            for (int i = 0; i < 20; i++) heat(MethodHandles.insertArguments(twice, 0, i), i == 0 ? 10_000 : 130);
            site.setTarget(MethodHandles.constant(int.class, round));
            heat(site.dynamicInvoker(), 1000);
        });
        kinds.put("strings", round -> {
            for (int i = 0; i < 10_000; i++) sink += (round + "/" + i).intern().length();
        });
        kinds.put("proxies", round -> {
            for (int i = 0; i < 3; i++) {
                Class<?> type = new Scripts.Loader().define(service);
                Object proxy = Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (self, method, args) -> args[0]);
                Method serve = type.getMethod("serve", int.class);
                for (int call = 0; call < 20; call++) sink += (int) serve.invoke(proxy, call);  // This makes an accessor.
            }
        });
        kinds.put("threads", round -> {
            for (int i = 0; i < 10; i++) {
                Thread thread = new Thread(() -> sink += new Throwable().getStackTrace().length);
                thread.start();
                thread.join();
            }
        });
        kinds.put("references", round -> churnReferences());
        return kinds;
    }

    static long poolBytes(String name) {
        return ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getName().equals(name))
                .findFirst().get().getUsage().getUsed();
    }

    // The heap has a limit of its own, and which of its pages are resident is a matter of chance.
    static long residentOutsideHeap() throws Exception {
        long kilobytes = 0;
        boolean isHeap = false;
        for (String line : Files.readAllLines(Path.of("/proc/self/smaps"))) {
            if (line.startsWith("Anonymous:")) {
                if (!isHeap) kilobytes += Long.parseLong(line.substring(10, line.length() - 2).trim());
            } else if (Character.digit(line.charAt(0), 16) >= 0 && !Character.isUpperCase(line.charAt(0))) {
                long start = Long.parseUnsignedLong(line.substring(0, line.indexOf('-')), 16);
                isHeap = start >= 1L << 30 && start < 32L << 30;
            }
        }
        return kilobytes * 1024;
    }

    static final String[] GAUGES = {"classes", "heap", "metadata", "code", "malloc", "resident"};
    // What the compilers may still add as the library warms up. It does not depend on the number of rounds.
    static final long[] ALLOWED_GROWTH = {100, 500_000, 1_000_000, 3_000_000, 1_000_000, 10_000_000};

    static long[] measure() throws Exception {
        // The library's cleaners run in between.
        for (int i = 0; i < 2; i++) {
            System.gc();
            Thread.sleep(10);
        }
        return new long[] {ManagementFactory.getClassLoadingMXBean().getLoadedClassCount(), poolBytes("Tenured Gen"),
            poolBytes("Metaspace"), poolBytes("CodeCache"), bytesFromMalloc(), residentOutsideHeap()};
    }

    public static void main(String[] args) throws Throwable {
        System.load(Native.compile("soak.c", "libsoak.so", "-shared", "-fPIC").toString());
        Map<String, Churn> kinds = kinds();
        if (System.getProperty("soak.only") != null) kinds.keySet().retainAll(Arrays.asList(System.getProperty("soak.only")));
        int rounds = Integer.getInteger("soak.rounds", 80);
        int parts = 8;

        // A compilation under way adds to one measurement, so each half of the run counts with its lowest.
        long[][] lowest = new long[2][GAUGES.length];
        for (long[] half : lowest) Arrays.fill(half, Long.MAX_VALUE);
        System.out.println(Arrays.toString(GAUGES));
        for (int part = 0; part < parts; part++) {
            for (int round = part * rounds / parts; round < (part + 1) * rounds / parts; round++) {
                for (Churn churn : kinds.values()) churn.run(round);
            }
            long[] now = measure();
            System.out.println(Arrays.toString(now));
            if (part % (parts / 2) < 2) continue;
            long[] half = lowest[part / (parts / 2)];
            Arrays.setAll(half, gauge -> Math.min(half[gauge], now[gauge]));
        }
        for (int gauge = 0; gauge < GAUGES.length; gauge++) {
            long growth = lowest[1][gauge] - lowest[0][gauge];
            ChildVm.check(growth <= ALLOWED_GROWTH[gauge], GAUGES[gauge] + " grew by " + growth);
        }
    }
}
