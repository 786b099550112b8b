/*
 * @test
 * @summary Instructions that C1 compiled before their classes were loaded link when they run, and keep the code.
 * @run main/othervm -Xbatch -XX:TieredStopAtLevel=1 LateLinking
 * @run main/othervm -Xbatch -XX:TieredStopAtLevel=3 LateLinking
 * @run main/othervm -Xcomp -XX:TieredStopAtLevel=1 LateLinking
 */
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.IntSupplier;

public class LateLinking {
    interface Shape {
        int sides();

        default long twice() { return 2L * sides(); }
    }

    static class Late implements Shape {
        static volatile long total = announce("Late");
        static boolean flag;
        volatile double weight;
        byte small;
        Object link;

        static float half(float x) { return x / 2; }

        public int sides() { return 3; }
    }

    static class Broken {
        static int value = 1 / (int) announce("Broken");
    }

    static class NeverInitialized {
        static long value = announce("NeverInitialized");
    }

    static long announce(String name) {
        System.out.println("initializing " + name);
        return 0;
    }

    static String use(int step, Object object) throws Throwable {
        switch (step) {
            case 1: return "" + (object instanceof NeverInitialized) + (NeverInitialized) null + new NeverInitialized[2].length;
            case 2: return new NeverInitialized[1][2][3][0][0].getClass().getName() + NeverInitialized.class;
            case 3: Late.total += 5; Late.flag = true; return Late.total + " " + Late.flag + " " + Late.half(3);
            case 4:
                Late late = new Late();
                late.weight = 1.5;
                late.small = -3;
                late.link = object;
                return late.weight + " " + late.small + " " + late.link + " " + late.sides() + " " + ((Shape) late).twice();
            case 5: return ((Late) object).toString();
            case 6: return "" + Broken.value;
            case 7: IntSupplier supplier = () -> step; return "" + supplier.getAsInt();
            case 8:
                MethodHandle half = MethodHandles.lookup().findStatic(Late.class, "half", MethodType.methodType(float.class, float.class));
                return (float) half.invokeExact(5f) + " " + half.invoke(7);
            case 9: return "" + ((Late) null).weight;
            default: return null;
        }
    }

    public static void main(String[] args) throws Throwable {
        for (int i = 0; i < 1_000; i++) use(0, null);
        for (int round = 0; round < 2; round++) {
            for (int step = 1; step <= 9; step++) {
                try {
                    System.out.println(use(step, "text"));
                } catch (RuntimeException | LinkageError e) {
                    System.out.println(e.getClass().getName());
                }
            }
        }
    }
}
