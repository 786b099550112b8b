// The class's word at `super.super_check_offset` is compared with `super`. For a primary supertype that decides. For an
// interface or a deep class the word may be shared with others, and a miss searches the list of secondary supertypes.
//
// The fields are described with Class. After Click and Rose, "Fast subtype checking in the HotSpot JVM", 2002.
#include "x64/type_checks.h"

#include <climits>

#include "base/check.h"
#include "runtime/classes/class.h"

namespace minispot {
namespace {

using namespace Xbyak::util;

// Ends with a jump to `yes` or `no`.
void search_secondaries(MacroAssembler& masm, const Reg64& klass, const Class& super, const Label& yes,
                        const Label& no) {
  masm.cmp(klass.cvt32(), low_address(&super));
  masm.je(yes);
  const size_t filter_byte = offsetof(Class, secondary_filter) + super.filter_bit / CHAR_BIT;
  masm.test(byte[klass + filter_byte], 1 << (super.filter_bit % CHAR_BIT));
  masm.jz(no);
  masm.push(klass);
  masm.push(low_address(&super));
  masm.call_to(Stub::SecondarySubtypeCheck);
  masm.je(yes);
  masm.jmp(no);
}

void compare_check_word(MacroAssembler& masm, const Reg64& klass, const Class& super) {
  if (super.is_leaf_type()) {
    masm.cmp(klass.cvt32(), low_address(&super));
  } else {
    masm.cmp(dword[klass + super.super_check_offset], low_address(&super));
  }
}

bool one_comparison_decides(const Class& super) { return super.is_leaf_type() || super.is_primary_supertype(); }

}  // namespace

void jump_if_subtype(MacroAssembler& masm, const Reg64& klass, const Class& super, const Label& target) {
  compare_check_word(masm, klass, super);
  masm.je(target);
  if (one_comparison_decides(super)) return;
  Label no;
  search_secondaries(masm, klass, super, target, no);
  masm.L(no);
}

void jump_unless_subtype(MacroAssembler& masm, const Reg64& klass, const Class& super, const Label& target) {
  compare_check_word(masm, klass, super);
  if (one_comparison_decides(super)) return masm.jne(target);
  Label yes;
  masm.je(yes, MacroAssembler::T_SHORT);
  search_secondaries(masm, klass, super, yes, target);
  masm.L(yes);
}

void jump_unless_subtype(MacroAssembler& masm, const Reg64& klass, const Reg64& super, const Label& target) {
  ASSERT(klass != kScratch && super != kScratch);
  Label yes;
  masm.cmp(klass.cvt32(), super.cvt32());
  masm.je(yes, MacroAssembler::T_SHORT);
  masm.mov(kScratch.cvt32(), dword[super + offsetof(Class, super_check_offset)]);
  masm.cmp(dword[klass + kScratch], super.cvt32());
  masm.je(yes, MacroAssembler::T_SHORT);
  masm.cmp(kScratch.cvt32(), offsetof(Class, secondary_cache));
  masm.jb(target);
  masm.push(klass);
  masm.push(super);
  masm.call_to(Stub::SecondarySubtypeCheck);
  masm.jne(target);
  masm.L(yes);
}

// The class and then the supertype are pushed. Pops them, keeps every register, and sets ZF if the answer is yes.
void generate_subtype_check_stub() {
  MacroAssembler masm;
  const Reg64 klass = rax, super = rcx, list = rdx, index = rbx;
  const Reg64 saved[] = {klass, super, list, index};
  const int super_offset = (std::size(saved) + 1) * kWordSize;  // above those and the return address
  const int class_offset = super_offset + kWordSize;
  Label next, done;
  for (const Reg64& one : saved) masm.push(one);
  masm.mov(super, qword[rsp + super_offset]);
  masm.mov(klass, qword[rsp + class_offset]);
  masm.mov(list, qword[klass + offsetof(Class, secondary_supers)]);
  masm.mov(index.cvt32(), dword[klass + offsetof(Class, secondary_count)]);
  masm.L(next);
  masm.sub(index.cvt32(), 1);
  masm.jb(done);
  masm.cmp(super, qword[list + index * kWordSize]);
  masm.jne(next);
  masm.mov(index.cvt32(), dword[super + offsetof(Class, super_check_offset)]);
  masm.mov(dword[klass + index], super.cvt32());
  masm.L(done);
  for (auto one = std::rbegin(saved); one != std::rend(saved); ++one) masm.pop(*one);
  masm.ret(2 * kWordSize);
  address_of(Stub::SecondarySubtypeCheck) = masm.install("secondary subtype check");
}

}  // namespace minispot
