/*
 * @test
 * @summary JMX clients connect to the agent that a tool or a property starts, and run diagnostic commands.
 * @key no-compare
 * @requires vm.flagless
 * @library /lib
 * @run main/othervm ManagementClients
 */
import com.sun.tools.attach.VirtualMachine;
import java.util.Arrays;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import javax.management.RuntimeMBeanException;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

public class ManagementClients {
    static final String LOOPBACK = "-Djava.rmi.server.hostname=127.0.0.1";

    static String run(MBeanServerConnection beans, String operation, String... arguments) throws Exception {
        return (String) beans.invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"), operation, new Object[] {arguments},
                                     new String[] {String[].class.getName()});
    }

    static void use(String address, RunningVm vm) throws Exception {
        try (JMXConnector connector = JMXConnectorFactory.connect(new JMXServiceURL(address))) {
            MBeanServerConnection beans = connector.getMBeanServerConnection();
            ChildVm.check(beans.getAttribute(new ObjectName("java.lang:type=Runtime"), "Pid").equals(vm.process.pid()), "another VM answers");
            ChildVm.check(run(beans, "threadPrint", "-l").contains("RunningVm.beReady"), "no stack of the main thread");
            var operations = Arrays.stream(beans.getMBeanInfo(new ObjectName("com.sun.management:type=DiagnosticCommand")).getOperations())
                .map(operation -> operation.getName()).toList();
            ChildVm.check(operations.contains("gcClassHistogram") && !operations.contains("gcHeapDump"), "the bean has " + operations);
            try {
                run(beans, "vmUptime", "\nGC.run");
                throw new AssertionError("one operation ran two commands");
            } catch (RuntimeMBeanException expected) {
                ChildVm.check(expected.getCause() instanceof IllegalArgumentException, expected.toString());
            }
        }
    }

    public static void main(String[] args) throws Exception {
        try (RunningVm vm = new RunningVm(LOOPBACK, "RunningVm")) {
            VirtualMachine attached = VirtualMachine.attach(vm.id);
            ChildVm.check(attached.getAgentProperties().get("sun.java.command").equals("RunningVm"), "the wrong command");
            use(attached.startLocalManagementAgent(), vm);
            attached.detach();
        }
        String remote = "-Dcom.sun.management.jmxremote.";
        try (RunningVm vm = new RunningVm(LOOPBACK, remote + "port=0", remote + "host=127.0.0.1", remote + "ssl=false",
                                          remote + "authenticate=false", "RunningVm")) {
            String counters = vm.jcmd("PerfCounter.print").require("0.remoteAddress=\"").output();
            use(counters.split("0.remoteAddress=\"")[1].split("\"")[0], vm);
            vm.jcmd("ManagementAgent.stop").requireSuccess();
        }
        ChildVm.check(ChildVm.run(remote + "port=many", "RunningVm").require("many").exitCode() == 1, "the VM went on");
    }
}
