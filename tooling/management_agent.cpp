#include "tooling/management_agent.h"

#include "jdk/java_objects.h"
#include "runtime/calls.h"
#include "runtime/classes/strings.h"
#include "tooling/counters/counters.h"

namespace minispot {

Class& management_agent_class(JavaThread& thread) {
  Class& modules = jdk_class(thread, "jdk/internal/module/Modules");
  call_static(thread, modules, "loadModule", "(Ljava/lang/String;)Ljava/lang/Module;",
              {new_string(thread, "jdk.management.agent")});
  return jdk_class(thread, "jdk/internal/agent/Agent");
}

void start_management_agent(JavaThread& thread) {
  call_static(thread, management_agent_class(thread), "startAgent", "()V");
  update_counters(thread);  // They hold the agent's address.
}

}  // namespace minispot
