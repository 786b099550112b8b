/*
 * @test
 * @summary A security manager sees every protection domain on the stack, down to doPrivileged, in hot code too.
 * @requires jdk.version.major <= 23
 * @run main/othervm -Djava.security.manager=allow AccessControl
 * @run main/othervm -Djava.security.manager=allow -Xbatch -XX:CompileThresholdScaling=0.2 AccessControl
 */
import java.lang.invoke.*;
import java.security.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.function.Function;

@SuppressWarnings("removal")
public class AccessControl {
    public static class Guest implements Function<Callable<Object>, Object> {
        public Object apply(Callable<Object> request) {
            try {
                return request.call();
            } catch (Exception e) {
                return e.getClass().getSimpleName();
            }
        }
    }

    static class Sandbox extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length, new ProtectionDomain(null, new Permissions())); }
    }

    static class Manager extends SecurityManager {
        List<String> callers() { return Arrays.stream(getClassContext()).map(Class::getName).filter(name -> !name.contains("Lambda")).toList(); }
    }

    static Object check() {
        AccessController.checkPermission(new RuntimePermission("sample"));
        return "allowed";
    }

    static Object privileged() { return AccessController.doPrivileged((PrivilegedAction<Object>) AccessControl::check); }

    static Object inNewThread() throws Exception {
        java.util.concurrent.FutureTask<Object> task = new java.util.concurrent.FutureTask<>(AccessControl::check);
        new Thread(task).start();
        return task.get();
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Throwable {
        byte[] bytes = AccessControl.class.getResourceAsStream("AccessControl$Guest.class").readAllBytes();
        var guest = (Function<Callable<Object>, Object>) new Sandbox().define(bytes).getConstructor().newInstance();
        Policy.setPolicy(new Policy() {
            public boolean implies(ProtectionDomain domain, Permission permission) { return true; }
        });
        Manager manager = new Manager();
        System.setSecurityManager(manager);

        AccessControlContext captured = (AccessControlContext) guest.apply(AccessController::getContext);
        PrivilegedAction<Object> action = AccessControl::check;
        Map<String, Callable<Object>> requests = new LinkedHashMap<>();
        requests.put("plain", AccessControl::check);
        requests.put("privileged", AccessControl::privileged);
        requests.put("privileged with the guest's context", () -> AccessController.doPrivileged(action, captured));
        ProtectionDomain[] barred = {guest.getClass().getProtectionDomain()};
        requests.put("privileged with a new context", () -> AccessController.doPrivileged(action, new AccessControlContext(barred)));
        requests.put("privileged with a new copy", () -> AccessController.doPrivileged(action, new AccessControlContext(captured, null)));
        requests.put("privileged for another permission", () -> AccessController.doPrivileged(action, null, new RuntimePermission("other")));
        requests.put("privileged for this permission", () -> AccessController.doPrivileged(action, null, new RuntimePermission("sample")));
        requests.put("reflected", () -> AccessControl.class.getDeclaredMethod("privileged").invoke(null));
        requests.put("property", () -> System.getProperty("java.specification.version"));
        for (var request : requests.entrySet()) {
            Set<Object> trusted = new HashSet<>(), untrusted = new HashSet<>();
            for (int i = 0; i < 3_000; i++) {
                trusted.add(new Guest().apply(request.getValue()));
                untrusted.add(guest.apply(request.getValue()));
            }
            System.out.println(request.getKey() + ": " + trusted + " " + untrusted);
        }
        System.out.println("inherited: " + inNewThread() + " " + guest.apply(AccessControl::inNewThread));
        System.out.println(guest.apply(manager::callers));
    }
}
