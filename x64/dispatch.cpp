// The tables are described in runtime/classes/dispatch.h.
#include "x64/dispatch.h"

#include "runtime/classes/class.h"
#include "runtime/classes/dispatch.h"

namespace minispot {
namespace {

using namespace Xbyak::util;

// With the class in kMethod and a hash in kScratch. Leaves the table in kCallScratch, and an index in kScratch.
void find_entry(MacroAssembler& masm) {
  masm.and_(kScratch.cvt32(), dword[kMethod + offsetof(Class, itable_mask)]);
  masm.mov(kCallScratch, qword[kMethod + offsetof(Class, itable)]);
}

// A used entry never changes, so its halves may be read one after the other.
Xbyak::Address entry_field(size_t offset) { return dword[kCallScratch + kScratch * sizeof(ItableEntry) + offset]; }
Xbyak::Address entry_selector() { return entry_field(offsetof(ItableEntry, selector)); }

void take_target(MacroAssembler& masm) { masm.mov(kMethod.cvt32(), entry_field(offsetof(ItableEntry, target))); }

void move_class(MacroAssembler& masm, const Reg64& klass) {
  if (klass != kMethod) masm.mov(kMethod.cvt32(), klass.cvt32());
}

// The flags tell whether the first probe hit.
void finish_selection(MacroAssembler& masm, const Selector* selector) {
  Label& done = masm.new_label();
  masm.jne(masm.slow_path([&masm, &done, selector] {
    if (selector != nullptr) masm.load_address(kSelector, selector);
    masm.call_to(Stub::InterfaceMiss);
    masm.jmp(done);
  }));
  take_target(masm);
  masm.L(done);
}

void call_lookup(MacroAssembler& masm) {
  constexpr int kFrameSize = (kArgumentGprCount + kArgumentXmmCount) * kWordSize;
  auto gpr_slot = [](int index) { return qword[rsp + index * kWordSize]; };
  auto xmm_slot = [](int index) { return qword[rsp + (kArgumentGprCount + index) * kWordSize]; };
  masm.enter_frame(kFrameSize);
  masm.and_(rsp, -kStackAlignment);
  for (int i = 0; i < kArgumentGprCount; i++) masm.mov(gpr_slot(i), argument_register(i));
  for (int i = 0; i < kArgumentXmmCount; i++) masm.movsd(xmm_slot(i), Xmm(i));
  masm.mov(c_argument_register(0), kMethod);
  masm.mov(c_argument_register(1), kSelector);
  masm.call_leaf(lookup_interface_target);
  masm.mov(kMethod, kResult);
  for (int i = 0; i < kArgumentGprCount; i++) masm.mov(argument_register(i), gpr_slot(i));
  for (int i = 0; i < kArgumentXmmCount; i++) masm.movsd(Xmm(i), xmm_slot(i));
  masm.leave();
}

}  // namespace

void select_interface(MacroAssembler& masm, const Reg64& klass, const Selector& selector) {
  move_class(masm, klass);
  masm.mov(kScratch.cvt32(), selector.hash);
  find_entry(masm);
  masm.cmp(entry_selector(), low_address(&selector));
  finish_selection(masm, &selector);
}

void select_interface(MacroAssembler& masm, const Reg64& klass) {
  move_class(masm, klass);
  masm.mov(kScratch.cvt32(), dword[kSelector + offsetof(Selector, hash)]);
  find_entry(masm);
  masm.cmp(entry_selector(), kSelector.cvt32());
  finish_selection(masm, nullptr);
}

// Goes on from a probe that missed: to the next slot until one is free, and then to C++.
void generate_interface_miss_stub() {
  MacroAssembler masm;
  Label probe, absent;
  masm.L(probe);
  masm.cmp(entry_selector(), 0);
  masm.jz(absent);
  masm.inc(kScratch.cvt32());
  find_entry(masm);
  masm.cmp(entry_selector(), kSelector.cvt32());
  masm.jne(probe);
  take_target(masm);
  masm.ret();

  masm.L(absent);
  call_lookup(masm);
  masm.ret();
  address_of(Stub::InterfaceMiss) = masm.install("interface miss");
}

}  // namespace minispot
