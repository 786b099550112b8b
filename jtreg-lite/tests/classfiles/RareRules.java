/*
 * @test
 * @summary Corners of format checking, verification and linking that compilers never reach.
 * @library lib
 * @run main/othervm RareRules
 */

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

public class RareRules {
    private static final String NEW_LIB = "new Lib, dup, invokespecial Lib.<init>()V,";
    private static final String ONE = ", iconst_1, ireturn";

    public static void main(String[] args) {
        format();
        for (int version : new int[] {49, 50, 61}) types("version " + version + ",");
        frames();
        subroutines();
        linking();
        constants();
    }

    static void format() {
        Cases.load("its own superclass", "class Main extends {Main|java/lang/Object}");
        Cases.load("its own superinterface", "interface Main {implements Main|}");
        Cases.load("one interface twice", "class Main implements Face {Face|}, interface Face");
        Cases.load("a class in java.lang", "class {java/lang/Main|Main}");
        Cases.load("an array as superclass", "class Main extends {[I|java/lang/Object}");
        Cases.load("dot in a class name", "class Main, constant $c class:a{.|/}B");
        Cases.load("empty package", "class Main, constant $c class:a/{/|}B");
        Cases.load("trailing slash", "class Main, constant $c class:a/{|B}");
        Cases.load("odd names before version 49", "class Main, version {48|49}, field a-b:I");
        Cases.load("odd method names before version 49", "class Main, version {48|49}, method native 1a()V");
        Cases.load("odd class names before version 49", "class Main, version {48|49}, constant $c class:a-b");
        Cases.load("odd descriptors before version 49", "class Main, version {48|49}, field x:La-b;");
        Cases.load("static constructor", "class Main, method {static|native} {<init>|f}()V{, return|}");
        Cases.load("constructor in an interface", "interface Main, method public {<init>|f}()V, return");
        Cases.load("initializer with arguments", "class Main, version {51|50}, method static <clinit>(I)V, return");
        Cases.load("initializer that returns int", "class Main, version 50, method static <clinit>(){I|V}, iconst_0, return");
        Cases.load("native initializer", "class Main, method static native <clinit>()V{|, return}");
        Cases.load("strict abstract method", "class abstract Main, version {60|61}, method abstract strict f()V");
        Cases.load("module flag", "class module Main, version {53|52}");
        Cases.load("ConstantValue of an instance field", "class Main, field x:I, attribute ConstantValue long:1");
        Cases.load("ConstantValue of an Object", "class Main, field static x:Ljava/lang/{Object|String};, attribute ConstantValue string:a");
        Cases.load("two SourceFile", "class Main, attribute SourceFile utf8:a {, attribute SourceFile utf8:a|}");
        Cases.load("two Signature", "class Main, attribute Signature utf8:a {, attribute Signature utf8:a|}");
        Cases.load("two Exceptions", "class Main, method native f()V, attribute Exceptions 0000, attribute Exceptions 0000");
        Cases.load("two MethodParameters", "class Main, method native f()V, attribute MethodParameters 00, attribute MethodParameters 00");
        Cases.load("inner class listed twice", "class Main, attribute InnerClasses 0002 class:A 0000 0000 0000 class:{A|B} 0000 0000 0000");
        Cases.load("inner classes in a circle", "class Main, attribute InnerClasses 0002 class:A class:B utf8:A 0000 class:B class:A utf8:B 0000");
        Cases.load("InnerClasses too long", "class Main, attribute InnerClasses 0000 {00|}");
        Cases.load("EnclosingMethod with no class", "class Main, attribute EnclosingMethod {0000|class:A} 0000");
        Cases.load("sealed and final", "class {final|} Main, attribute PermittedSubclasses 0001 class:A");
        Cases.load("sealed with no subclass", "class Main, attribute PermittedSubclasses 0000");
        Cases.load("Record on a class that is none", "class Main, attribute Record 0001 utf8:x utf8:{Q|I} 0000");
        Cases.load("damaged annotations", "class Main, attribute RuntimeVisibleAnnotations 0005 ff");
        Cases.load("handle to an initializer", "class Main, constant $h handle:invokestatic:imethod:A.{<clinit>|f}()V");
        Cases.load("interface Methodref to a constructor", "class Main, constant $m imethod:A.<init>()V");
        Cases.load("unused bad NameAndType", "class Main, constant $n nat:a{;|}:I");
        Cases.load("overlong UTF-8", "class Main, version {48|47}, entry $u 01 0002 c181");
        Cases.load("version 45.0", "class Main, version 45.65535");
    }

    static void types(String version) {
        String run = version + " ";
        code(run, "null as every array", "aconst_null, arraylength, ireturn");
        code(run, "aaload of null", "aconst_null, iconst_0, aaload, arraylength, ireturn");
        code(run, "uninitialized locked", "new Main, monitorenter" + ONE);
        code(run, "uninitialized compared", "new Main, dup, if_acmpeq l, l: frame" + ONE);
        code(run, "uninitialized tested for null", "new Main, ifnull l, l: frame" + ONE);
        code(run, "uninitialized stored in a static", "new Main, putstatic Main.x:LMain;" + ONE + ", field static x:LMain;");
        code(run, "uninitialized in checkcast", "new Main, checkcast Main" + ONE);
        code(run, "uninitialized thrown", "new java/lang/Error, athrow");
        code(run, "array as an interface", "iconst_0, newarray int, invokestatic Main.f(Ljava/lang/Runnable;)I, ireturn,"
                + "method static f(Ljava/lang/Runnable;)I" + ONE);
        code(run, "array as Cloneable", "iconst_0, newarray int, invokestatic Main.f(Ljava/lang/Cloneable;)I, ireturn,"
                + "method static f(Ljava/lang/Cloneable;)I" + ONE);
        code(run, "String array as an array of an interface", "iconst_0, anewarray java/lang/String,"
                + "invokestatic Main.f([Ljava/lang/Runnable;)I, ireturn, method static f([Ljava/lang/Runnable;)I" + ONE);
        code(run, "clone of an array through Object", "iconst_0, newarray int,"
                + "invokevirtual java/lang/Object.clone()Ljava/lang/Object;" + ONE);
        code(run, "finalize of an array", "iconst_0, newarray int, invokevirtual java/lang/Object.finalize()V" + ONE);
        code(run, "missing class in an assignment", "ldc string:a, invokestatic Main.f(LGone;)I, ireturn, method static f(LGone;)I" + ONE);
        code(run, "missing catch type", "a: iconst_1, b: ireturn, h: frame stack Gone, pop" + ONE + ", catch Gone a b h");
        code(run, "handler with no stack", "maxstack 0, a: nop, b: goto b, catch any a b b");
        code(run, "own field set before super", NEW_LIB + "getfield Lib.x:I, ireturn, class Lib, " + version
                + "field x:I, method <init>()V, aload_0, iconst_3, putfield Lib.x:I, aload_0,"
                + "invokespecial java/lang/Object.<init>()V, return");
        code(run, "inherited field set before super", NEW_LIB + "getfield Lib.x:I, ireturn, class Lib extends Base, " + version
                + "method <init>()V, aload_0, iconst_3, putfield Lib.x:I, aload_0, invokespecial Base.<init>()V, return,"
                + "class Base, constructor, field x:I");
        code(run, "constructor of a grandparent", NEW_LIB + "iconst_1, ireturn, class Lib extends Base, " + version
                + "method <init>()V, aload_0, invokespecial java/lang/Object.<init>()V, return, class Base, constructor");
        code(run, "constructor that only throws", NEW_LIB + "iconst_1, ireturn, class Lib, " + version
                + "method <init>()V, aconst_null, athrow");
        code(run, "protected constructor of the superclass", "new a/Base, invokespecial a/Base.<init>()V" + ONE
                + ", class public a/Base, method protected <init>()V, aload_0, invokespecial java/lang/Object.<init>()V, return");
        code(run, "invokevirtual of a constructor", "new Main, invokevirtual Main.<init>()V" + ONE);
        code(run, "invokeinterface on an int array", "iconst_0, newarray int, invokeinterface java/lang/Runnable.run()V 1" + ONE);
        code(run, "dup of half a double", "dconst_0, dup" + ONE);
        code(run, "dup2 across a long", "lconst_0, iconst_0, dup2" + ONE);
        code(run, "multianewarray of too many", "iconst_1, iconst_1, multianewarray [I 2" + ONE);
        code(run, "unreachable nonsense", "iconst_1, ireturn, frame, iadd, ireturn");
        code(run, "unreachable bad index", "iconst_1, ireturn, frame, getstatic #1, ireturn");
        code(run, "breakpoint opcode", "bytes ca" + ONE);
        code(run, "handler inside an instruction", "a: sipush 1, b: ireturn, catch any a b a+1");
    }

    static void code(String version, String label, String text) {
        Cases.call(version + label, "class public Main, " + version + "method public static run()I, " + text);
    }

    static void frames() {
        Cases.code("backward jump with an uninitialized object", """
                n: new Main, l: frame stack uninitialized@n, iconst_0, ifne l, iconst_1, ireturn""");
        Cases.code("new while its last object is in a local", """
                goto e, n: frame uninitialized@n, new Main, pop, aload_0, athrow, e: frame, iconst_1, ireturn""");
        Cases.code("top on the stack", "iconst_0, goto l, l: frame stack top, iconst_1, ireturn");
        Cases.code("top popped", "iconst_0, goto l, l: frame stack top, pop, iconst_1, ireturn");
        Cases.code("long as two tops", "lconst_0, goto l, l: frame stack top top, iconst_1, ireturn");
        Cases.code("frame with too many locals", "maxlocals {0|1}, frame top, iconst_1, ireturn");
        Cases.code("handler around super() that returns", NEW_LIB + """
                iconst_1, ireturn, class Lib, method <init>()V, aload_0, a: invokespecial java/lang/Object.<init>()V
                b: return, h: frame top stack java/lang/Throwable, return, catch any a b h""");
        Cases.code("handler around super() that throws", NEW_LIB + """
                iconst_1, ireturn, class Lib, method <init>()V, aload_0, a: invokespecial java/lang/Object.<init>()V
                b: return, h: frame uninitializedThis stack java/lang/Throwable, athrow, catch any a b h""");
        Cases.code("handler sees the local before a store", """
                iconst_0, istore_0, fconst_0, a: fstore_0, b: iconst_1, ireturn
                h: frame {float|int} stack java/lang/Throwable, iconst_2, ireturn, catch any a b h""");
    }

    static void subroutines() {
        String old = "version 49, ";
        code(old, "recursive subroutine", "jsr s" + ONE + ", s: astore_0, jsr s, ret 0");
        code(old, "ret of an int", "iconst_0, istore_0, ret 0");
        code(old, "return address loaded", "jsr s" + ONE + ", s: astore_0, aload_0, astore_1, ret 1");
        code(old, "return address loaded and dropped", "jsr s" + ONE + ", s: astore_0, aload_0, pop, ret 0");
        code(old, "return address used twice", "jsr s, ret 0, s: astore_0, ret 0");
        code(old, "return address popped", "jsr s, s: pop" + ONE);
        code(old, "return address duplicated", "jsr s" + ONE + ", s: dup, astore_0, astore_1, ret 1");
        code(old, "return address as an object", "jsr s" + ONE + ", s: dup, astore_0, monitorenter, ret 0");
        code(old, "return address overwritten", "jsr s" + ONE + ", s: astore_0, aconst_null, astore_0, ret 0");
        code(old, "return from two levels", "jsr s" + ONE + ", s: astore_0, jsr t, iconst_2, ireturn, t: astore_1, ret 0");
        code(old, "jsr last", "goto l, s: astore_0, ret 0, l: jsr s");
        code(old, "subroutine leaves a value", "jsr s, ireturn, s: astore_0, iconst_4, ret 0");
        code(old, "two stack depths", "jsr s, iconst_0, jsr s, ireturn, s: astore_0, ret 0");
        code(old, "handler inside a subroutine", """
                jsr s, iconst_3, ireturn, s: astore_0, a: aconst_null, athrow, h: pop, ret 0, catch any a h h""");
        code("version 50, ", "jsr in version 50", "jsr s" + ONE + ", s: astore_0, ret 0");
    }

    static void linking() {
        Cases.code("field in two interfaces", """
                getstatic Lib.x:I, ireturn, class Lib extends Base implements A B, class Base, field static x:I
                interface A, field public static final x:I, attribute ConstantValue int:1
                interface B, field public static final x:I, attribute ConstantValue int:2""");
        Cases.code("static interface method through a class", """
                invokestatic Lib.f()I, ireturn, class Lib implements A, interface A, method public static f()I""" + ONE);
        Cases.code("clone through an interface", NEW_LIB + """
                invokeinterface A.clone()Ljava/lang/Object; 1, iconst_1, ireturn, class Lib implements A, constructor
                interface A""");
        Cases.code("getClass through an interface", NEW_LIB + """
                invokeinterface A.getClass()Ljava/lang/Class; 1, iconst_1, ireturn, class Lib {|implements A}, constructor
                interface A""");
        Cases.code("final instance field set by another class", NEW_LIB + """
                iconst_1, putfield Lib.x:I, iconst_1, ireturn, class Lib, constructor, field {final|} x:I""");
        Cases.code("null receiver of a missing method", "aconst_null, invokevirtual Main.{g|hashCode}()I, ireturn");
        Cases.code("null receiver of a missing field", "aconst_null, getfield Main.{y|x}:I, ireturn, field x:I");
        Cases.code("null cast to a missing class", "aconst_null, checkcast Gone, instanceof Gone, ireturn");
        Cases.code("negative array of a missing class", "iconst_m1, anewarray {Gone|Main}" + ONE);
        Cases.code("array of an inaccessible class", "iconst_0, iconst_0, multianewarray [[La/Lib; 2" + ONE + ", class {|public} a/Lib");
        Cases.code("negative inner dimension", "iconst_0, iconst_m1, multianewarray [[I 2" + ONE);
        Cases.code("new of an interface", "new Lib" + ONE + ", interface Lib");
        Cases.code("superclass fails to initialize", """
                new Lib, iconst_1, ireturn, class Lib extends Base, class Base, method static <clinit>()V, aconst_null, athrow""");
        Cases.code("interface with a default fails to initialize", """
                new Lib, iconst_1, ireturn, class Lib implements A
                interface A, method static <clinit>()V, aconst_null, athrow, {method public f()V, return|}""");
        Cases.code("unverifiable class, only named", "ldc class:Lib" + ONE + ", class Lib, method f()V, pop");
        Cases.code("unverifiable class, its field read", "aconst_null, getfield Lib.x:I, ireturn, class Lib, field x:I, method f()V, pop");
        Cases.code("unverifiable superinterface", "new Lib" + ONE + ", class Lib implements A, interface A, method public f()V, pop");
        Cases.code("private override of a final method", "new Lib" + ONE + """
                , class Lib extends Base, method {public|private} f()V, return, class Base, method public final f()V, return""");
        Cases.code("final method in another package", "new Lib" + ONE + """
                , class Lib extends a/Base, method f()V, return, class public a/Base, method {protected|} final f()V, return""");
        Cases.code("nest host in another package", """
                invokestatic a/Lib.f()I, ireturn, class public a/Lib, attribute NestHost class:Main
                method private static f()I""" + ONE);
        Cases.code("ConstantValue narrows", "getstatic Main.x:B, getstatic Main.y:Z, iadd, ireturn,"
                + "field static x:B, attribute ConstantValue int:511, field static y:Z, attribute ConstantValue int:2");
        Cases.code("loaders disagree about an override", "new Lib" + ONE + """
                , class Lib extends Base, method public f(LValue;)V, return, method static <clinit>()V, ldc class:Value, return
                class public Base, loader parent, method public f(LValue;)V, return
                method static <clinit>()V, ldc class:Value, return
                class public Value, loader parent, {class public Value|}""");
        Cases.code("loaders disagree about a field", """
                new Lib, ldc class:Value, getstatic Lib.x:LValue;, iconst_1, ireturn
                class public Lib, loader parent, field public static x:LValue;, method static <clinit>()V, ldc class:Value, return
                class public Value, loader parent, {class public Value|}""");
    }

    static void constants() {
        Cases.code("method type of a missing class", "ldc type:(L{Gone|Main};)V" + ONE);
        Cases.code("method type of an inaccessible class", "ldc type:(La/Lib;)V" + ONE + ", class {|public} a/Lib");
        Cases.code("handle to a missing field", "ldc handle:getstatic:Main.{y|x}:I" + ONE + ", field static x:I");
        Cases.code("static handle to an instance field", "ldc handle:getstatic:Main.x:I" + ONE + ", field {|static} x:I");
        Cases.code("handle that sets a final field", "ldc handle:putstatic:Main.x:I" + ONE + ", field static {final|} x:I");
        Cases.code("handle to a private field", "ldc handle:getstatic:Lib.x:I" + ONE + ", class Lib, field {private|} static x:I");
        Cases.code("handle to a missing class", "ldc handle:invokestatic:Gone.f()V" + ONE);
        Cases.code("handle to an abstract class's constructor", """
                ldc handle:newinvokespecial:Lib.<init>()V, invokevirtual java/lang/invoke/MethodHandle.invoke()V
                iconst_1, ireturn, class abstract Lib, constructor""");
        Cases.code("bootstrap returns null", "invokedynamic f()I RareRules.nothing, ireturn");
        Cases.code("bootstrap with too many arguments", "invokedynamic f()I RareRules.nothing int:1, ireturn");
        Cases.code("bootstrap that is missing", "invokedynamic f()I handle:invokestatic:Main.g()V, ireturn");
        Cases.code("call site of a missing class", "invokedynamic f()LGone; RareRules.nothing" + ONE);
        Cases.code("null for an int constant", "dynamic $x x:I RareRules.echo, ldc $x, ireturn");
        Cases.code("byte constant from an Integer", "dynamic $x x:B RareRules.echo int:300, ldc $x, ireturn");
        Cases.code("boolean constant from an Integer", "dynamic $x x:Z RareRules.echo int:3, ldc $x, ireturn");
        Cases.code("constant that needs itself", """
                constant $n nat:x:I, dynamic $a x:I RareRules.echo, constant $h int:1
                dynamic $x x:I RareRules.echo $h+1, ldc $x, ireturn""");
        Cases.code("300 bootstrap arguments", "dynamic $x x:I RareRules.echo" + " int:5".repeat(300) + ", ldc $x, ireturn");
        Cases.code("invokeBasic from outside", """
                ldc handle:invokestatic:Main.run()I, invokevirtual java/lang/invoke/MethodHandle.invokeBasic()I, ireturn""");
    }

    public static Object nothing(MethodHandles.Lookup lookup, String name, MethodType type) {
        return null;
    }

    public static Object echo(MethodHandles.Lookup lookup, String name, Class<?> type, Object... arguments) {
        return arguments.length == 0 ? null : arguments[0];
    }
}
