// The protocol is that of runtime/threads/wait_queues.h: one atomic instruction to lock, and none to unlock.
#include "x64/locking.h"

#include <climits>

#include "runtime/threads/monitors.h"

namespace minispot {
namespace {

using Xbyak::util::eax, Xbyak::util::rax;

constexpr auto kShort = MacroAssembler::T_SHORT;
constexpr auto kNear = MacroAssembler::T_NEAR;
constexpr int kEntrySize = sizeof(LockEntry);

Xbyak::Address stack_top(MacroAssembler& masm) { return masm.qword[kThread + offsetof(JavaThread, locks.top)]; }
Xbyak::Address stack_limit(MacroAssembler& masm) { return masm.qword[kThread + offsetof(JavaThread, locks.limit)]; }
Xbyak::Address object_of(MacroAssembler& masm, const Reg64& entry) {
  return masm.dword[entry + offsetof(LockEntry, object)];
}
// An entry that is not recursive equals the reference, whose register has no upper bits.
Xbyak::Address as_word(MacroAssembler& masm, const Reg64& entry) {
  static_assert(offsetof(LockEntry, object) == 0 && kEntrySize == kWordSize);
  return masm.qword[entry];
}
Xbyak::Address status_of(MacroAssembler& masm, const Reg64& object) {
  return masm.dword[MacroAssembler::field(object, Object::kStatusOffset)];
}
Xbyak::Address lock_byte_of(MacroAssembler& masm, const Reg64& object) {
  return masm.byte[MacroAssembler::field(object, Object::kStatusOffset)];
}

// The carry flag says whether it was locked already.
void set_locked_bit(MacroAssembler& masm, const Reg64& object) {
  masm.lock();
  masm.bts(status_of(masm, object), Status::kLockedBit);
}

// kScratch holds the byte as it was seen, unlocked, and the zero flag says whether it still was. Unlocking stores a
// byte, and a wider atomic instruction after that would take twice as long.
void swap_in_locked_byte(MacroAssembler& masm, const Reg64& object, const Reg64& temp) {
  if (temp != rax) masm.mov(temp, rax);
  masm.mov(eax, kScratch.cvt32());
  masm.or_(kScratch.cvt32(), Status::kLocked);
  masm.lock();
  masm.cmpxchg(lock_byte_of(masm, object == rax ? temp : object), kScratch.cvt8());
  if (temp != rax) masm.mov(rax, temp);
}

// Overwrites `index`.
Xbyak::Address hint_for(MacroAssembler& masm, const Reg64& object, const Reg64& index) {
  masm.mov(index.cvt32(), object.cvt32());
  masm.and_(index.cvt32(), std::tuple_size_v<decltype(LockStack::hints)> - 1);
  return masm.qword[kThread + index * kWordSize + offsetof(JavaThread, locks.hints)];
}

// The hint keeps a lock that lies under thousands of others from costing a search each time.
void jump_unless_held(MacroAssembler& masm, const Reg64& object, const Reg64& top, const Label& not_held) {
  const Reg64& entry = kScratch;
  Label search;
  Label next;
  Label held;
  masm.mov(entry, hint_for(masm, object, kScratch));
  masm.cmp(entry, top);
  masm.jae(search, kShort);
  masm.cmp(object_of(masm, entry), object.cvt32());
  masm.je(held, kShort);
  masm.L(search);
  masm.mov(entry, top);
  masm.L(next);
  masm.sub(entry, kEntrySize);
  masm.cmp(object_of(masm, entry), 0);
  masm.je(not_held, kNear);
  masm.cmp(object_of(masm, entry), object.cvt32());
  masm.jne(next, kShort);
  masm.mov(hint_for(masm, object, top), entry);
  masm.mov(top, stack_top(masm));
  masm.L(held);
}

}  // namespace

void lock_object(MacroAssembler& masm, const Reg64& object, const Reg64& temp, const Label& slow) {
  const Reg64 entry = temp;
  Label& push = masm.new_label();
  masm.mov(entry, stack_top(masm));
  masm.cmp(entry, stack_limit(masm));
  masm.je(slow, kNear);
  masm.movzx(kScratch.cvt32(), lock_byte_of(masm, object));
  masm.test(kScratch.cvt8(), Status::kLocked);
  masm.jnz(masm.slow_path([&masm, object, entry, &slow, &push] {
    jump_unless_held(masm, object, entry, slow);
    masm.mov(kScratch, object);
    masm.bts(kScratch, offsetof(LockEntry, is_recursive) * CHAR_BIT);
    masm.mov(as_word(masm, entry), kScratch);
    masm.jmp(push, kNear);
  }),
           kNear);
  swap_in_locked_byte(masm, object, temp);
  masm.jne(slow, kNear);
  masm.mov(entry, stack_top(masm));
  masm.mov(as_word(masm, entry), object);
  masm.L(push);
  masm.add(entry, kEntrySize);
  masm.mov(stack_top(masm), entry);
}

void unlock_object(MacroAssembler& masm, const Reg64& object, const Reg64& temp, const Label& slow) {
  const Reg64 entry = temp;
  Label& pop = masm.new_label();
  masm.mov(entry, stack_top(masm));
  masm.sub(entry, kEntrySize);
  masm.cmp(as_word(masm, entry), object);
  masm.jne(masm.slow_path([&masm, object, entry, &slow, &pop] {
    masm.cmp(object_of(masm, entry), object.cvt32());
    masm.je(pop, kNear);
    masm.jmp(slow, kNear);
  }),
           kNear);
  masm.xor_(lock_byte_of(masm, object), Status::kLocked);
  masm.test(lock_byte_of(masm, object), Status::kContended);
  // A thread must be woken. Take the lock back, for the slow path to release; if another has it, that one will wake it.
  masm.jnz(masm.slow_path([&masm, object, &slow, &pop] {
    set_locked_bit(masm, object);
    masm.jc(pop, kNear);
    masm.jmp(slow, kNear);
  }),
           kNear);
  masm.L(pop);
  masm.mov(stack_top(masm), entry);
}

void entries::monitor_enter(JavaThread& thread, Ref object) {
  HandleScope scope(thread);
  monitor_enter_or_suspend(thread, scope.keep(decode(object)));
}

void entries::monitor_exit(JavaThread& thread, Ref object) { minispot::monitor_exit(thread, decode(object)); }

}  // namespace minispot
