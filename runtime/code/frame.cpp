#include "runtime/code/frame.h"

#include "base/check.h"
#include "runtime/code/perf_map.h"
#include "runtime/code/stub_table.h"
#include "runtime/threads/java_thread.h"

namespace minispot {
namespace {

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

}  // namespace

Frame Frame::newest(const JavaThread& thread) { return exit_at(thread.exit_frame); }

Frame Frame::exit_at(std::byte* fp) {
  Frame frame;
  if (fp == nullptr) return frame;
  frame.fp_ = fp;
  const bool is_native_method = kMetadataRange.contains(frame.slot<void*>(ExitFrame::kKindOffset));
  frame.kind_ = is_native_method ? FrameKind::Interpreted : FrameKind::Exit;
  return frame;
}

Frame Frame::suspended_at(std::byte* fp, std::byte* sp, RegisterFile* registers) {
  Frame frame;
  if (fp == nullptr) return frame;
  frame.fp_ = fp;
  frame.sp_ = sp;
  frame.registers_ = registers;
  frame.pc_ = frame.return_address();
  if (frame.deoptimizes_on_return()) frame.pc_ = frame.slot<CodeAddress>(CompiledFrame::kTruePcOffset);
  frame.blob_ = find_blob(frame.pc_);
  if (frame.blob_ == nullptr)
    fatal("a stack walk met {}, which is not generated code", static_cast<const void*>(frame.pc_));
  frame.kind_ = frame_kind_of(frame.blob_->kind);
  return frame;
}

Frame Frame::caller() const {
  if (kind_ == FrameKind::Entry) return exit_at(slot<std::byte*>(EntryFrame::kPreviousExitFrameOffset));
  const bool saves_registers = kind_ == FrameKind::Exit && exit_kind() == ExitKind::SavedRegisters;
  return suspended_at(slot<std::byte*>(kCallerFpOffset), fp_ + kFrameLinkSize,
                      saves_registers ? &register_file() : nullptr);
}

const PackedSite& Frame::site() const {
  const PackedSite* site = compiled_method().debug_info.site_at(blob_->offset_of(pc_));
  if (site == nullptr) fatal("{} has no debug info at +{:#x}", describe(*blob_), blob_->offset_of(pc_));
  return *site;
}

void* Frame::address_of(Location location) const {
  if (location.is_frame()) return fp_ + location.number;
  if (registers_ == nullptr) {
    fatal("{} names a register at +{:#x}, where none is saved", describe(*blob_), blob_->offset_of(pc_));
  }
  if (location.kind == Location::Kind::Xmm) return &registers_->xmms[location.number];
  return &(*registers_)[location.gpr()];
}

uint64_t Frame::read(const DebugValue& value) const {
  const bool is_wide = value.type == DebugValue::Type::Bits64;
  switch (value.kind) {
    case DebugValue::Kind::Dead: return 0;
    case DebugValue::Kind::Constant: return is_wide ? value.bits : static_cast<uint32_t>(value.bits);
    case DebugValue::Kind::ObjectConstant: return compiled_method().object_constants[value.bits];
    case DebugValue::Kind::Located: {
      void* address = address_of(value.location);
      if (value.type == DebugValue::Type::Pointer) return encode(*static_cast<Object**>(address));
      return is_wide ? *static_cast<uint64_t*>(address) : *static_cast<uint32_t*>(address);
    }
    case DebugValue::Kind::Scalar: break;
  }
  UNREACHABLE();
}

void Frame::deoptimize_on_return() const {
  slot<CodeAddress>(CompiledFrame::kTruePcOffset) = pc_;
  return_address() = minispot::address_of(Stub::DeoptimizeOnReturn);
}

bool Frame::deoptimizes_on_return() const { return return_address() == minispot::address_of(Stub::DeoptimizeOnReturn); }

}  // namespace minispot
