// One physical frame of a thread that is not running generated code. See frame_layout.h.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/code/compiled_method.h"
#include "runtime/code/frame_layout.h"

namespace minispot {

// A native method's frame counts as interpreted.
enum class FrameKind : uint8_t { End, Exit, Interpreted, Compiled, Stub, Entry, ContinuationEntry };

//     for (Frame frame = Frame::newest(thread); !frame.is_end(); frame = frame.caller())
class Frame {
 public:
  static Frame newest(const JavaThread& thread);
  // An exit frame, or that of a native method.
  static Frame exit_at(std::byte* fp);
  // The frame `fp`, which has called the code whose return address lies just below `sp`.
  static Frame suspended_at(std::byte* fp, std::byte* sp, RegisterFile* registers = nullptr);

  // An entry frame's caller is the exit frame of the activation before.
  Frame caller() const;

  FrameKind kind() const { return kind_; }
  bool is_end() const { return kind_ == FrameKind::End; }
  // An exit frame on the way into a method, which has no frame yet.
  bool is_entering_method() const { return kind_ == FrameKind::Exit && exit_kind() == ExitKind::MethodArguments; }
  std::byte* fp() const { return fp_; }
  template <typename T>
  T& slot(int offset) const {
    return *reinterpret_cast<T*>(fp_ + offset);
  }

  // For exit frames.
  ExitKind exit_kind() const { return slot<ExitKind>(ExitFrame::kKindOffset); }
  RegisterFile& register_file() const { return slot<RegisterFile>(ExitFrame::kRegisterFileOffset); }
  // Of ExitKind::MethodArguments: the method that is being entered.
  Method& entered_method() const { return *reinterpret_cast<Method*>(register_file()[kMethodGpr]); }

  // For a frame that has called generated code.
  std::byte* sp() const { return sp_; }
  CodeAddress pc() const { return pc_; }  // the true one, even if the frame is to be deoptimized

  // For compiled frames.
  CompiledMethod& compiled_method() const { return *static_cast<CompiledMethod*>(blob_); }
  const PackedSite& site() const;
  // Null unless the call that this frame is making saves them.
  RegisterFile* registers() const { return registers_; }
  void* address_of(Location location) const;
  // The value in the interpreter's form, so a reference is a Ref. Not for a scalar object.
  uint64_t read(const DebugValue& value) const;
  // Redirects the return into this frame to the deoptimizer.
  void deoptimize_on_return() const;
  bool deoptimizes_on_return() const;

 private:
  CodeAddress& return_address() const { return *reinterpret_cast<CodeAddress*>(sp_ - kWordSize); }

  FrameKind kind_ = FrameKind::End;
  std::byte* fp_ = nullptr;
  std::byte* sp_ = nullptr;
  CodeAddress pc_ = nullptr;
  CodeBlob* blob_ = nullptr;
  RegisterFile* registers_ = nullptr;
};

}  // namespace minispot
