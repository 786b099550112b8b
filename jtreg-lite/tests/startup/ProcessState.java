/*
 * @test
 * @summary A run from the boot image sees its own folder, options and environment, just as a run without it does.
 * @key no-compare
 * @library /lib
 * @run main/othervm ProcessState
 */
import java.io.File;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.*;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

public class ProcessState {
    public static class Describe {
        public static void main(String[] args) throws Exception {
            System.out.println(new TreeMap<>(System.getProperties()));
            System.out.println(new File("x").getAbsolutePath() + " " + Path.of("x").toAbsolutePath());
            System.out.println(ClassLoader.getSystemResource("marker.txt"));
            System.out.println(Locale.getDefault() + " " + Charset.defaultCharset() + " é " + "TITLE".toLowerCase());
            System.out.printf("%,.2f %tB%n", 1234.5, new Date(0));
            System.out.println(ZoneId.systemDefault() + " " + new Date(0) + " " + System.getenv("GREETING"));
            System.out.println(Runtime.getRuntime().maxMemory() + " " + Runtime.getRuntime().availableProcessors());
            System.out.println(ForkJoinPool.getCommonPoolParallelism() + " " + (Integer.valueOf(500) == Integer.valueOf(500)));
            Path temporary = Files.createTempFile("state", "");
            System.out.println(temporary.getParent());
            Files.delete(temporary);
            System.out.println(Describe.class.desiredAssertionStatus() + " " + HashMap.class.desiredAssertionStatus());
            System.out.println(Thread.currentThread() + " " + Thread.activeCount() + " " + Thread.currentThread().isAlive());
            System.out.println(Thread.getAllStackTraces().keySet().stream().map(Thread::getName).sorted().toList());
        }
    }

    /** What a program sets before it first uses a part of the library still reaches that part. */
    public static class Configure {
        public static void main(String[] args) {
            // From JDK 21, COMPAT logs a warning with the time in it.
            System.setProperty("java.locale.providers", Runtime.version().feature() < 21 ? "COMPAT" : "SPI");
            System.setProperty("user.timezone", "Asia/Tokyo");
            System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", "5");
            Locale.setDefault(Locale.FRANCE);
            System.out.printf("%,d %s %d%n", 1234567, new Date(0), ForkJoinPool.getCommonPoolParallelism());
            System.out.println(java.time.format.DateTimeFormatter.ISO_DATE.getLocale());
        }
    }

    public static class Draw {
        public static void main(String[] args) {
            System.out.println(new Random().nextLong());
            System.out.println(Math.random());
            System.out.println(ThreadLocalRandom.current().nextLong());
            System.out.println(new SplittableRandom().nextLong());
            System.out.println(UUID.randomUUID());
        }
    }

    public static class Iterate {
        public static void main(String[] args) {
            Set<Integer> numbers = Set.of(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19);
            System.out.println(numbers);
            if (new TreeSet<>(numbers).size() != 20 || !numbers.containsAll(new TreeSet<>(numbers))) throw new AssertionError("an element is lost");
        }
    }

    static String output(String sharing, Consumer<ProcessBuilder> setUp, String... arguments) throws Exception {
        ProcessBuilder builder = ChildVm.command(ChildVm.LAUNCHER, arguments);
        builder.command().add(1, sharing);
        setUp.accept(builder);
        return ChildVm.resultOf(builder.start()).requireSuccess().output();
    }

    static void compare(String sharing, String expected, Consumer<ProcessBuilder> setUp, String... arguments) throws Exception {
        String with = output(sharing, setUp, arguments);
        String without = output("-Xshare:off", setUp, arguments);
        ChildVm.check(with.equals(without), "with the image:\n" + with + "without it:\n" + without);
        ChildVm.check(with.contains(expected), "no `" + expected + "` in:\n" + with);
    }

    static void withImage(String expected, String... options) throws Exception {
        List<String> arguments = new ArrayList<>(List.of(options));
        arguments.add("ProcessState$Describe");
        compare("-Xshare:on", expected, builder -> {}, arguments.toArray(String[]::new));
    }

    static void inEnvironment(String expected, String variable, String value) throws Exception {
        compare("-Xshare:on", expected, builder -> builder.environment().put(variable, value), "ProcessState$Describe");
    }

    public static void main(String[] args) throws Exception {
        Path folder = Files.createDirectory(Path.of("elsewhere")).toRealPath();
        Files.createFile(folder.resolve("marker.txt"));
        compare("-Xshare:on", folder + "/x", builder -> builder.directory(folder.toFile()), "ProcessState$Describe");
        withImage("elsewhere/marker.txt", "-cp", System.getProperty("java.class.path") + ":elsewhere");
        withImage("colour=green", "-Dcolour=green", "-Djava.io.tmpdir=" + folder, "-Duser.home=/nowhere", "-ea", "-ea:com.example...");
        withImage("tıtle", "-Duser.language=tr", "-Duser.country=TR", "-Dfile.encoding=UTF-8");
        withImage("67108864 7\n6", "-Xmx64m", "-XX:ActiveProcessorCount=7");
        inEnvironment("UTF-8 é", "LC_ALL", "C.UTF-8");
        // From JDK 18 the locale decides only how the standard streams are encoded.
        inEnvironment(Runtime.version().feature() < 18 ? "US-ASCII ?" : "UTF-8 ?", "LC_ALL", "C");
        inEnvironment("Asia/Kolkata", "TZ", "Asia/Kolkata");
        compare("-Xshare:on", "JST", builder -> {}, "ProcessState$Configure");

        // These change what the boot does, so the image is left out.
        for (String option : List.of("-Djava.lang.Integer.IntegerCache.high=999", "-esa", "-Dline.separator=;")) {
            ChildVm.check(ChildVm.run("-Xshare:on", option, "ProcessState$Draw").exitCode() == 1, option + " was ignored");
        }
        compare("-Xshare:auto", " true\n", builder -> {}, "-Djava.lang.Integer.IntegerCache.high=999", "ProcessState$Describe");

        Set<String> numbers = new HashSet<>();
        for (int run = 0; run < 2; run++) numbers.addAll(output("-Xshare:on", builder -> {}, "ProcessState$Draw").lines().toList());
        ChildVm.check(numbers.size() == 10, "two runs drew the same numbers: " + numbers);

        Set<String> orders = new HashSet<>();
        for (int run = 0; run < 50 && orders.size() < 2; run++) orders.add(output("-Xshare:on", builder -> {}, "ProcessState$Iterate"));
        ChildVm.check(orders.size() == 2, "Set.of iterates in one order in every run: " + orders);
    }
}
