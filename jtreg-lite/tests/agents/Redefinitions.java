/*
 * @test
 * @summary Classes are redefined while they are hot, inlined and running; a bad redefinition changes nothing.
 * @key stress
 * @run main/othervm Redefinitions
 */
import java.io.*;
import java.lang.annotation.*;
import java.lang.instrument.*;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.jar.*;

public class Redefinitions {
    public static void main(String[] args) throws Exception {
        String attributes = "Manifest-Version: 1.0\nPremain-Class: Swapper\nCan-Redefine-Classes: true\n";
        new JarOutputStream(new FileOutputStream("swapper.jar"), new Manifest(new ByteArrayInputStream(attributes.getBytes()))).close();
        List<String> words = new ArrayList<>(List.of(System.getProperty("test.vm").split(" ")));
        words.addAll(List.of("-javaagent:swapper.jar", "-Xbatch", "-XX:MaxMetaspaceSize=32m", "-XX:CompileCommand=quiet",
                "-XX:CompileCommand=dontinline,Rule1::*", "-XX:CompileCommand=inline,Rule1::rate",
                "-XX:CompileCommand=dontinline,Swapper::relay", "-XX:CompileCommand=exclude,Swapper::swapIn",
                "-cp", System.getProperty("java.class.path"), "Swapper"));
        System.out.println("exit code " + new ProcessBuilder(words).inheritIO().start().waitFor());
    }
}

@Retention(RetentionPolicy.RUNTIME)
@interface Label {
    String value();
    long[] sizes() default {};
}

class Rule1 {
    @Label(value = "first", sizes = {1L << 40})
    static int rate() { return 1; }

    static int look(int[] cell) { return cell[0]; }

    static Throwable around(Runnable pause) {
        pause.run();
        System.out.println("a running frame keeps its constants");
        return new Throwable();
    }
}

class Rule2 {
    static Throwable around(Runnable pause) { return new Throwable("new"); }

    static int look(int[] cell) {
        Swapper.kept = cell;
        Swapper.wasLocked = Thread.holdsLock(cell);
        return cell[0];
    }

    @Label(value = "second", sizes = {7, 1L << 41})
    static int rate() { return 2; }
}

class Rule3 {
    static int added;
    static int rate() { return 3; }
    static int look(int[] cell) { return 0; }
    static Throwable around(Runnable pause) { return null; }
}

class Rule4 {
    static int rate() { return 4; }
}

class Swapper {
    static final int LAST = 30_000;
    static Instrumentation agent;
    static int[] kept;
    static boolean wasLocked;

    public static void premain(String options, Instrumentation given) { agent = given; }

    static ClassDefinition asRule1(String name) {
        try (InputStream in = Swapper.class.getResourceAsStream(name + ".class")) {
            String bytes = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1).replace(name, "Rule1");
            return new ClassDefinition(Rule1.class, bytes.getBytes(StandardCharsets.ISO_8859_1));
        } catch (IOException unexpected) {
            throw new UncheckedIOException(unexpected);
        }
    }

    static void redefine(ClassDefinition... definitions) {
        try {
            agent.redefineClasses(definitions);
        } catch (Exception | LinkageError refused) {
            System.out.println(refused.getClass().getName() + ", and the rate is " + Rule1.rate());
        }
    }

    static void swapIn(int round) {
        if (round == LAST) redefine(asRule1("Rule2"));
    }

    static int relay(int[] cell, int round) {
        swapIn(round);
        return Rule1.look(cell);
    }

    /** Its code trusts `look` to keep the array to itself. */
    static int lend(int round) {
        int[] cell = {round};
        synchronized (cell) {
            int seen = relay(cell, round);
            cell[0] += Rule1.rate();
            return seen + cell[0];
        }
    }

    static int lendUnlocked(int round) {
        int[] cell = {round};
        return relay(cell, round) + (cell[0] += Rule1.rate());
    }

    public static void main(String[] args) throws Exception {
        Method early = Rule1.class.getDeclaredMethod("rate");
        for (boolean locks : new boolean[] {true, false}) {
            redefine(asRule1("Rule1"));
            int last = 0;
            for (int round = 0; round <= LAST; round++) last = locks ? lend(round) : lendUnlocked(round);
            System.gc();
            System.out.println(last + ", and it has kept " + Arrays.toString(kept));
            // HotSpot does not take the lock that it has left out.
            if (wasLocked != locks && System.getProperty("java.vm.name").startsWith("minispot")) throw new AssertionError("locked: " + wasLocked);
        }
        System.out.println(early.getAnnotation(Label.class).value() + Arrays.toString(early.getAnnotation(Label.class).sizes()));
        Label later = Rule1.class.getDeclaredMethod("rate").getAnnotation(Label.class);
        System.out.println(later.value() + Arrays.toString(later.sizes()));

        byte[] good = asRule1("Rule1").getDefinitionClassFile();
        byte[] future = good.clone();
        future[7] = 120;
        redefine(asRule1("Rule3"));
        redefine(asRule1("Rule4"));
        redefine(new ClassDefinition(Rule1.class, Arrays.copyOf(good, 100)));
        redefine(new ClassDefinition(Rule1.class, future));
        redefine(asRule1("Rule1"), new ClassDefinition(Rule4.class, good));

        redefine(asRule1("Rule1"));
        Throwable made = Rule1.around(() -> {
            // Far more than would fit, unless each is freed.
            ClassDefinition large = asRule1("Rule2");
            byte[] padded = withUnknownAttribute(large.getDefinitionClassFile(), 1 << 20);
            for (int i = 0; i < 100; i++) redefine(new ClassDefinition(Rule1.class, padded));
        });
        System.gc();
        System.out.println("its trace starts in " + made.getStackTrace()[0].getMethodName() + "; " + Rule1.around(null));
    }

    /** The file ends with its only attribute, SourceFile. The new one takes that file's name for its own. */
    static byte[] withUnknownAttribute(byte[] file, int size) {
        java.nio.ByteBuffer longer = java.nio.ByteBuffer.allocate(file.length + 6 + size).put(file);
        longer.putShort(file.length - 10, (short) 2).put(file, file.length - 2, 2).putInt(size);
        return longer.array();
    }
}
