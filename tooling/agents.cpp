#include "tooling/agents.h"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <deque>
#include <mutex>

#include "base/java_release.h"
#include "base/print.h"
#include "base/text.h"
#include "jdk/java_objects.h"
#include "jdk/native_adapter.h"
#include "jdk/native_binding.h"
#include "runtime/observers.h"
#include "runtime/threads/safepoint.h"
#include "tooling/jvmti/events.h"

namespace minispot {
namespace {

using jvmti::Phase;

constexpr std::string_view kJavaAgentLibrary = "instrument";

struct Agent {
  using Entry = jint (*)(JavaVM*, char*, void*);

  Entry entry(const char* name) const { return reinterpret_cast<Entry>(dlsym(library, name)); }
  // It may keep its options, and write to them.
  jint call(Entry function, JavaVM* vm) {
    return function(vm, request.options ? request.options->data() : nullptr, nullptr);
  }
  // One of the kind that came before JVMTI.
  bool waits_for_initialized_vm() const { return request.is_xrun && entry("JVM_OnLoad") != nullptr; }

  AgentRequest request;
  void* library = nullptr;
  bool is_running = false;
};

AgentHost host;
std::mutex agents_lock;

// An agent stays where it is. Only `load_agent_later` needs the lock to add one.
std::deque<Agent>& agents() {
  static std::deque<Agent> all;
  return all;
}

std::vector<Agent*> running_agents() {
  const std::lock_guard lock(agents_lock);
  std::vector<Agent*> running;
  for (Agent& agent : agents()) {
    if (agent.is_running) running.push_back(&agent);
  }
  return running;
}

// Among the JDK's libraries, or else wherever the system looks.
std::string file_of(const AgentRequest& request) {
  if (request.is_path) return request.library;
  std::string name = "lib" + request.library + ".so";
  const auto folders = std::ranges::find(*host.properties, "sun.boot.library.path", &Property::name);
  for (const std::string_view folder : split(folders->value, ':')) {
    if (std::string path = fmt::format("{}/{}", folder, name); access(path.c_str(), F_OK) == 0) return path;
  }
  return name;
}

// Null on failure, and then `dlerror` says why.
Agent* open_agent(const AgentRequest& request) {
  void* library = dlopen(file_of(request).c_str(), RTLD_LAZY);
  if (library == nullptr) return nullptr;
  const std::lock_guard lock(agents_lock);
  return &agents().emplace_back(request, library);
}

void count_as_running(Agent& agent) {
  add_agent_library(agent.library);
  const std::lock_guard lock(agents_lock);
  agent.is_running = true;
}

std::string load_at_start(const AgentRequest& request) {
  Agent* agent = open_agent(request);
  if (agent == nullptr) {
    return fmt::format(
        "Could not find agent library {} {}, with error: {}{}", request.library,
        request.is_path ? "in absolute path" : "on the library path", dlerror(),
        request.library == kJavaAgentLibrary ? "\nModule java.instrument may be missing from runtime image." : "");
  }
  count_as_running(*agent);
  if (agent->waits_for_initialized_vm()) return "";
  const Agent::Entry on_load = agent->entry("Agent_OnLoad");
  if (on_load == nullptr) {
    return (request.is_xrun ? "Could not find JVM_OnLoad or Agent_OnLoad function in the library: "
                            : "Could not find Agent_OnLoad function in the agent library: ") +
           request.library;
  }
  if (agent->call(on_load, host.vm) == JNI_OK) return "";
  return (java_release == 17 ? "agent library failed to init: " : "agent library failed Agent_OnLoad: ") +
         request.library;
}

std::string start_old_style_agents(JavaThread& thread) {
  for (Agent* agent : running_agents()) {
    if (!agent->waits_for_initialized_vm()) continue;
    const jvmti::NativeCallScope in_agent(thread);
    if (agent->call(agent->entry("JVM_OnLoad"), host.vm) != JNI_OK)
      return "-Xrun library failed to init: " + agent->request.library;
  }
  return "";
}

// The library of Java agents prints a warning of its own.
void warn_of_late(const Agent& agent) {
  if (!host.warns_of_late_agents || agent.request.library == kJavaAgentLibrary) return;
  const auto is_same = [&](const Agent* other) { return other->library == agent.library; };
  if (std::ranges::any_of(running_agents(), is_same)) return;
  print_to(stderr,
           "WARNING: A JVM TI agent has been loaded dynamically ({})\n"
           "WARNING: If a serviceability tool is in use, please run with -XX:+EnableDynamicAgentLoading to hide this "
           "warning\n"
           "WARNING: Dynamic loading of agents will be disallowed by default in a future release\n",
           agent.request.library);
}

void announce_start_to(JavaThread& thread, Phase phase) {
  jvmti::enter_phase(phase);
  jvmti::for_each_listener(thread, JVMTI_EVENT_VM_START, [&](const jvmti::Listener& listener) {
    if (listener.environment.has(jvmti::Capability::GenerateEarlyVmstart) == (phase == Phase::EarlyStart))
      listener.call();
  });
}

}  // namespace

const AgentHost& agent_host() { return host; }

bool has_agents() { return jvmti::has_environments() || has_agent_libraries(); }

std::string load_agents(std::span<const AgentRequest> requests, const AgentHost& given_host) {
  host = given_host;
  for (const AgentRequest& request : requests) {
    if (std::string error = load_at_start(request); !error.empty()) return error;
  }
  jvmti::enter_phase(Phase::Primordial);
  return "";
}

void announce_early_start(JavaThread& thread) { announce_start_to(thread, Phase::EarlyStart); }
void announce_start(JavaThread& thread) { announce_start_to(thread, Phase::Start); }

std::string announce_initialized_vm(JavaThread& thread) {
  jvmti::enter_phase(Phase::Live);
  if (!has_agents()) return "";
  if (std::string error = start_old_style_agents(thread); !error.empty()) return error;
  jvmti::post(thread, JVMTI_EVENT_VM_INIT, jvmti::current_thread(thread));
  observers.thread_started(thread);
  return "";
}

void end_agents(JavaThread& thread) {
  if (!has_agents()) return;
  // A second thread that ends the VM waits here for good.
  static VmMutex ending;
  static std::atomic<const JavaThread*> ender = nullptr;
  if (ender == &thread) return;
  ending.lock();
  ender = &thread;
  observers.thread_ending(thread);
  jvmti::post_deferred_events(thread);
  jvmti::post(thread, JVMTI_EVENT_VM_DEATH);
  jvmti::enter_phase(Phase::Dead);
  for (const Agent* agent : running_agents()) {
    const jvmti::NativeCallScope in_agent(thread);
    if (auto* on_unload = reinterpret_cast<void (*)(JavaVM*)>(dlsym(agent->library, "Agent_OnUnload")))
      on_unload(host.vm);
  }
}

LateAgent load_agent_later(JavaThread& thread, const AgentRequest& request) {
  if (jvmti::vm_phase() != Phase::Live) return {"Dynamic agent loading is only permitted in the live phase"};
  if (!flags.EnableDynamicAgentLoading)
    return {"Dynamic agent loading is not enabled. Use -XX:+EnableDynamicAgentLoading to launch target VM."};
  try {
    if (request.library == kJavaAgentLibrary) load_jdk_module(thread, "java.instrument");
  } catch (const JavaException&) {
    return {"The module java.instrument could not be loaded: " + take_pending_exception(thread)->klass()->java_name()};
  }
  const jvmti::NativeCallScope in_agent(thread);
  Agent* agent = open_agent(request);
  if (agent == nullptr) return {fmt::format("{} was not loaded.\n{}", request.library, dlerror())};
  const Agent::Entry on_attach = agent->entry("Agent_OnAttach");
  if (on_attach == nullptr) return {"Agent_OnAttach is not available in " + request.library};
  warn_of_late(*agent);
  const jint result = agent->call(on_attach, host.vm);
  if (result == JNI_OK) count_as_running(*agent);
  return {"", result};
}

DebuggingStart start_debugging(JavaThread& thread) {
  using Start = const char* (*)(JNIEnv*, jthread, const char**, const char**, jboolean*);
  for (const Agent* agent : running_agents()) {
    const auto start = reinterpret_cast<Start>(dlsym(agent->library, "debugInit_startDebuggingViaCommand"));
    if (start == nullptr) continue;
    const jvmti::AgentFrame frame(thread);
    const jthread current = jvmti::to_agent(jvmti::current_thread(thread));
    JNIEnv* jni = jni_env_of(thread);
    const SafeScope in_agent(thread, ThreadState::Native);
    DebuggingStart result;
    result.error = start(jni, current, &result.transport, &result.address, &result.is_first);
    return result;
  }
  return {.error = "Could not find jdwp agent."};
}

C_EXPORT jboolean JVM_PrintWarningAtDynamicAgentLoad() { return host.warns_of_late_agents; }

}  // namespace minispot
