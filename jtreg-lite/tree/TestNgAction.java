package jtreglite;

import java.util.ArrayList;
import java.util.List;
import org.testng.ITestNGListener;
import org.testng.ITestResult;
import org.testng.TestListenerAdapter;
import org.testng.TestNG;

/** Runs the TestNG tests of one class, and throws if any of them fails. */
public class TestNgAction {
    public static void main(String[] args) throws Exception {
        TestListenerAdapter results = new TestListenerAdapter();
        TestNG testng = new TestNG(false);
        testng.setTestClasses(new Class<?>[] {Class.forName(args[0], false, ClassLoader.getSystemClassLoader())});
        testng.addListener((ITestNGListener) results);
        testng.run();

        List<ITestResult> failures = new ArrayList<>(results.getConfigurationFailures());
        failures.addAll(results.getFailedTests());
        // A test whose data provider throws counts as skipped.
        for (ITestResult skipped : results.getSkippedTests()) {
            if (skipped.getThrowable() != null && !(skipped.getThrowable() instanceof org.testng.SkipException)) {
                failures.add(skipped);
            }
        }
        for (ITestResult failure : failures) {
            System.err.print(failure.getName() + ": ");
            failure.getThrowable().printStackTrace();
        }
        if (testng.hasFailure() || !failures.isEmpty()) {
            throw new AssertionError("failures: " + failures.size());
        }
    }
}
