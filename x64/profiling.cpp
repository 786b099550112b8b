#include "x64/profiling.h"

#include <mutex>

#include "base/image_data.h"
#include "heap/object.h"

namespace minispot {
namespace {

using namespace Xbyak::util;

constexpr int class_offset(int row) { return row * sizeof(TypeProfile::Row) + offsetof(TypeProfile::Row, klass); }
constexpr int count_offset(int row) { return row * sizeof(TypeProfile::Row) + offsetof(TypeProfile::Row, count); }

// Each row is moved whole, so that racing threads never pair a class with another's count.
void swap_with_row_before(MacroAssembler& masm, const Reg64& site, int row) {
  masm.push(qword[site + class_offset(row)]);
  masm.push(qword[site + class_offset(row - 1)]);
  masm.pop(qword[site + class_offset(row)]);
  masm.pop(qword[site + class_offset(row - 1)]);
}

// Counts the class in kScratch at the site whose address was pushed before the call, which it pops.
CodeAddress generate_count_class() {
  MacroAssembler masm;
  constexpr int kSiteOffset = 2 * kWordSize;  // above the saved register and the return address
  constexpr int kLastRow = TypeProfile::kRows - 1;
  const Reg64 site = rax;
  const Reg32 klass = kScratch.cvt32();
  const auto finish = [&] {
    masm.pop(site);
    masm.ret(kWordSize);
  };
  masm.push(site);
  masm.mov(site, qword[rsp + kSiteOffset]);
  for (int row = 0; row <= kLastRow; row++) {
    Label is_this_row;
    Label counted;
    Label next_row;
    masm.cmp(dword[site + class_offset(row)], klass);
    masm.je(is_this_row, masm.T_SHORT);
    masm.cmp(dword[site + count_offset(row)], 0);
    masm.jg(next_row, masm.T_SHORT);
    masm.mov(dword[site + class_offset(row)], klass);
    masm.L(is_this_row);
    masm.inc(dword[site + count_offset(row)]);
    if (row != 0) {
      masm.mov(klass, dword[site + count_offset(row)]);
      masm.cmp(klass, dword[site + count_offset(row - 1)]);
      masm.jle(counted, masm.T_SHORT);
      swap_with_row_before(masm, site, row);
    }
    masm.L(counted);
    finish();
    masm.L(next_row);
  }
  masm.dec(dword[site + count_offset(kLastRow)]);
  masm.add(dword[site + offsetof(TypeProfile, others)], 2);
  finish();
  return masm.install("count class");
}

CodeAddress count_class_stub() {
  static std::mutex lock;
  IN_IMAGE static CodeAddress stub = nullptr;
  const std::lock_guard guard(lock);
  if (stub == nullptr) stub = generate_count_class();
  return stub;
}

Xbyak::RegExp address_of_site(const TypeProfile* site) { return MacroAssembler::absolute(site); }
Xbyak::RegExp address_of_site(const Reg64& site) { return site; }
void push_site(MacroAssembler& masm, const TypeProfile* site) { masm.push(dword, low_address(site)); }
void push_site(MacroAssembler& masm, const Reg64& site) { masm.push(site); }

// The commonest class is counted in line, so a monomorphic site takes no branch.
template <typename Site>
void count_class(MacroAssembler& masm, Site site, const Xbyak::Reg& object, Label& done) {
  masm.load_class(kScratch, object);
  masm.cmp(dword[address_of_site(site) + class_offset(0)], kScratch.cvt32());
  masm.jne(masm.slow_path([&masm, site, &done] {
    push_site(masm, site);
    masm.call_to(count_class_stub());
    masm.jmp(done);
  }));
  masm.inc(dword[address_of_site(site) + count_offset(0)]);
  masm.L(done);
}

template <typename Site>
void count_class_or_null(MacroAssembler& masm, Site site, const Xbyak::Reg& object) {
  Label& done = masm.new_label();
  masm.test(object.cvt32(), object.cvt32());
  masm.jz(masm.slow_path([&masm, site, &done] {
    masm.mov(byte[address_of_site(site) + offsetof(TypeProfile, null_seen)], 1);
    masm.jmp(done);
  }));
  count_class(masm, site, object, done);
}

}  // namespace

void count_down(MacroAssembler& masm, const Xbyak::RegExp& countdown) {
  masm.sub(dword[countdown + offsetof(Countdown, remaining)], 1);
}

void profile_receiver(MacroAssembler& masm, const TypeProfile* site, const Xbyak::Reg& object) {
  count_class(masm, site, object, masm.new_label());
}

void profile_receiver(MacroAssembler& masm, const Reg64& site, const Xbyak::Reg& object) {
  count_class(masm, site, object, masm.new_label());
}

void profile_type(MacroAssembler& masm, const TypeProfile* site, const Xbyak::Reg& object) {
  count_class_or_null(masm, site, object);
}

void profile_type(MacroAssembler& masm, const Reg64& site, const Xbyak::Reg& object) {
  count_class_or_null(masm, site, object);
}

// The word holds the first class that was seen, with flags in its low bits.
void profile_argument(MacroAssembler& masm, const Xbyak::RegExp& seen_type, const Xbyak::Reg& object) {
  const Reg32 klass = kScratch.cvt32();
  Label& done = masm.new_label();
  auto set_flag = [&masm, seen_type, &done](uint32_t flag) {
    masm.or_(byte[seen_type], flag);
    masm.jmp(done);
  };
  masm.test(object.cvt32(), object.cvt32());
  masm.jz(masm.slow_path([set_flag] { set_flag(SeenType::kNullSeen); }));
  masm.load_class(klass, object);
  masm.xor_(klass, dword[seen_type]);
  masm.and_(klass, ~SeenType::kFlags);
  masm.jnz(masm.slow_path([&masm, seen_type, object, klass, set_flag, &done] {
    masm.test(dword[seen_type], ~SeenType::kFlags);
    masm.jnz(masm.slow_path([set_flag] { set_flag(SeenType::kManyClasses); }));
    // One whole store, so that two racing classes are never mixed into one address.
    masm.mov(klass, dword[seen_type]);
    masm.and_(klass, SeenType::kFlags);
    masm.or_(klass, dword[masm.field(object, Object::kClassOffset)]);
    masm.mov(dword[seen_type], klass);
    masm.jmp(done);
  }));
  masm.L(done);
}

}  // namespace minispot
