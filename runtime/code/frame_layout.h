// The layouts of all frames but the interpreter's (interpreter_frame.h). Offsets are bytes from the frame's rbp.
//
// A thread's stack is a sequence of activations. Each starts with an entry frame, where C++ called Java, goes on with
// interpreted and compiled frames, and ends with an exit frame, where Java called C++. JavaThread::exit_frame is the
// rbp of the newest exit frame: it is set while C++ runs, and null while generated code does. A continuation's frames
// stand on one of their own: see runtime/continuations/continuation_entry.h.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/code/calling_convention.h"

namespace minispot {

inline constexpr int kCallerFpOffset = 0;
inline constexpr int kReturnAddressOffset = kWordSize;
// The saved rbp and the return address.
inline constexpr int kFrameLinkSize = 2 * kWordSize;

// The stack check at a method's entry may ignore this much of the frame: the limit has that headroom.
inline constexpr int kUncheckedFrameBytes = 4096;

//   [rbp - 4]     null or its OpenedFrame, once the return address into it has been redirected to deoptimize it
//   [rbp - 8]     then also the true pc, which is a low address
//   below         spill slots, then outgoing stack arguments at rsp
//
// rsp is fixed from the prologue on. A method that has no site in its debug info needs no frame at all.
// OSR code is jumped to, and takes over the interpreter's frame: rbp stays, rsi is a copy of it, and the prologue only
// sets rsp. Its spill slots begin below the interpreter's locals and monitors, all of which it reads before its first
// site. It holds the locks that the interpreter held, and returns to the interpreter's caller.
struct CompiledFrame {
  static constexpr int kTruePcOffset = -kWordSize;
  static constexpr int kOpeningOffset = -kWordSize / 2;
  static constexpr int kHeaderSize = kWordSize;
};

// What an exit frame is. A native method's frame, which is an interpreter frame, is its own exit frame: its MethodBody*
// lies in this slot.
enum class ExitKind : uintptr_t {
  Call = 1,         // a runtime call that destroys the registers
  SavedRegisters,   // a runtime call that keeps its caller's registers in a RegisterFile
  MethodArguments,  // the same, but on the way into the method in rbx: the file holds that method's arguments
};

struct RegisterFile {
  struct Vector {
    uint64_t lanes[4];
  };

  Vector xmms[kXmmCount];
  uint64_t gprs[kGprCount];

  uint64_t& operator[](Gpr gpr) { return gprs[static_cast<int>(gpr)]; }
};

struct ExitFrame {
  static constexpr int kKindOffset = -kWordSize;
  // A call that keeps all registers has none for its arguments. Its caller stores them below rsp, where they become
  // part of this frame.
  static constexpr int kMaxArguments = 3;
  static constexpr int kArgumentsOffset = kKindOffset - kMaxArguments * kWordSize;
  static constexpr int kRegisterFileOffset = kArgumentsOffset - static_cast<int>(sizeof(RegisterFile));
};

// Built by the call stub.
struct EntryFrame {
  static constexpr int kPreviousExitFrameOffset = -kWordSize;  // null in a thread's first activation
};

}  // namespace minispot
