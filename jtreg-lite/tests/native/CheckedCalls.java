/*
 * @test
 * @summary -Xcheck:jni is silent about right code, warns of the mistakes that the VM survives, and ends it for the others.
 * @key no-compare
 * @requires vm.flagless
 * @library /lib lib
 * @run main/othervm CheckedCalls
 */
import java.util.List;

public class CheckedCalls {
    static native int right(int[] array);
    static native void skipExceptionCheck();
    static native void callWithException();
    static native void callInCriticalRegion(int[] array);
    static native void leakLocals();
    static native void useDeletedReference();
    static native void passAsString(Object object);

    static int twice(int x) { return 2 * x; }

    static void perform(String action) {
        switch (action) {
            case "right" -> System.out.println(right(new int[] {21}));
            case "unchecked" -> skipExceptionCheck();
            case "pending" -> callWithException();
            case "critical" -> callInCriticalRegion(new int[1]);
            case "leak" -> leakLocals();
            case "deleted" -> useDeletedReference();
            case "type" -> passAsString(new Object());
            case "null" -> passAsString(null);
            default -> throw new AssertionError(action);
        }
    }

    static ChildVm.Result run(String option, String action) throws Exception {
        return ChildVm.run(option, "-XX:-CreateCoredumpOnCrash", "--enable-native-access=ALL-UNNAMED", "-Djava.library.path=.", "CheckedCalls", action);
    }

    static ChildVm.Result checked(String action) throws Exception { return run("-Xcheck:jni", action); }

    static void requireOutput(String expected, ChildVm.Result result) {
        ChildVm.check(result.requireSuccess().output().equals(expected), "unexpected output:\n" + result.output());
    }

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            System.loadLibrary("checked");
            perform(args[0]);
            return;
        }
        Native.compile("checked_calls.c", "libchecked.so", "-shared", "-fPIC");
        requireOutput("42\n", checked("right"));
        requireOutput("", run("-XX:-CheckJNICalls", "unchecked"));

        checked("unchecked").requireSuccess().require("without checking exceptions when required to from CallStaticIntMethod").require("skipExceptionCheck");
        checked("pending").requireSuccess().require("JNI call made with exception pending");
        checked("critical").requireSuccess().require("ritical");
        checked("leak").requireSuccess().require("JNI local refs: 33, exceeds capacity: 32");
        for (String action : List.of("deleted", "type", "null")) {
            ChildVm.check(checked(action).require("FATAL ERROR in native method").exitCode() != 0, action + ": the VM went on");
        }
    }
}
