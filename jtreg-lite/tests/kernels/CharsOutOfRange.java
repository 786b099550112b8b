/*
 * @test
 * @summary The kernel that turns chars into a string's bytes throws what its bytecode would, for any range.
 * @modules java.base/java.lang:open
 */
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;

public class CharsOutOfRange {
    public static void main(String[] args) throws Throwable {
        Method toBytes = Class.forName("java.lang.StringUTF16").getDeclaredMethod("toBytes", char[].class, int.class, int.class);
        toBytes.setAccessible(true);
        MethodHandle handle = MethodHandles.lookup().unreflect(toBytes);
        for (char[] chars : new char[][] {new char[4], null}) {
            for (int from : new int[] {-1, 0, 3, 4, 9, Integer.MAX_VALUE}) {
                for (int count : new int[] {-1, 0, 1, 5}) {
                    try {
                        System.out.println(((byte[]) handle.invokeExact(chars, from, count)).length);
                    } catch (RuntimeException e) {
                        System.out.println(chars == null ? e.getClass() : e);
                    }
                }
            }
        }
    }
}
