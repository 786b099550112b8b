/*
 * @test
 * @summary A debugger drops frames, makes them return early and swaps their code, though they were compiled.
 * @key stress
 * @library lib
 * @compile -g FrameChanges.java
 * @run main/othervm FrameChanges
 */
import com.sun.jdi.*;
import java.nio.charset.StandardCharsets;
import java.util.Map;

public class FrameChanges {
    public static void main(String[] args) throws Exception {
        try (Session session = new Session("Orders")) {
            session.runToStop();
            session.setLocal("total", "count", session.vm.mirrorOf(7L));
            session.thread.popFrames(session.frame("total"));
            System.out.println("dropped to " + Session.describe(session.thread.frame(0).location()) + ", holding " + session.thread.ownedMonitors());
            session.runToStop();
            System.out.println("again with " + session.locals("total"));

            session.thread.popFrames(session.frame("when"));
            session.thread.forceEarlyReturn(session.vm.mirrorOf(-2.5));
            session.runToStop();
            System.out.println("after an early return " + session.locals("report") + ", holding " + session.thread.ownedMonitors());

            session.runToStop();
            byte[] bytes = Price2.class.getResourceAsStream("Price2.class").readAllBytes();
            bytes = new String(bytes, StandardCharsets.ISO_8859_1).replace("Price2", "Price1").getBytes(StandardCharsets.ISO_8859_1);
            session.vm.redefineClasses(Map.of(session.type("Price1"), bytes));
            System.out.println("obsolete: " + session.thread.frame(2).location().method().isObsolete());
            session.thread.popFrames(session.thread.frame(2));
        }
    }
}

class Price1 {
    static synchronized double total(long count, String item, double each) {
        Stop.when(item.length(), 6);
        return count * each;
    }
}

class Price2 {
    static synchronized double total(long count, String item, double each) {
        return count * each - 0.25;
    }
}

class Orders {
    static double order(String item) {
        return 1000 + Price1.total(3, item, 1.5);
    }

    static void report(double price) {
        Stop.here();
    }

    static void warmUp() {
        for (int i = 0; i < 30_000; i++) order("nut");
    }

    public static void main(String[] args) {
        warmUp();
        report(order("washer"));
        warmUp();
        System.out.println("> " + order("washer") + " " + order("nut"));
    }
}
