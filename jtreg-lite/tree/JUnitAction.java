package jtreglite;

import org.junit.runner.JUnitCore;
import org.junit.runner.Result;
import org.junit.runner.notification.Failure;

/** Runs the JUnit tests of one class, and throws if any of them fails. */
public class JUnitAction {
    public static void main(String[] args) throws Exception {
        Result result = JUnitCore.runClasses(Class.forName(args[0], false, ClassLoader.getSystemClassLoader()));
        for (Failure failure : result.getFailures()) {
            System.err.print(failure.getTestHeader() + ": " + failure.getTrace());
        }
        if (!result.wasSuccessful()) {
            throw new AssertionError("failures: " + result.getFailureCount());
        }
    }
}
