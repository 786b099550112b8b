#include "x64/foreign_calls.h"

#include <algorithm>
#include <cerrno>

#include "runtime/code/frame_layout.h"
#include "runtime/threads/java_thread.h"
#include "x64/macro_assembler.h"
#include "x64/native_state.h"

namespace minispot {
namespace {

using Place = ForeignMove::Place;

// Each argument first goes to a slot of the frame, so that no move destroys another's source.
class DowncallStub : public MacroAssembler {
 public:
  explicit DowncallStub(const Downcall& call) : call_(call), arguments_(call.moves.arguments) {}

  CodeAddress generate() {
    enter_frame(frame_size());
    mov(qword[rbp + ExitFrame::kKindOffset], static_cast<uint32_t>(ExitKind::Call));
    save_arguments();
    pass_arguments();
    if (!call_.is_critical) {
      mov(thread_exit_frame(), rbp);
      enter_native_state(*this);
    }
    call(*slot_for(Place::Function));
    capture_errno();
    fill_return_buffer();
    if (call_.result_type == BasicType::Int) mov(eax, eax);
    if (!call_.is_critical) {
      leave_native_state(*this);
      mov(thread_exit_frame(), 0);
    }
    leave();
    // The function may have used JNI.
    cmp(thread_pending_exception(), 0);
    jump_to(Cc::NotEqual, address_of(Stub::ThrowPending));
    ret();
    return install("downcall");
  }

 private:
  Xbyak::Address slot(size_t argument) const {
    return qword[rbp + ExitFrame::kKindOffset - (argument + 1) * kWordSize];
  }

  std::optional<Xbyak::Address> slot_for(Place place) const {
    const auto found = std::ranges::find(arguments_, place, &ForeignMove::place);
    return found != arguments_.end() ? std::optional(slot(found - arguments_.begin())) : std::nullopt;
  }

  int frame_size() const {
    int stack_bytes = 0;
    for (const ForeignMove& move : arguments_) {
      if (move.place == Place::Stack) stack_bytes = std::max(stack_bytes, move.number + kWordSize);
    }
    return align_up(static_cast<int>(1 + arguments_.size()) * kWordSize + stack_bytes, kStackAlignment);
  }

  void save_arguments() {
    ArgumentLocations locations;
    for (size_t i = 0; i < arguments_.size(); i++) {
      const BasicType type = call_.argument_types[i];
      const Location source = locations.next(type);
      if (source.kind == Location::Kind::Xmm) {
        movq(slot(i), Xmm(source.number));
        continue;
      }
      const Reg64 value = source.is_frame() ? kScratch : to_register(source.gpr());
      if (source.is_frame()) mov(value.changeBit(slots_of(type) * 32), ptr[rbp + source.number]);
      if (type == BasicType::Reference) decode(value, value);
      arguments_[i].place == Place::Offset ? add(slot(i - 1), value) : mov(slot(i), value);
    }
  }

  void pass_arguments() {
    for (size_t i = 0; i < arguments_.size(); i++) {
      const auto [place, number] = arguments_[i];
      if (place == Place::Gpr) mov(Reg64(number), slot(i));
      if (place == Place::Xmm) movq(Xmm(number), slot(i));
      if (place != Place::Stack) continue;
      mov(kScratch, slot(i));
      mov(qword[rsp + number], kScratch);
    }
  }

  // errno lies equally far from every thread's pointer. No image holds this code.
  void capture_errno() {
    const std::optional<Xbyak::Address> state = slot_for(Place::CapturedState);
    if (!state) return;
    mov(kScratch, reinterpret_cast<uintptr_t>(&errno) - reinterpret_cast<uintptr_t>(__builtin_thread_pointer()));
    putSeg(fs);
    mov(ecx, dword[kScratch]);
    mov(kScratch, *state);
    mov(dword[kScratch], ecx);
  }

  void fill_return_buffer() {
    const std::optional<Xbyak::Address> buffer = slot_for(Place::ReturnBuffer);
    if (!buffer) return;
    mov(kScratch, *buffer);
    int offset = 0;
    for (const ForeignMove& move : call_.moves.results) {
      const Xbyak::Address destination = qword[kScratch + offset];
      move.place == Place::Xmm ? movq(destination, Xmm(move.number)) : mov(destination, Reg64(move.number));
      offset += move.buffer_bytes();
    }
  }

  const Downcall& call_;
  const std::vector<ForeignMove>& arguments_;
};

}  // namespace

const void* make_downcall(const Downcall& call) { return DowncallStub(call).generate(); }

const void* make_upcall(UpcallHandler handler, void* context) {
  using namespace Xbyak::util;
  constexpr Gpr kResultGprs[] = {Gpr::Rax, Gpr::Rdx};
  constexpr int kResultXmmCount = 2;
  const auto saved_gpr = [](Gpr gpr) {
    return qword[rsp + offsetof(ForeignRegisters, gprs) + static_cast<int>(gpr) * kWordSize];
  };
  const auto saved_xmm = [](int xmm) { return qword[rsp + offsetof(ForeignRegisters, xmms) + xmm * kWordSize]; };

  MacroAssembler masm;
  masm.enter_frame(align_up(sizeof(ForeignRegisters), kStackAlignment));
  for (const Gpr gpr : kCArgumentGprs) masm.mov(saved_gpr(gpr), to_register(gpr));
  for (int i = 0; i < kCArgumentXmmCount; i++) masm.movq(saved_xmm(i), Xmm(i));
  masm.lea(rax, ptr[rbp + kStackArgumentsOffset]);
  masm.mov(qword[rsp + offsetof(ForeignRegisters, stack_arguments)], rax);
  masm.mov(c_argument_register(0), reinterpret_cast<uintptr_t>(context));
  masm.mov(c_argument_register(1), rsp);
  masm.call_leaf(handler);
  for (const Gpr gpr : kResultGprs) masm.mov(to_register(gpr), saved_gpr(gpr));
  for (int i = 0; i < kResultXmmCount; i++) masm.movq(Xmm(i), saved_xmm(i));
  masm.leave();
  masm.ret();
  return masm.install("upcall");
}

}  // namespace minispot
