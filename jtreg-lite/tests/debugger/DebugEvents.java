/*
 * @test
 * @summary Breakpoints, watchpoints, exceptions, calls and steps are all reported, in code that was hot before.
 * @key stress
 * @library lib
 * @compile -g DebugEvents.java
 * @run main/othervm DebugEvents
 */
import static com.sun.jdi.request.StepRequest.*;

import com.sun.jdi.event.*;
import com.sun.jdi.request.*;

public class DebugEvents {
    public static void main(String[] args) throws Exception {
        debug("Ledger");
        if (Runtime.version().feature() >= 21) debug("Ledger", "virtual");
    }

    static void debug(String... arguments) throws Exception {
        try (Session session = new Session(arguments)) {
            EventRequestManager requests = session.requests;
            session.runToStop();
            System.out.println("a method without variables has " + session.locals("here"));
            BreakpointRequest breakpoint = session.breakAt("Ledger", "fee");
            System.out.println("breakpoint " + Session.describe(session.await(BreakpointEvent.class).location()) + session.locals("fee"));
            requests.deleteEventRequest(breakpoint);

            session.runToStop();
            WatchpointRequest stores = requests.createModificationWatchpointRequest(session.type("Ledger").fieldByName("balance"));
            WatchpointRequest loads = requests.createAccessWatchpointRequest(session.type("Ledger").fieldByName("rate"));
            stores.enable();
            loads.enable();
            AccessWatchpointEvent load = session.await(AccessWatchpointEvent.class);
            System.out.println("load " + Session.describe(load.location()) + " of " + load.valueCurrent());
            ModificationWatchpointEvent store = session.await(ModificationWatchpointEvent.class);
            System.out.println("store " + Session.describe(store.location()) + " of " + store.valueToBe() + " in " + Session.describe(store.object()));
            requests.deleteEventRequest(stores);
            requests.deleteEventRequest(loads);

            session.runToStop();
            ExceptionRequest thrown = requests.createExceptionRequest(null, true, true);
            thrown.addClassFilter("Ledger");
            thrown.enable();
            for (int i = 0; i < 2; i++) {
                ExceptionEvent event = session.await(ExceptionEvent.class);
                System.out.println(event.exception().type().name() + " from " + Session.describe(event.location()) + " to " + Session.describe(event.catchLocation()));
            }
            requests.deleteEventRequest(thrown);

            session.runToStop();
            MethodExitRequest exits = requests.createMethodExitRequest();
            exits.addClassFilter("Ledger");
            exits.addThreadFilter(session.thread);
            exits.enable();
            for (int i = 0; i < 3; i++) {
                MethodExitEvent event = session.await(MethodExitEvent.class);
                System.out.println(event.method().name() + " returns " + event.returnValue());
            }
            requests.deleteEventRequest(exits);

            session.runToStop();
            for (int depth : new int[] {STEP_OUT, STEP_INTO, STEP_OVER, STEP_INTO, STEP_OUT, STEP_OVER, STEP_OVER, STEP_OVER, STEP_OUT, STEP_OVER, STEP_OVER}) {
                System.out.println("step to " + session.step(depth));
            }
        }
    }
}

class Ledger {
    static int rate = 3;
    static final RuntimeException REFUSED = new IllegalStateException();
    long balance;

    static int fee(int amount) {
        return amount % 10 * rate;
    }

    static void refuse() {
        throw REFUSED;
    }

    static long book(int amount, int parts) {
        Ledger ledger = new Ledger();
        ledger.balance = amount - fee(amount);
        try {
            refuse();
        } catch (IllegalStateException refused) {
            amount++;
        }
        try {
            return ledger.balance / parts;
        } catch (ArithmeticException noParts) {
            return amount;
        }
    }

    static long bookMany() {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += book(i, i & 3);
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Stop.run(args, () -> {
            for (int round = 0; round < 5; round++) {
                long sum = bookMany();
                Stop.here();
                sum += book(47, 0);
                Thread.yield();
                System.out.println("> " + sum);
            }
        });
    }
}
