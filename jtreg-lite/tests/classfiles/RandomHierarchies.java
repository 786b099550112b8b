/*
 * @test
 * @summary Resolution, access and selection in random hierarchies, by every call instruction and method handle.
 * @library lib
 * @run main/othervm RandomHierarchies 3 100
 */

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Arguments: a seed and a count. Each type may declare f()I, which returns the type's number. With some seeds HotSpot
 * 17 crashes, or lets a private method hide a default one, against JVMS 5.4.6.
 */
public class RandomHierarchies {
    static final String[] CLASS_METHODS = {"public", "public", "public", "protected", "", "", "private",
        "public static", "public abstract", "abstract", "private static"};
    static final String[] INTERFACE_METHODS = {"public", "public", "public abstract", "public abstract", "private",
        "public static"};
    static Random random;

    public static void main(String[] args) {
        random = new Random(Long.parseLong(args[0]));
        for (int i = 0; i < Integer.parseInt(args[1]); i++) hierarchy(i);
    }

    static void hierarchy(int number) {
        List<String> interfaces = new ArrayList<>();
        List<String> classes = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        for (int i = random.nextInt(4); i >= 0; i--) {
            text.append("interface public I" + i + someOf(interfaces) + method(INTERFACE_METHODS, 10 + i));
            interfaces.add("I" + i);
        }
        String parent = "java/lang/Object";
        for (int i = random.nextInt(4); i >= 0; i--) {
            String name = pick(List.of("", "a/", "b/")) + "C" + i;
            text.append("class public " + name + " extends " + parent + someOf(interfaces) + ", constructor");
            text.append(", version " + (49 + (number + i) % 4));  // The rules of overriding changed in 51.
            text.append(method(CLASS_METHODS, 20 + i));
            classes.add(parent = name);
        }
        String main = "class public Main extends " + parent + someOf(interfaces) + ", constructor"
                + method(CLASS_METHODS, 1) + "method public static run()I, ";
        System.err.println(number + ":\n" + main + "\n" + text);
        classes.add("Main");
        for (String instruction : List.of("invokevirtual", "invokeinterface", "invokespecial", "invokestatic")) {
            boolean onInterface = switch (instruction) {
                case "invokevirtual" -> false;
                case "invokeinterface" -> true;
                default -> random.nextBoolean();
            };
            String target = (onInterface ? "imethod:" + pick(interfaces) : "method:" + pick(classes)) + ".f()I";
            boolean isStatic = instruction.equals("invokestatic");
            String receiver = isStatic ? "" : "new Main, dup, invokespecial Main.<init>()V, ";
            String call = instruction + " " + target + (instruction.equals("invokeinterface") ? " 1" : "");
            Cases.call(number + " " + call, main + receiver + call + ", ireturn\n" + text);
            String handle = "handle:" + instruction + ":" + target;
            Cases.call(number + " " + handle, main + "ldc " + handle + ", " + receiver
                    + "invokevirtual java/lang/invoke/MethodHandle.invoke(" + (isStatic ? "" : "LMain;")
                    + ")I, ireturn\n" + text);
        }
    }

    static String method(String[] kinds, int result) {
        if (random.nextInt(5) < 2) return "\n";
        String flags = pick(List.of(kinds));
        return ", method " + flags + " f()I" + (flags.contains("abstract") ? "\n" : ", bipush " + result + ", ireturn\n");
    }

    static String someOf(List<String> interfaces) {
        List<String> chosen = interfaces.stream().filter(name -> random.nextInt(5) < 2).toList();
        return chosen.isEmpty() ? "" : " implements " + String.join(" ", chosen);
    }

    static String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
