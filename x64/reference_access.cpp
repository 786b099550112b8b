#include "x64/reference_access.h"

#include "heap/card_table.h"

namespace minispot {

void load_reference(MacroAssembler& masm, const Reg32& result, const Xbyak::RegExp& address) {
  masm.mov(result, masm.dword[address]);
}

void store_reference(MacroAssembler& masm, const Xbyak::RegExp& address, const Reg32& value) {
  masm.mov(masm.dword[address], value);
  write_barrier(masm, address);
}

void compare_and_exchange_reference(MacroAssembler& masm, const Xbyak::RegExp& address, const Reg32& value) {
  masm.lock();
  masm.cmpxchg(masm.dword[address], value);
  write_barrier(masm, address);
}

void write_barrier(MacroAssembler& masm, const Xbyak::RegExp& address) {
  masm.lea(kScratch, masm.ptr[address]);
  masm.shr(kScratch, kCardShift);
  masm.mov(masm.byte[kScratch + kCardTableRange.start], kDirtyCard);
}

}  // namespace minispot
