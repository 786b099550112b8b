/*
 * @test
 * @summary The VM finds the system thread group from a group whose class has a field `parent` of its own.
 * @run main/othervm GroupThatHidesItsParent
 */
import java.lang.management.ManagementFactory;
import javax.management.NotificationEmitter;

public class GroupThatHidesItsParent {
    static class Team extends ThreadGroup {
        String parent = "head office";

        Team() { super("team"); }
    }

    // The first listener starts the thread that sends notifications.
    static void listen() {
        NotificationEmitter collector = (NotificationEmitter) ManagementFactory.getGarbageCollectorMXBeans().get(0);
        collector.addNotificationListener((notification, handback) -> {}, null, null);
        System.out.println("threads in the team: " + Thread.currentThread().getThreadGroup().activeCount());
    }

    public static void main(String[] args) throws InterruptedException {
        Thread member = new Thread(new Team(), GroupThatHidesItsParent::listen);
        member.start();
        member.join();
    }
}
