// One physical frame of a thread that is not running generated code. See frame_layout.h.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/address_space.h"
#include "runtime/code/code_cache.h"
#include "runtime/code/compiled_method.h"
#include "runtime/code/frame_layout.h"
#include "runtime/code/stub_table.h"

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

  // It is compiled, and its site describes enough for the interpreter to go on.
  bool can_deoptimize() const { return kind_ == FrameKind::Compiled && site().resume != Resume::Never; }

  // For a frame that has called generated code.
  std::byte* sp() const { return sp_; }
  CodeAddress pc() const { return pc_; }  // the true one, even if the frame is to be deoptimized

  // For compiled frames.
  CompiledMethod& compiled_method() const { return *static_cast<CompiledMethod*>(blob_); }
  const PackedSite& site() const;
  DebugSite unpack_site(Arena& arena) const { return compiled_method().debug_info.unpack(site(), arena); }
  // Null unless the call that this frame is making saves them.
  RegisterFile* registers() const { return registers_; }
  void* address_of(Location location) const;
  // The value in the interpreter's form, so a reference is a Ref. Not for a scalar object.
  uint64_t read(const DebugValue& value) const;
  // Redirects the return into this frame to the deoptimizer.
  void deoptimize_on_return() const;
  bool deoptimizes_on_return() const { return return_address() == minispot::address_of(Stub::DeoptimizeOnReturn); }
  // See opened_frame.h.
  bool is_opened() const { return deoptimizes_on_return() && slot<uint32_t>(CompiledFrame::kOpeningOffset) != 0; }

 private:
  [[noreturn]] static void fail_outside_code(CodeAddress pc);
  [[noreturn]] static void fail_at(const CodeBlob& code, CodeAddress pc, std::string_view fault);

  CodeAddress& return_address() const { return *reinterpret_cast<CodeAddress*>(sp_ - kWordSize); }

  FrameKind kind_ = FrameKind::End;
  std::byte* fp_ = nullptr;
  std::byte* sp_ = nullptr;
  CodeAddress pc_ = nullptr;
  CodeBlob* blob_ = nullptr;
  RegisterFile* registers_ = nullptr;
};

// The steps of a walk are inline, so that a frame stays in registers.

constexpr FrameKind frame_kind_of(BlobKind kind) {
  switch (kind) {
    case BlobKind::Stub: return FrameKind::Stub;
    case BlobKind::CallStub: return FrameKind::Entry;
    case BlobKind::ContinuationEntry: return FrameKind::ContinuationEntry;
    case BlobKind::Interpreter: return FrameKind::Interpreted;
    case BlobKind::Compiled: return FrameKind::Compiled;
  }
  return FrameKind::End;
}

inline Frame Frame::suspended_at(std::byte* fp, std::byte* sp, RegisterFile* registers) {
  Frame frame;
  if (fp == nullptr) return frame;
  frame.fp_ = fp;
  frame.sp_ = sp;
  frame.registers_ = registers;
  frame.pc_ = frame.return_address();
  if (frame.deoptimizes_on_return())
    frame.pc_ = from_low_address<uint8_t>(frame.slot<uint32_t>(CompiledFrame::kTruePcOffset));
  frame.blob_ = find_blob(frame.pc_);
  if (frame.blob_ == nullptr) fail_outside_code(frame.pc_);
  frame.kind_ = frame_kind_of(frame.blob_->kind);
  return frame;
}

inline Frame Frame::exit_at(std::byte* fp) {
  Frame frame;
  if (fp == nullptr) return frame;
  frame.fp_ = fp;
  const bool is_native_method = kMetadataRange.contains(frame.slot<void*>(ExitFrame::kKindOffset));
  frame.kind_ = is_native_method ? FrameKind::Interpreted : FrameKind::Exit;
  return frame;
}

inline Frame Frame::caller() const {
  if (kind_ == FrameKind::Entry) return exit_at(slot<std::byte*>(EntryFrame::kPreviousExitFrameOffset));
  const bool saves_registers = kind_ == FrameKind::Exit && exit_kind() == ExitKind::SavedRegisters;
  return suspended_at(slot<std::byte*>(kCallerFpOffset), fp_ + kFrameLinkSize,
                      saves_registers ? &register_file() : nullptr);
}

inline const PackedSite& Frame::site() const {
  const PackedSite* site = compiled_method().debug_info.site_at(blob_->offset_of(pc_));
  if (site == nullptr) fail_at(*blob_, pc_, "has no debug info");
  return *site;
}

inline void* Frame::address_of(Location location) const {
  if (location.is_frame()) return fp_ + location.number;
  if (registers_ == nullptr) fail_at(*blob_, pc_, "names a register that is not saved");
  if (location.kind == Location::Kind::Xmm) return &registers_->xmms[location.number];
  return &(*registers_)[location.gpr()];
}

}  // namespace minispot
