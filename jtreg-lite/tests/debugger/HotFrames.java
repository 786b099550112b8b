/*
 * @test
 * @summary A debugger sees the objects that C2 has taken apart, put on the stack or left unlocked, and can change them.
 * @key stress
 * @library lib
 * @compile -g HotFrames.java
 * @run main/othervm HotFrames
 */
import com.sun.jdi.*;
import java.util.*;

public class HotFrames {
    public static void main(String[] args) throws Exception {
        debug();
        if (Runtime.version().feature() >= 21) debug("virtual");
    }

    static void debug(String... where) throws Exception {
        List<String> words = new ArrayList<>(List.of("-XX:CompileCommand=dontinline,Parcels::weigh", "Parcels"));
        if (Session.IS_MINISPOT) words.add(0, "-XX:+TraceDeoptimization");
        words.addAll(List.of(where));
        Session session = new Session(words.toArray(String[]::new));
        try (session) {
            session.runToStop();
            System.out.println(session.locals("pack") + "\n" + session.locals("weigh"));
            Value box = session.local("pack", "box");
            System.out.println("one object: " + box.equals(session.local("pack", "same")) + " "
                    + session.local("pack", "sides").equals(session.local("weigh", "sides")));
            for (MonitorInfo held : session.thread.ownedMonitorsAndFrames()) {
                System.out.println("holds " + Session.describe(held.monitor()) + " at depth " + held.stackDepth());
            }
            session.setField(box, "height", session.vm.mirrorOf(100));
            ((ArrayReference) session.local("weigh", "sides")).setValue(1, session.vm.mirrorOf(50));
            Value area = ((ObjectReference) box).invokeMethod(session.thread, session.type("Box").methodsByName("area").get(0), List.of(), 0);
            System.out.println("area " + area);
            if (where.length == 0) session.setLocal("pack", "margin", session.vm.mirrorOf(1_000_000L));
            ((ClassType) session.type("java.lang.System")).invokeMethod(session.thread,
                    session.type("java.lang.System").methodsByName("gc").get(0), List.of(), 0);
            System.out.println(session.locals("pack"));
        }
        boolean hasC2 = Session.IS_MINISPOT && !System.getProperty("test.vm").matches(".*(-Xint|StopAtLevel|DeoptimizeALot).*");
        if (hasC2 && !session.output().matches("(?s).*Parcels::pack \\(C2[^\n]*: opened.*rematerialized #. Box .width=6, height=100.*")) {
            throw new AssertionError("the box was never taken apart:\n" + session.output());
        }
    }
}

class Box {
    int width, height;

    Box(int width, int height) {
        this.width = width;
        this.height = height;
    }

    int area() { return width * height; }
}

class Parcels {
    static final int LAST = 30_000;

    static int weigh(int[] sides, int round) {
        Stop.when(round, LAST);
        return sides[0] + sides[1];
    }

    static long pack(int round) {
        Box box = new Box(round % 7 + 1, 4);
        Box same = box;
        double unused = round * 0.5;
        long margin = round % 5;
        int[] sides = {round % 3, 2};
        synchronized (box) {
            int weight = weigh(sides, round);
            return same.area() + margin + weight + sides[1];
        }
    }

    public static void main(String[] args) throws Exception {
        Stop.run(args, () -> {
            long last = 0;
            for (int round = 0; round <= LAST; round++) last = pack(round);
            System.out.println("> " + last);
        });
    }
}
