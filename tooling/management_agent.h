// The JDK's JMX agent, through which jconsole and other clients reach the management beans.
#pragma once

namespace minispot {

class JavaThread;
struct Class;

// jdk.internal.agent.Agent. Its module is loaded if the boot has not done so. Throws if the JDK lacks it.
Class& management_agent_class(JavaThread& thread);

// As the com.sun.management properties say.
void start_management_agent(JavaThread& thread);

}  // namespace minispot
