import com.sun.jdi.*;
import com.sun.jdi.connect.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.nio.file.*;
import java.util.*;
import java.util.stream.Collectors;

/** Debugs a class on the VM under test, in the mode of the test. The program stops where it calls `Stop.here`. */
public class Session implements AutoCloseable {
    public static final boolean IS_MINISPOT = System.getProperty("java.vm.name").startsWith("minispot");

    public final VirtualMachine vm;
    public final EventRequestManager requests;
    /** Of the last event. */
    public ThreadReference thread;

    private final Process process;
    private final Path output = Files.createTempFile(Path.of("."), "output", "");
    private final Deque<Event> events = new ArrayDeque<>();
    private EventSet suspended;

    public Session(String... arguments) throws Exception {
        ListeningConnector connector = Bootstrap.virtualMachineManager().listeningConnectors().stream()
                .filter(each -> each.transport().name().equals("dt_socket")).findFirst().orElseThrow();
        Map<String, Connector.Argument> settings = connector.defaultArguments();
        settings.get("localAddress").setValue("127.0.0.1");
        String port = connector.startListening(settings).replaceAll(".*:", "");
        List<String> words = new ArrayList<>(List.of(System.getProperty("test.vm").split(" ")));
        words.addAll(List.of("-agentlib:jdwp=transport=dt_socket,address=127.0.0.1:" + port, "-Xbatch",
                "-XX:CompileCommand=quiet", "-XX:CompileCommand=dontinline,Stop::*", "-XX:CompileCommand=exclude,Stop::*",
                "-cp", System.getProperty("java.class.path")));
        // In a virtual thread, HotSpot shows null for an object that it has taken apart.
        if (!IS_MINISPOT) words.add("-XX:-DoEscapeAnalysis");
        words.addAll(List.of(arguments));
        process = new ProcessBuilder(words).redirectOutput(output.toFile()).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        vm = connector.accept(settings);
        connector.stopListening(settings);
        requests = vm.eventRequestManager();
        await(VMStartEvent.class);
        ClassPrepareRequest prepared = requests.createClassPrepareRequest();
        prepared.addClassFilter("Stop");
        prepared.enable();
        await(ClassPrepareEvent.class);
        breakAt("Stop", "here");
    }

    /** Resumes the program, and fails unless its next event is of this kind. */
    public <T extends Event> T await(Class<T> kind) throws InterruptedException {
        if (events.isEmpty()) {
            if (suspended != null) suspended.resume();
            suspended = vm.eventQueue().remove();
            events.addAll(suspended);
        }
        Event event = events.remove();
        if (!kind.isInstance(event)) throw new AssertionError("wanted a " + kind.getSimpleName() + ", and got " + event);
        if (event instanceof LocatableEvent located) thread = located.thread();
        return kind.cast(event);
    }

    public void runToStop() throws InterruptedException { await(BreakpointEvent.class); }

    public ReferenceType type(String name) { return vm.classesByName(name).get(0); }

    public BreakpointRequest breakAt(String type, String method) {
        BreakpointRequest request = requests.createBreakpointRequest(type(type).methodsByName(method).get(0).location());
        request.enable();
        return request;
    }

    /** By a line, past the library. Returns where it ends. */
    public String step(int depth) throws InterruptedException {
        StepRequest request = requests.createStepRequest(thread, StepRequest.STEP_LINE, depth);
        for (String library : List.of("java.*", "jdk.*")) request.addClassExclusionFilter(library);
        request.enable();
        Location location = await(StepEvent.class).location();
        requests.deleteEventRequest(request);
        return describe(location);
    }

    public StackFrame frame(String method) throws IncompatibleThreadStateException {
        return thread.frames().stream().filter(each -> each.location().method().name().equals(method)).findFirst().orElseThrow();
    }

    public Value local(String method, String name) throws Exception {
        return frame(method).getValue(frame(method).visibleVariableByName(name));
    }

    public void setLocal(String method, String name, Value value) throws Exception {
        frame(method).setValue(frame(method).visibleVariableByName(name), value);
    }

    public void setField(Value object, String name, Value value) throws Exception {
        ObjectReference reference = (ObjectReference) object;
        reference.setValue(reference.referenceType().fieldByName(name), value);
    }

    public String locals(String method) throws Exception {
        StackFrame frame = frame(method);
        return frame.visibleVariables().stream().map(each -> each.name() + "=" + describe(frame.getValue(each))).sorted().toList().toString();
    }

    public static String describe(Location location) {
        return location == null ? "nowhere" : location.method().name() + ":" + location.lineNumber();
    }

    /** With the numbers among an object's fields. */
    public static String describe(Value value) {
        if (value instanceof ArrayReference array) return array.getValues().toString();
        if (!(value instanceof ObjectReference object) || value instanceof StringReference) return String.valueOf(value);
        return object.type().name() + object.referenceType().fields().stream()
                .filter(field -> !field.isStatic() && object.getValue(field) instanceof PrimitiveValue)
                .map(field -> field.name() + "=" + object.getValue(field)).collect(Collectors.joining(", ", "{", "}"));
    }

    /** Lets the program end, and prints the lines of its output that start with `>`. */
    @Override
    public void close() throws Exception {
        try {
            requests.deleteAllBreakpoints();
            for (; ; suspended = vm.eventQueue().remove()) suspended.resume();
        } catch (VMDisconnectedException ended) {
            // That is how every session ends.
        }
        System.out.println("exit code " + process.waitFor());
        Files.readAllLines(output).stream().filter(line -> line.startsWith(">")).forEach(System.out::println);
    }

    public String output() throws Exception { return Files.readString(output); }
}
