// What the debugger keeps about a thread, in its ThreadRecord. Other threads touch it only while that one is stopped.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "runtime/java_value.h"

namespace minispot {
struct Method;
struct MethodBody;
}  // namespace minispot

namespace minispot::jvmti {

struct Environment;

// A value that lasts beyond safepoints and handle scopes.
class KeptValue {
 public:
  KeptValue(BasicType type, JavaValue value)
      : bits_(value), handle_(type == BasicType::Reference ? new_global_handle(value.as_object()) : nullptr) {}

  JavaValue get() const { return handle_ != nullptr ? JavaValue(decode(*handle_)) : bits_; }

 private:
  struct Delete {
    void operator()(Ref* slot) const { delete_global_handle(slot); }
  };

  JavaValue bits_;
  std::unique_ptr<Ref, Delete> handle_;
};

// A frame is known by its height: the number of frames up to it, from the thread's oldest. Its address may change.
struct FramePopRequest {
  bool operator==(const FramePopRequest&) const = default;

  Environment* environment;
  int height;
  const Method* method;  // so that most returns need not count the frames
};

// What a frame is to do in place of its next instruction.
struct FrameOrder {
  enum class Kind : uint8_t {
    Return,      // values[0], unless it is void
    Pop,         // return unseen, and order its caller to
    RepeatCall,  // go back to the call at `bci`, with `values` for the slots of its arguments
  };

  Kind kind;
  int height;
  int bci = 0;
  std::vector<KeptValue> values = {};
};

struct DebugState {
  std::optional<bool> is_suspended;  // a virtual thread without it does as all do
  bool is_mounting = false;          // a carrier that has become its virtual thread, and has none of its frames yet
  std::vector<FramePopRequest> frame_pops;
  std::optional<FrameOrder> order;
  std::pair<const MethodBody*, int> step_origin;  // where it stood as it began to step, which is no new location
};

}  // namespace minispot::jvmti
