package jtreglite;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;

/**
 * Runs the main method of the class that the first argument names. The VM ends as soon as that returns, or any thread
 * of its group throws. It uses no lambda and no string concatenation, which would load classes that a test may watch.
 */
public class MainAction extends ThreadGroup implements Runnable {
    static final int PASSED = 95, SKIPPED = 96, FAILED = 97;

    private final String[] args;
    private volatile int status = PASSED;

    MainAction(String[] args) {
        super("MainThreadGroup");
        this.args = args;
    }

    public static void main(String[] args) {
        MainAction action = new MainAction(args);
        Thread thread = new Thread(action, action, "MainThread");
        thread.start();
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                // A test may interrupt every thread.
            }
        }
        System.exit(action.status);
    }

    @Override
    public void run() {
        try {
            Method main = Class.forName(args[0], false, ClassLoader.getSystemClassLoader()).getMethod("main", String[].class);
            main.invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
        } catch (InvocationTargetException e) {
            end(e.getCause());
        } catch (Throwable e) {
            end(e);
        }
    }

    @Override
    public void uncaughtException(Thread thread, Throwable thrown) {
        if (!(thrown instanceof ThreadDeath)) {
            end(thrown);
        }
    }

    private void end(Throwable thrown) {
        status = FAILED;
        try {
            if (thrown.getClass().getName().equals("jtreg.SkippedException")) {
                status = SKIPPED;
            }
            thrown.printStackTrace();
        } finally {
            System.exit(status);
        }
    }
}
