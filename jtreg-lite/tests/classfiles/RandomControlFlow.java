/*
 * @test
 * @summary Random bytecode that javac never emits: irreducible loops, a full stack at joins, tangled handlers.
 * @library lib
 * @run main/othervm RandomControlFlow 1 30
 */

import java.util.Random;
import java.util.regex.Pattern;

/**
 * Arguments: a seed and a count. Every block starts with the same types, so any block may jump to any other.
 * Locals: 0 fuel, 1 to 3 ints, 4 a long, 6 a double, 8 and 9 a Box or null, 10 an int array.
 */
public class RandomControlFlow {
    static final String NEW_BOX = "new Box, dup, invokespecial Box.<init>()V";
    static final String[] STATEMENTS = {
        "iload I, iload I, iadd, istore I", "iload I, sipush N, imul, istore I", "iload I, iload_0, ixor, istore I",
        "iinc I N", "iload I, iload I, bipush 63, iand, idiv, istore I", "iload I, iload I, swap, istore I, istore I",
        "lload 4, iload I, i2l, ladd, dup2, iconst_5, lshl, lxor, lstore 4", "lload 4, l2i, istore I",
        "dload 6, iload I, i2d, dadd, dstore 6", "dload 6, lload 4, l2d, dcmpg, istore I",
        NEW_BOX + ", astore B", NEW_BOX + ", dup, iload I, putfield Box.value:I, astore B", "aload B, astore B",
        "aload B, iload I, putfield Box.value:I", "aload B, getfield Box.value:I, iload I, iadd, istore I",
        "aload B, aload B, putfield Box.next:LBox;", "aload B, getfield Box.next:LBox;, astore B",
        "aload B, putstatic Main.last:LBox;", "aload B, invokevirtual Box.bump()I, istore I",
        "aload B, dup, monitorenter, dup, iload I, putfield Box.value:I, monitorexit",
        "aload 10, iload I, bipush 7, iand, iload I, iastore", "aload 10, iload I, bipush 9, irem, iaload, istore I",
        "bipush 8, newarray int, astore 10", "jsr sub"};
    /** For an int under a Box on the stack. */
    static final String[] STACK_STATEMENTS = {
        "swap, iload I, iadd, swap", "aload B, swap, astore B", "pop, " + NEW_BOX, "dup2, astore B, istore I",
        "dup2, swap, putfield Box.value:I", "dup_x1, getfield Box.value:I, ixor, swap"};
    static Random random;

    public static void main(String[] args) {
        random = new Random(Long.parseLong(args[0]));
        for (int i = 0; i < Integer.parseInt(args[1]); i++) {
            boolean oneLongCall = i % 3 == 0;
            String text = method(oneLongCall);
            System.err.println(i + ":\n" + text);
            if (oneLongCall) Cases.loop("loop " + i, text);
            else Cases.hot("calls " + i, text);
        }
    }

    static String method(boolean oneLongCall) {
        int blocks = 2 + random.nextInt(7);
        boolean hasStack = random.nextBoolean();
        StringBuilder code = new StringBuilder("class public Main, version 49, field static last:LBox;\n");
        code.append("method public static f(I)I, iload_0, dup, dup, istore_1, istore_2, istore_3, lconst_1, lstore 4\n");
        code.append("dconst_0, dstore 6, " + NEW_BOX + ", dup, astore 8, astore 9, bipush 8, newarray int, astore 10\n");
        if (!oneLongCall) code.append("iload_0, bipush 15, iand, istore_0\n");
        String fillStack = hasStack ? "iload_1, aload 8, " : "";
        code.append(fillStack + "\n");
        for (int block = 0; block < blocks; block++) {
            code.append("b" + block + ": iinc 0 -1, iload_0, iflt exit, s" + block + ": nop\n");
            for (int i = random.nextInt(5); i > 0; i--) {
                String statement = pick(hasStack && random.nextInt(3) == 0 ? STACK_STATEMENTS : STATEMENTS);
                code.append(fill(statement, blocks) + "\n");
            }
            code.append("e" + block + ": " + fill(branch(), blocks) + "\n");
        }
        for (int handler = 0; handler < 3; handler++) {
            int first = handler == 2 ? 0 : random.nextInt(blocks);
            int last = handler == 2 ? blocks - 1 : first + random.nextInt(blocks - first);
            String type = pick(new String[] {"any", "java/lang/ArithmeticException", "java/lang/NullPointerException"});
            code.append("catch " + (handler == 2 ? "any" : type) + " s" + first + " e" + last + " h" + handler + "\n");
            code.append("h" + handler + ": pop, " + NEW_BOX + ", dup, astore 8, astore 9, ");
            code.append(fill("iinc I N, " + fillStack + "goto T\n", blocks));
        }
        code.append(fill("sub: astore 11, iinc I N, ret 11\n", blocks));
        code.append("exit: " + (hasStack ? "pop" : "iconst_0") + ", iload_1, iadd, iload_2, ixor, iload_3, iadd\n");
        code.append("lload 4, l2i, iadd, dload 6, d2i, ixor, aload 8, invokestatic Box.hash(LBox;)I, iadd, ireturn\n");
        return code + """
                class Box, version 49, constructor, field value:I, field next:LBox;
                method bump()I, aload_0, dup, getfield Box.value:I, iconst_1, iadd, dup_x1, putfield Box.value:I, ireturn
                method static hash(LBox;)I, aload_0, ifnull none, aload_0, getfield Box.value:I, ireturn
                none: iconst_m1, ireturn
                """;
    }

    static String branch() {
        return pick(new String[] {"goto T", "iload I, iconst_3, iand, ifeq T, goto T",
            "iload I, iload I, if_icmplt T, goto T", "aload B, aload B, if_acmpeq T, goto T", "aload B, ifnull T, goto T",
            "iload_0, iconst_3, iand, tableswitch 0 T T T T", "iload_1, sipush 25000, if_icmpgt T, goto T"});
    }

    /** Replaces I by an int local, B by a Box local, N by a number and T by a block. */
    static String fill(String pattern, int blocks) {
        return Pattern.compile("(?<= )[IBNT]\\b").matcher(pattern).replaceAll(hole -> switch (hole.group()) {
            case "I" -> "" + (1 + random.nextInt(3));
            case "B" -> "" + (8 + random.nextInt(2));
            case "N" -> "" + (1 + random.nextInt(100));
            default -> "b" + random.nextInt(blocks);
        });
    }

    static String pick(String[] choices) {
        return choices[random.nextInt(choices.length)];
    }
}
