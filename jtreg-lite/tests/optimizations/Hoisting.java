/*
 * @test
 * @summary Invariant loads and checks leave loops, unless the loop or another thread's volatile store may change them.
 * @run main/othervm Hoisting
 */
public class Hoisting {
    static final class Settings {
        int scale = 3;
        Settings inner;
        volatile int live = 2;
    }

    static boolean flag;
    static volatile boolean running;

    // @jit frequency LoadField ~ 2 unless -XX:DisablePass=hoist
    // @jit frequency Guard < 4 unless -XX:DisablePass=hoist
    static int chain(Settings settings, int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) sum = sum * 7 + settings.inner.scale;
        return sum;
    }

    // @jit frequency LoadField > 10
    static int volatileField(Settings settings, int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) sum += settings.live;
        return sum;
    }

    // @jit frequency LoadField > 10
    static int mayAlias(Settings settings, Settings other, int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) {
            other.scale = i;
            sum += settings.scale;
        }
        return sum;
    }

    // @jit frequency LoadField < 2 unless -XX:DisablePass=eliminate-loads
    static void updated(Settings settings, int n) {
        for (int i = 0; i < n; i++) settings.scale = settings.scale * 5 + i;
    }

    // @jit nodes LoadField = 0 unless -XX:DisablePass=eliminate-loads
    static void spin(boolean forever) {
        flag = forever;
        while (flag) {}
    }

    // @jit frequency LoadField > 5
    static int spinOnVolatile(int most) {
        int turns = 0;
        while (running && turns < most) turns++;
        return turns;
    }

    public static void main(String[] args) throws InterruptedException {
        Settings settings = new Settings();
        settings.inner = new Settings();
        running = true;
        long total = 0;
        for (int i = 0; i < 20_000; i++) {
            total += chain(settings, 20) + volatileField(settings, 20) + spinOnVolatile(20);
            total += mayAlias(settings, i % 2 == 0 ? settings : settings.inner, 20);
            updated(settings, 20);
            spin(false);
        }
        System.out.println(total);
        System.out.println("no trips, so no exception: " + chain(null, 0));

        Thread spinner = new Thread(() -> spin(true));
        spinner.setDaemon(true);
        spinner.start();
        Thread waiter = new Thread(() -> {
            while (running) spinOnVolatile(Integer.MAX_VALUE);
        });
        waiter.start();
        Thread.sleep(100);
        System.gc();
        running = false;
        waiter.join();
        System.out.println("collected, and stopped");
    }
}
