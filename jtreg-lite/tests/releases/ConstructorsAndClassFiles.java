/*
 * @test
 * @summary Constructors run code before super(); the class-file API builds, reads and rewrites classes that the VM runs or rejects.
 * @requires jdk.version.major >= 25
 * @run main/othervm ConstructorsAndClassFiles
 */
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.classfile.instruction.*;
import java.lang.constant.*;
import java.lang.invoke.*;
import java.util.*;
import java.util.function.*;

public class ConstructorsAndClassFiles {
    static final ClassDesc MADE = ClassDesc.of("Made");

    static class Base {
        final long seen;
        Base(int size) { seen = size + peek(); }
        long peek() { return 0; }
    }

    /** Its fields are set while `this` is uninitialized, across a loop, a handler and a branch that is taken late. */
    static final class Early extends Base {
        final long checksum;
        final int[] digits;

        Early(int n) {
            if (n < 0) throw new IllegalArgumentException("negative " + n);
            long sum = 0;
            for (int rest = n; rest > 0; rest /= 10) sum = sum * 7 + rest % 10;
            checksum = sum;
            int share;
            try {
                share = 1_000 / (n - 290_000);
            } catch (ArithmeticException _) {
                System.gc();
                share = -5;
            }
            digits = n == 280_000 ? new int[] {-1, -2} : new int[] {n % 10, share};
            super(share);
        }

        Early(String text) {
            int parsed = Integer.parseInt(text.strip());
            this(parsed);
        }

        @Override long peek() { return checksum + digits[0] + digits[1]; }
    }

    static final class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static void attempt(String label, int major, int minor, Consumer<CodeBuilder> constructor) {
        byte[] bytes = ClassFile.of().build(MADE, type -> type.withVersion(major, minor).withFlags(ClassFile.ACC_PUBLIC)
                .withField("x", CD_int, ClassFile.ACC_PUBLIC | ClassFile.ACC_FINAL).withMethodBody(INIT_NAME, MTD_void, ClassFile.ACC_PUBLIC, constructor));
        try {
            Class<?> made = new Loader().define(bytes);
            System.out.println(label + ": x = " + made.getField("x").get(made.getConstructor().newInstance()));
        } catch (LinkageError | ReflectiveOperationException e) {
            System.out.println(label + ": " + e.getClass().getSimpleName());
        }
    }

    static void callSuper(CodeBuilder code) { code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_(); }

    /** Counts the steps of the 3n + 1 sequence. */
    static byte[] collatz() {
        return ClassFile.of().build(MADE, type -> type.withFlags(ClassFile.ACC_PUBLIC).withInterfaceSymbols(ClassDesc.of("java.util.function.LongToIntFunction"))
                .withMethodBody(INIT_NAME, MTD_void, ClassFile.ACC_PUBLIC, ConstructorsAndClassFiles::callSuper)
                .withMethodBody("applyAsInt", MethodTypeDesc.of(CD_int, CD_long), ClassFile.ACC_PUBLIC, code -> {
                    int steps = code.allocateLocal(TypeKind.INT);
                    Label done = code.newLabel();
                    code.iconst_0().istore(steps);
                    Label top = code.newBoundLabel();
                    code.lload(1).lconst_1().lcmp().ifle(done).lload(1).l2i().iconst_1().iand()
                            .ifThenElse(odd -> odd.lload(1).loadConstant(3L).lmul().lconst_1().ladd(), even -> even.lload(1).iconst_1().lshr())
                            .lstore(1).iinc(steps, 1).goto_(top).labelBinding(done).iload(steps).ireturn();
                }));
    }

    static long total(Class<?> type) throws ReflectiveOperationException {
        LongToIntFunction function = (LongToIntFunction) type.getConstructor().newInstance();
        long sum = 0;
        for (int n = 1; n < 40_000; n++) sum += function.applyAsInt(n);
        return sum;
    }

    public static void main(String[] args) throws Exception {
        long sum = 0;
        for (int n = 0; n < 300_000; n++) sum = sum * 3 + new Early(n).seen;
        System.out.println("early " + sum + " " + new Early(" 42 ").seen);
        try {
            new Early("-3");
        } catch (IllegalArgumentException e) {
            System.out.println(e.getMessage() + " in " + Arrays.stream(e.getStackTrace()).map(StackTraceElement::getMethodName).toList());
        }

        attempt("write before super", 69, 0, code -> callSuper(code.aload(0).bipush(7).putfield(MADE, "x", CD_int)));
        attempt("read before super", 69, 0, code -> callSuper(code.aload(0).getfield(MADE, "x", CD_int).pop()));
        attempt("call before super", 69, 0, code -> callSuper(code.aload(0).invokevirtual(CD_Object, "hashCode", MethodTypeDesc.of(CD_int)).pop()));
        attempt("no super", 69, 0, CodeBuilder::return_);
        for (int major = 61; major <= 70; major++) attempt("version " + major, major, 0, ConstructorsAndClassFiles::callSuper);
        for (int[] version : new int[][] {{69, 65_535}, {65, 65_535}, {69, 1}}) {
            attempt("version " + Arrays.toString(version), version[0], version[1], ConstructorsAndClassFiles::callSuper);
        }

        byte[] original = collatz();
        ClassModel model = ClassFile.of().parse(original);
        System.out.println(model.majorVersion() + " " + ClassFile.of().verify(original) + " " + model.methods().getLast().code().orElseThrow().elementStream()
                .filter(Instruction.class::isInstance).map(element -> ((Instruction) element).opcode()).toList());
        byte[] rewritten = ClassFile.of().transformClass(model, ClassTransform.transformingMethodBodies((code, element) -> {
            switch (element) {
                case IncrementInstruction step -> code.iinc(step.slot(), 300);
                case ReturnInstruction exit when exit.typeKind() == TypeKind.INT -> code.ineg().ireturn();
                default -> code.with(element);
            }
        }));
        System.out.println("steps " + total(new Loader().define(original)) + ", rewritten and hidden " + total(MethodHandles.lookup().defineHiddenClass(rewritten, true).lookupClass()));

        try (var in = ConstructorsAndClassFiles.class.getResourceAsStream("ConstructorsAndClassFiles$Early.class")) {
            for (CodeElement element : ClassFile.of().parse(in.readAllBytes()).methods().getFirst().code().orElseThrow()) {
                if (element instanceof FieldInstruction field) System.out.println(field.opcode() + " " + field.name());
                if (element instanceof InvokeInstruction call) System.out.println(call.opcode() + " " + call.owner().asInternalName() + "." + call.name());
            }
        }
    }
}
