/*
 * @test
 * @summary A tool loads an agent into a running VM, unless a flag forbids it, and a bad agent harms nothing.
 * @key no-compare
 * @requires vm.flagless
 * @library /lib
 * @run main/othervm LateAgents
 */
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.VirtualMachine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

public class LateAgents {
    public static class Greeter {
        public static void agentmain(String options) { System.out.println("greeted with " + options); }
    }

    interface Load { void into(VirtualMachine vm) throws Exception; }

    static void refused(RunningVm vm, String message, Load load) throws Exception {
        try {
            load.into(VirtualMachine.attach(vm.id));
            throw new AssertionError("no " + message);
        } catch (AgentLoadException expected) {
            ChildVm.check(expected.getMessage().contains(message), expected.toString());
        }
    }

    public static void main(String[] args) throws Exception {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Agent-Class", Greeter.class.getName());
        new JarOutputStream(Files.newOutputStream(Path.of("greeter.jar")), manifest).close();

        try (RunningVm vm = new RunningVm("RunningVm")) {
            refused(vm, "absent was not loaded", attached -> attached.loadAgentLibrary("absent"));
            refused(vm, "Agent JAR not found", attached -> attached.loadAgent("absent.jar"));
            VirtualMachine.attach(vm.id).loadAgent("greeter.jar", "a wave");
            vm.readUntil("greeted with a wave");
            vm.jcmd("JVMTI.agent_load greeter.jar tone=warm").require("return code: 0");
            vm.readUntil("greeted with tone=warm");
        }
        if (Runtime.version().feature() <= 21) {
            try (RunningVm vm = new RunningVm("-agentlib:jdwp=transport=dt_socket,address=127.0.0.1:0,server=y,onjcmd=y", "RunningVm")) {
                vm.jcmd("VM.start_java_debugging").require("Debugging has been started.");
                vm.readUntil("Listening for transport dt_socket");
                vm.jcmd("VM.start_java_debugging").require("Debugging is already active.");
            }
        }
        try (RunningVm vm = new RunningVm("-XX:-EnableDynamicAgentLoading", "RunningVm")) {
            refused(vm, "not enabled", attached -> attached.loadAgent("greeter.jar"));
            vm.jcmd("JVMTI.agent_load greeter.jar").require("not enabled");
            vm.jcmd("VM.start_java_debugging").require("Could not find jdwp agent.");
        }
    }
}
