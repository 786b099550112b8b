#include "runtime/sampling/raw_stack.h"

#include <algorithm>
#include <span>

#include "runtime/classes/class.h"
#include "runtime/classes/metadata_pool.h"
#include "runtime/code/frame.h"
#include "runtime/code/interpreter_frame.h"
#include "runtime/threads/java_thread.h"

namespace minispot {
namespace {

// Freed metadata is zeroed, so only a live body and its method point to each other.
bool is_current_body(const MethodBody* body) {
  return lies_in_metadata(body) && lies_in_metadata(body->method) && body->method->current_body == body &&
         lies_in_metadata(body->method->holder);
}

void visit_compiled(uint32_t pc, bool is_innermost, FunctionRef<void(const Activation&)> visit) {
  const CodeBlob* blob = find_blob(from_low_address<void>(pc));
  if (blob == nullptr || blob->kind != BlobKind::Compiled) return;
  const auto& code = static_cast<const CompiledMethod&>(*blob);
  const DebugInfoTable& table = code.debug_info;
  const uint32_t offset = pc - low_address(code.code);
  const PackedSite* site = is_innermost ? nullptr : table.site_at(offset);
  if (!is_innermost && site == nullptr) return;
  uint32_t index = is_innermost ? table.position_near(offset) : site->position;
  if (index == kNoPosition) return visit({code.body, std::max(code.osr_bci, 0), &code, pc});
  for (; index != kNoPosition; index = table.positions[index].caller) {
    const PackedPosition& position = table.positions[index];
    visit({&position.body(), position.bci, &code, pc, position.caller != kNoPosition});
  }
}

}  // namespace

// Each frame lies above the last and within the stack, so a walk ends, and never faults.
class RawStack::Walk {
 public:
  Walk(RawStack& copy, const JavaThread& thread) : copy_(copy), floor_(thread.stack_end), base_(thread.stack_base) {}

  void from_exit(uintptr_t fp) {
    if (pass_exit(fp)) from_call(word_at(fp + kReturnAddressOffset), word_at(fp));
  }

  void from_registers(uintptr_t pc, uintptr_t sp, uintptr_t fp, uintptr_t instruction) {
    if (!holds(sp)) return;  // Another handler is running, on its own stack.
    floor_ = sp - InterpreterFrame::kHeaderSize;
    if (is_generated(pc)) copy_.newest_pc_ = pc;
    const BlobKind kind = kind_at(pc);
    if (kind == BlobKind::Interpreter) {
      if (!holds(fp)) return;
      add_interpreted(fp, instruction);
      return from_call(word_at(fp + kReturnAddressOffset), word_at(fp));
    }
    // A call leaves rsp odd in words, and `push rbp` leaves rbp on top. Otherwise compiled code has its frame.
    if (kind == BlobKind::Compiled && sp % kStackAlignment == 0 && word_at(sp) != fp) return from_call(pc, fp);
    if (kind == BlobKind::Compiled) add({0, static_cast<uint32_t>(pc)});
    from_leaf(sp, fp);
  }

 private:
  static uintptr_t word_at(uintptr_t address) { return *reinterpret_cast<const uintptr_t*>(address); }
  static bool is_generated(uintptr_t pc) { return find_blob(reinterpret_cast<void*>(pc)) != nullptr; }
  static BlobKind kind_at(uintptr_t pc) {
    const CodeBlob* blob = find_blob(reinterpret_cast<void*>(pc));
    return blob != nullptr ? blob->kind : BlobKind::Stub;
  }

  // With an interpreter's header below it, and a link above.
  bool holds(uintptr_t fp) const {
    return fp % kWordSize == 0 && fp >= floor_ + InterpreterFrame::kHeaderSize && fp < base_ &&
           base_ - fp >= kFrameLinkSize;
  }

  void add(RawFrame frame) {
    if (!copy_.is_full()) copy_.frames_[copy_.depth_++] = frame;
  }

  void add_interpreted(uintptr_t fp, uintptr_t instruction) {
    const uintptr_t body = word_at(fp + InterpreterFrame::kBodyOffset);
    if (kMetadataRange.contains(body)) add({static_cast<uint32_t>(body), static_cast<uint32_t>(instruction)});
  }

  // Only a native method's exit frame has a body.
  bool pass_exit(uintptr_t fp) {
    if (!holds(fp)) return false;
    add_interpreted(fp, 0);
    floor_ = fp - kFrameLinkSize;
    return true;
  }

  // Kernels, stubs and C functions may have no frame, so the way back to Java is the first address of code.
  void from_leaf(uintptr_t sp, uintptr_t fp) {
    constexpr uintptr_t kReach = 4 * kKiB;
    for (uintptr_t slot = sp; slot < sp + kReach && holds(slot); slot += kWordSize) {
      if (slot == fp + kReturnAddressOffset && holds(fp)) fp = word_at(fp);
      if (!is_generated(word_at(slot))) continue;
      if (copy_.newest_pc_ == 0) copy_.newest_pc_ = word_at(slot);
      const bool has_no_frame = slot % kStackAlignment == 0 && kind_at(word_at(slot)) == BlobKind::Compiled;
      if (!has_no_frame) return from_call(word_at(slot), fp);
      add({0, static_cast<uint32_t>(word_at(slot))});
    }
  }

  void from_call(uintptr_t pc, uintptr_t fp) {
    for (; holds(fp) && is_generated(pc) && !copy_.is_full();
         pc = word_at(fp + kReturnAddressOffset), fp = word_at(fp)) {
      floor_ = fp - kFrameLinkSize;
      if (pc == low_address(address_of(Stub::DeoptimizeOnReturn)))
        pc = static_cast<uint32_t>(word_at(fp + CompiledFrame::kTruePcOffset));
      const BlobKind kind = kind_at(pc);
      if (kind == BlobKind::Compiled) add({0, static_cast<uint32_t>(pc)});
      if (kind == BlobKind::Interpreter) add_interpreted(fp, word_at(fp + InterpreterFrame::kInstructionOffset));
      if (kind != BlobKind::CallStub) continue;
      fp = word_at(fp + EntryFrame::kPreviousExitFrameOffset);
      if (!pass_exit(fp)) return;
    }
  }

  RawStack& copy_;
  uintptr_t floor_;
  const uintptr_t base_;
};

void RawStack::copy_interrupted(const JavaThread& thread, const mcontext_t& machine) {
  if (thread.exit_frame != nullptr) return copy_from_exit(thread);
  const greg_t* registers = machine.gregs;
  // The interpreter keeps the address of its instruction in r13.
  Walk(*this, thread).from_registers(registers[REG_RIP], registers[REG_RSP], registers[REG_RBP], registers[REG_R13]);
}

void RawStack::copy_from_exit(const JavaThread& thread) {
  Walk(*this, thread).from_exit(reinterpret_cast<uintptr_t>(thread.exit_frame));
}

void RawStack::for_each_activation(FunctionRef<void(const Activation&)> visit) const {
  for (const RawFrame& frame : std::span(frames_, depth_)) {
    if (frame.body == 0) {
      visit_compiled(frame.address, &frame == frames_, visit);
    } else if (const auto* body = from_low_address<MethodBody>(frame.body); is_current_body(body)) {
      const uint32_t bci = frame.address - low_address(body->code.bytecode().data());
      if (!body->method->has_bytecode()) visit({body, 0});
      if (body->method->has_bytecode() && bci < body->code.length) visit({body, static_cast<int>(bci)});
    }
  }
}

}  // namespace minispot
