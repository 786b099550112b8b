/*
 * @test
 * @summary Methods of nearly 64 KB are compiled or declined by C2, and give the interpreter's results.
 * @library /lib /classfiles/lib
 * @key no-compare
 */
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

public class HugeMethods {
    /** The method `f(int x, int[] a)` repeats a piece of so many bytes. Each copy has its own number for `#`. */
    record Shape(String name, int bytes, String piece) {}

    static final List<Shape> SHAPES = List.of(
            new Shape("Expression", 8, "iload_0, iconst_5, imul, iload_0, iconst_3, iushr, ixor, istore_0"),
            new Shape("Branches", 15, "iload_0, iconst_4, iand, ifeq skip#, iload_0, iconst_5, imul, iconst_3, iushr, istore_0,"
                    + "skip#: iinc 0 77"),
            new Shape("Loops", 19, "iconst_0, istore_2, head#: iload_0, iconst_3, imul, aload_1, iload_2, iaload, iadd, istore_0,"
                    + "iinc 2 1, iload_2, aload_1, arraylength, if_icmplt head#"),
            new Shape("Arrays", 15, "iconst_1, newarray int, dup, iconst_0, iload_0, iastore, iconst_0, iaload,"
                    + "iconst_3, imul, istore_0, iinc 0 1"),
            new Shape("Boxes", 10, "iload_0, invokestatic java/lang/Integer.valueOf(I)Ljava/lang/Integer;,"
                    + "invokevirtual java/lang/Integer.intValue()I, iconst_3, imul, istore_0"),
            new Shape("Tests", 11, "iload_0, sipush #, if_icmpne skip#, iinc 0 1, skip#: nop"));

    static byte[] assemble(Shape shape) {
        // Version 49 needs no stack map frames.
        StringBuilder text = new StringBuilder("class public " + shape.name() + ", version 49, method public static f(I[I)I\n");
        for (int i = 0; i < 65_500 / shape.bytes(); i++) text.append(shape.piece().replace("#", "" + i)).append('\n');
        return ClassFile.parse(text + "iload_0, ireturn").get(0).bytes;
    }

    static class Subject extends ClassLoader {
        Method define(Shape shape) throws Exception {
            byte[] bytes = Files.readAllBytes(Path.of(shape.name()));
            return defineClass(null, bytes, 0, bytes.length).getMethod("f", int.class, int[].class);
        }

        public static void main(String[] args) throws Exception {
            int[] array = {3, 1, 4};
            int hash = 0;
            for (Shape shape : SHAPES) {
                Method method = new Subject().define(shape);
                for (int x = 0; x < 300; x++) hash = hash * 31 + (int) method.invoke(null, x * 0x9e3779b9, array);
            }
            System.out.println("result " + hash);
        }
    }

    public static void main(String[] args) throws Exception {
        for (Shape shape : SHAPES) Files.write(Path.of(shape.name()), assemble(shape));
        String subject = Subject.class.getName();
        String expected = ChildVm.run("-Xint", subject).requireSuccess().output();
        ChildVm.Result compiled = ChildVm.run("-Xbatch", "-XX:-TieredCompilation", "-XX:CompileThreshold=200",
                "-XX:-UseOnStackReplacement", "-XX:CompileCommand=compileonly,*::f", "-XX:+PrintCompilation", subject);
        compiled.requireSuccess().require(expected);
        for (Shape shape : SHAPES) compiled.require(shape.name() + "::f (65");
    }
}
