// What the runtime tells agents. Unlike a reader of the event log, an observer may run Java, and so collect.
// Each is empty until an agent wants its event (tooling/jvmti/), so telling nobody costs one load.
#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>
#include <vector>

#include "heap/handles.h"

namespace minispot {

class JavaThread;
struct Class;
struct ClassDefinition;
struct CodeBlob;
struct CompiledMethod;
struct Loader;
struct Method;

template <typename... Args>
class Observer {
 public:
  using Function = void (*)(Args...);

  void operator()(Args... arguments) const {
    if (const Function function = function_.load(std::memory_order_acquire)) function(arguments...);
  }
  explicit operator bool() const { return function_.load(std::memory_order_acquire) != nullptr; }
  void set(Function function) { function_ = function; }

 private:
  std::atomic<Function> function_ = nullptr;
};

// What agents have made of a class file.
struct TransformedBytes {
  std::vector<uint8_t> to_define;       // empty if they left it alone
  std::vector<uint8_t> to_retransform;  // for Class::bytes_to_retransform; empty if the bytes that are defined will do
};

enum class Resource : uint8_t { JavaHeap, Threads, Other };

// None of them throws, unless the system refuses memory.
struct Observers {
  Observer<JavaThread&> thread_started;
  Observer<JavaThread&> thread_ending;
  Observer<JavaThread&> virtual_thread_started;
  Observer<JavaThread&> virtual_thread_ending;

  Observer<JavaThread&, Loader&, const ClassDefinition&, TransformedBytes&> class_file_read;
  Observer<JavaThread&, Class&> class_defined;
  Observer<JavaThread&, Class&> class_linked;
  // It may replace the function.
  Observer<JavaThread&, Method&, void*&> native_bound;

  Observer<JavaThread&, Handle<Object>> monitor_contended;
  Observer<JavaThread&, Handle<Object>> contended_monitor_entered;
  Observer<JavaThread&, Handle<Object>, int64_t> wait_begins;  // with its milliseconds
  Observer<JavaThread&, Handle<Object>, bool> wait_ended;      // and whether it timed out

  // The world is stopped, so these three run no Java.
  Observer<> collection_begins;
  Observer<> weak_handles_cleared;
  Observer<> collection_ended;

  // On any thread, under code_lock(), so these two run no Java either.
  Observer<const CodeBlob&> code_installed;
  Observer<const CompiledMethod&> code_freed;

  Observer<JavaThread&, Resource, std::string_view> resource_exhausted;
  Observer<JavaThread&> dump_requested;

  // The library does not see the threads that run an agent's function. Null until there is one.
  std::atomic<bool (*)(const Object* thread_object)> is_agent_thread = nullptr;
};

inline constinit Observers observers;

// Until they are, compiled code leaves out the calls that would tell: see Assumption::unobserved_threads.
inline bool are_virtual_threads_observed() {
  return observers.virtual_thread_started || observers.virtual_thread_ending;
}

}  // namespace minispot
