/*
 * @test
 * @summary An object that the VM has to know of, or whose class is unknown, is neither replaced nor put on the stack.
 * @run main/othervm AlwaysInTheHeap
 */
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;

public class AlwaysInTheHeap {
    static final class Finalized {
        int value;

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            finalized++;
        }
    }

    static int finalized;

    // @jit escape Thread Kept
    static int thread(int x) {
        return new Thread("unstarted").getPriority() + x;
    }

    // @jit escape WeakReference Kept
    static int reference(String text) {
        return new WeakReference<>(text).refersTo(text) ? 1 : 0;
    }

    // @jit escape Finalized Kept
    static int withFinalizer(int x) {
        Finalized object = new Finalized();
        object.value = x;
        return object.value;
    }

    // @jit not escape * Eliminated
    // @jit not escape * OnStack
    static int unknownClass(Class<?> element) {
        return ((Object[]) Array.newInstance(element, 2))[1] == null ? 1 : 0;
    }

    public static void main(String[] args) {
        long total = 0;
        for (int i = 0; i < 20_000; i++) {
            total += thread(i) + reference("text") + withFinalizer(i);
            total += unknownClass(i % 2 == 0 ? String.class : Integer.class);
        }
        System.out.println(total);
    }
}
