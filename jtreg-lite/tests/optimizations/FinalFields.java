/*
 * @test
 * @summary Static finals, @Stable fields and the finals of records and hidden classes fold; System.out and ordinary finals do not.
 */
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.util.function.IntSupplier;

public class FinalFields {
    record Size(int width, int height) {}

    static class Plain {
        final int value;

        Plain(int value) { this.value = value; }
    }

    static final int LIMIT = Integer.parseInt("12");
    static final Size SIZE = new Size(3, 4);
    static final IntSupplier CAPTURED = capture(9);
    static final Plain PLAIN = new Plain(5);

    static IntSupplier capture(int value) { return () -> value; }

    // @jit not nodes LoadField unless -XX:DisablePass=constant-fields
    static int staticFinal() { return LIMIT; }

    // @jit graph "Return 12" unless -XX:DisablePass=constant-fields
    static int ofRecord() { return SIZE.width() * SIZE.height(); }

    // @jit graph "Return 9" unless -XX:DisablePass=constant-fields
    static int ofHiddenClass() { return CAPTURED.getAsInt(); }

    // @jit not nodes LoadField,LoadElement unless -XX:DisablePass=constant-fields
    static int stableArray() { return "text".charAt(2) + "text".length(); }

    // @jit graph "Return 3556653"
    static int hashOfLiteral() { return "text".hashCode(); }

    // From JDK 25 the hash is a stable field, so only one that is zero needs the intrinsic.
    // @jit graph "Return 77" unless -XX:DisablePass=intrinsics
    static int zeroHash() { return "pollinating sandboxes".hashCode() + 77; }

    // @jit nodes LoadField = 1
    static PrintStream standardOutput() { return System.out; }

    // @jit nodes LoadField = 1
    static int ordinaryFinal() { return PLAIN.value; }

    public static void main(String[] args) throws Exception {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += staticFinal() + ofRecord() + ofHiddenClass() + stableArray() + hashOfLiteral() + zeroHash() + ordinaryFinal();
            sum += standardOutput() == null ? 0 : 1;
        }
        PrintStream original = System.out;
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        Field value = Plain.class.getDeclaredField("value");
        value.setAccessible(true);
        value.setInt(PLAIN, 6);
        original.println(sum + " " + (standardOutput() == original) + " " + ordinaryFinal());
    }
}
