// A copy of the current thread's chain of frames, which a signal handler can make at any pc.
//
// Copying reads only the thread's own stack and the code cache's map, and trusts neither: between two instructions a
// frame may be half built. So a frame in the copy may be nonsense, and `for_each_activation` checks each one.
#pragma once

#include <ucontext.h>

#include <cstdint>

#include "base/address_space.h"
#include "base/function_ref.h"

namespace minispot {

class JavaThread;
struct CompiledMethod;
struct MethodBody;

// A Java method at work.
struct Activation {
  const MethodBody* body = nullptr;
  int bci = 0;
  const CompiledMethod* code = nullptr;  // null if it is interpreted or native
  uint32_t pc = 0;                       // in `code`
  bool is_inlined = false;
};

class RawStack {
 public:
  void clear() { depth_ = newest_pc_ = 0; }
  void copy_interrupted(const JavaThread& thread, const mcontext_t& machine);
  // Of a thread that is in the VM or in native code.
  void copy_from_exit(const JavaThread& thread);

  // In generated code. Null if the thread had left that by an exit frame.
  const void* newest_pc() const { return from_low_address<void>(newest_pc_); }
  // Whether older frames may be missing.
  bool is_full() const { return depth_ == kMostFrames; }
  // The innermost first. Under code_lock(), and before the next safepoint frees any code or class.
  void for_each_activation(FunctionRef<void(const Activation&)> visit) const;

 private:
  static constexpr uint32_t kMostFrames = 256;

  // Low addresses.
  struct RawFrame {
    uint32_t body;     // 0 if it is compiled
    uint32_t address;  // of the bytecode, or the pc
  };
  class Walk;

  uint32_t depth_;
  uint32_t newest_pc_;
  RawFrame frames_[kMostFrames];
};

}  // namespace minispot
