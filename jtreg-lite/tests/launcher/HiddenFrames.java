/*
 * @test
 * @summary ShowHiddenFrames puts a lambda's own class into stack traces.
 * @run main/othervm -XX:+UnlockDiagnosticVMOptions -XX:+ShowHiddenFrames HiddenFrames
 * @run main/othervm HiddenFrames
 */
import java.util.function.Supplier;

public class HiddenFrames {
    public static void main(String[] args) {
        Supplier<Throwable> supplier = () -> new Throwable();
        for (StackTraceElement frame : supplier.get().getStackTrace()) {
            if (frame.getClassName().startsWith("HiddenFrames")) System.out.println(frame.getMethodName());
        }
    }
}
