/*
 * @test
 * @summary The errors of parsing, verifying and linking have the reference's words.
 * @library lib
 * @run main/othervm ErrorTexts
 */
import java.io.PrintStream;
import java.util.stream.Collectors;

public class ErrorTexts {
    private static final String NEW_IMPL = "new Impl, dup, invokespecial Impl.<init>()V,";

    /** Shows the messages that Cases writes, without identity hashes, and a VerifyError's as far as its location. */
    static void showMessages() {
        System.setErr(new PrintStream(System.out) {
            @Override
            public void println(String message) {
                System.out.println(message.replaceAll("@(0x)?\\p{XDigit}{4,}", "@").lines().limit(4).collect(Collectors.joining("\n")));
            }
        });
    }

    static void format() {
        Cases.load("module constant", "class Main, entry $m 13 0001");
        Cases.load("long attribute", "class Main, attribute NestHost class:A 00");
        Cases.load("nest host", "class Main, attribute NestHost 0000");
        Cases.load("nest member", "class Main, attribute NestMembers 0001 0000");
        Cases.load("members, then host", "class Main, attribute NestMembers 0000, attribute NestHost class:A");
        Cases.load("host, then members", "class Main, attribute NestHost class:A, attribute NestMembers 0000");
        Cases.load("long bootstrap table", "class Main, attribute BootstrapMethods 0000 00");
        Cases.load("method's signature", "class Main, method native f()V, attribute Signature utf8:a, attribute Signature utf8:a");
        Cases.load("field's signature", "class Main, field x:I, attribute Signature utf8:a, attribute Signature utf8:a");
        Cases.load("constructor of an interface", "interface Main, method public <init>()I, iconst_0, ireturn");
        Cases.load("nameless class", "class Main, method native f(L;)V");
        Cases.load("variable twice", """
                class Main, method static f()V, return
                codeattribute LocalVariableTable 0002 0000 0001 utf8:x utf8:I 0000 0000 0001 utf8:x utf8:I 0000""");
        Cases.load("generic type of no variable", """
                class Main, method static f()V, return
                codeattribute LocalVariableTable 0001 0000 0001 utf8:x utf8:I 0000
                codeattribute LocalVariableTypeTable 0001 0000 0001 utf8:y utf8:I 0000""");
    }

    static void verification() {
        Cases.code("operand", "fconst_0, ireturn");
        Cases.code("local", "fconst_0, fstore_1, iload_1, ireturn");
        Cases.code("array", "iconst_1, newarray float, iconst_0, iaload, ireturn");
        Cases.code("dimensions", "iconst_1, anewarray " + "[".repeat(255) + "I, arraylength, ireturn");
    }

    static void linking() {
        Cases.load("abstract superclass", "class Main extends a/Base, class abstract a/Base");
        Cases.load("superclass that is not exported", "class Main extends jdk/internal/misc/VM");
        Cases.load("interface that is not exported", "class Main implements jdk/internal/access/JavaNetURLAccess");
        Cases.code("method made abstract again", NEW_IMPL + """
                invokevirtual Top.f()I, ireturn
                class Top, constructor, method f()I, iconst_1, ireturn
                class abstract Middle extends Top, constructor, method abstract f()I
                class Impl extends Middle, constructor""");
        Cases.code("missing beside a default method", NEW_IMPL + """
                invokeinterface Face.f()I 1, ireturn
                interface Face, method public abstract f()I, method public g()V, return
                class Impl implements Face, constructor""");
        Cases.code("default method made abstract again", NEW_IMPL + """
                invokevirtual Impl.f()I, ireturn
                interface Top, method public f()I, iconst_1, ireturn
                interface Face implements Top, method public abstract f()I
                class Impl implements Face, constructor""");
        Cases.code("constant that fails with no message", """
                dynamic $c answer:I handle:invokestatic:Main.make(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;)I
                try: ldc $c, end: ireturn, catch any try end again, again: frame stack java/lang/Throwable, ldc $c, ireturn
                method static make(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;)I
                new java/lang/LinkageError, dup, invokespecial java/lang/LinkageError.<init>()V, athrow""");
        Cases.code("handle of a missing method with a missing type", "ldc handle:invokestatic:Main.absent(LMissing;)V, iconst_1, ireturn");

        String gifts = """
                class public Gift, class public Gift, loader parent
                """;
        String loadsBoth = "ldc class:Gift, invokestatic Loads.gift()V," + NEW_IMPL;
        String loads = "class public Loads, loader parent, method public static gift()V, ldc class:Gift, return\n";
        Cases.code("override across loaders", loadsBoth + "iconst_1, ireturn\n" + gifts + loads + """
                class public Base, loader parent, constructor, method public take(LGift;)V, return
                class Impl extends Base, constructor, method public take(LGift;)V, return""");
        Cases.code("implementation across loaders", loadsBoth + "iconst_1, ireturn\n" + gifts + loads + """
                interface public Face, loader parent, method public abstract take(LGift;)V
                class Impl implements Face, constructor, method public take(LGift;)V, return""");
        Cases.code("conflict across loaders", loadsBoth + "aconst_null, invokevirtual Impl.take(LGift;)V, iconst_1, ireturn\n" + gifts + loads + """
                interface public Face, loader parent, method public take(LGift;)V, return
                interface Rival, method public take(LGift;)V, return
                class Impl implements Rival Face, constructor""");
    }

    public static void main(String[] args) {
        showMessages();
        format();
        verification();
        linking();
    }
}
