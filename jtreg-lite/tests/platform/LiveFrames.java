/*
 * @test
 * @summary The library's internal stack walker sees the live locals, operands and monitors of cold and hot frames.
 * @modules java.base/java.lang:open
 * @run main/othervm LiveFrames
 */
import java.lang.reflect.Method;
import java.util.*;

public class LiveFrames {
    static final Class<?> LIVE_FRAME = load("java.lang.LiveStackFrame");
    static final Class<?> SLOT = load("java.lang.LiveStackFrame$PrimitiveSlot");

    static Class<?> load(String name) {
        try {
            return Class.forName(name);
        } catch (ClassNotFoundException e) {
            throw new AssertionError(e);
        }
    }

    static Object ask(Class<?> type, String name, Object receiver) throws Exception {
        Method method = type.getDeclaredMethod(name);
        method.setAccessible(true);
        return method.invoke(receiver);
    }

    static long bitsOf(Object slot) throws Exception { return (long) ask(SLOT, "longValue", slot); }

    static int showCaller() throws Exception {
        StackWalker walker = (StackWalker) ask(LIVE_FRAME, "getStackWalker", null);
        Object frame = walker.walk(frames -> frames.skip(1).findFirst()).get();
        Object[] locals = (Object[]) ask(LIVE_FRAME, "getLocals", frame), operands = (Object[]) ask(LIVE_FRAME, "getStack", frame);
        System.out.println(locals.length + " locals: " + (int) bitsOf(locals[0]) + " " + bitsOf(locals[2]) + " " + locals[3] + " "
                + Double.longBitsToDouble(bitsOf(locals[5])) + "; operands: " + operands.length + " " + operands[0]
                + "; monitors: " + Arrays.toString((Object[]) ask(LIVE_FRAME, "getMonitors", frame)));
        return 0;
    }

    static double holder(int round, long wide, String text, double real) throws Exception {
        synchronized (text) {
            return text.charAt(round % 10_000 == 0 ? showCaller() : 0) + round + wide + real + text.length();
        }
    }

    public static void main(String[] args) throws Exception {
        double sum = 0;
        for (int round = 0; round <= 30_000; round++) sum += holder(round, round * -5_000_000_000L, "text", round + 0.5);
        System.out.println(sum);
    }
}
