// Agents: native libraries that watch or change the VM through JVMTI (tooling/jvmti/). A Java agent is the JDK's
// library `instrument`, with the jar as its options.
#pragma once

#include <jni.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/property.h"

namespace minispot {

class JavaThread;

struct AgentRequest {
  std::string library;  // a name such as "jdwp", unless `is_path`
  bool is_path = false;
  std::optional<std::string> options = {};
  bool is_xrun = false;
};

struct AgentHost {
  JavaVM* vm = nullptr;
  std::vector<Property>* properties = nullptr;  // An agent may change them until the library has read them.
  bool warns_of_late_agents = false;
  void (*log_native_binding)(bool is_on) = nullptr;  // with the world stopped
};

// These two return what went wrong, or an empty string.
// In every run, before there is a Java thread. Calls each Agent_OnLoad.
std::string load_agents(std::span<const AgentRequest> requests, const AgentHost& host);
// Once the library has booted. A Java agent's `premain` runs here.
std::string announce_initialized_vm(JavaThread& thread);

// The steps of a boot in between: when Java code can first run, and when the module system works.
void announce_early_start(JavaThread& thread);
void announce_start(JavaThread& thread);
// As the VM ends, while its other threads still run. Calls each Agent_OnUnload.
void end_agents(JavaThread& thread);

struct LateAgent {
  // In the words that the JDK's tools expect.
  std::string answer() const { return error.empty() ? "return code: " + std::to_string(return_code) : error; }

  std::string error;  // why Agent_OnAttach could not be called; or else empty, and it gave `return_code`
  int return_code = 0;
};
// For the attach socket, on a Running thread.
LateAgent load_agent_later(JavaThread& thread, const AgentRequest& request);

struct DebuggingStart {
  const char* error = nullptr;
  const char* transport = nullptr;
  const char* address = nullptr;
  jboolean is_first = JNI_FALSE;
};
// Wakes a debugging agent that was loaded with `onjcmd=y`. On a Running thread.
DebuggingStart start_debugging(JavaThread& thread);

const AgentHost& agent_host();
// Whether any was loaded, or a library has asked for JVMTI by itself.
bool has_agents();

// JNI's GetEnv, for a version that asks for JVMTI.
bool is_jvmti_version(jint version);
jint new_jvmti_environment(void** environment, jint version);

}  // namespace minispot
