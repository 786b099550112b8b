#include "x64/allocation.h"

#include "runtime/classes/class.h"
#include "runtime/memory/allocation.h"
#include "runtime/threads/java_thread.h"
#include "x64/cpu_features.h"
#include "x64/stress.h"

namespace minispot {
namespace {

using Xbyak::RegExp;

// No TLAB has room for more, and it keeps sizes within a displacement.
constexpr size_t kLargestInlineSize = 1 * kMiB;
constexpr size_t kLargestUnrolledSize = 3 * kCacheLine;

Xbyak::Address tlab_top(MacroAssembler& masm) { return masm.qword[kThread + offsetof(JavaThread, tlab.top)]; }
Xbyak::Address tlab_end(MacroAssembler& masm) { return masm.qword[kThread + offsetof(JavaThread, tlab.end)]; }

// For the allocations that will follow the one at `place`.
void prefetch_beyond(MacroAssembler& masm, const RegExp& place) {
  masm.prefetchw(masm.ptr[place + Tlab::kPrefetchDistance]);
}

void clear_float_scratch(MacroAssembler& masm) {
  cpu_features().avx ? masm.vxorps(kFloatScratch, kFloatScratch) : masm.xorps(kFloatScratch, kFloatScratch);
}

// kScratch holds the end of the new object. It leaves zeros in kFloatScratch.
void claim(MacroAssembler& masm, const Label& slow) {
  offer_chance_to_deoptimize(masm, slow);
  masm.cmp(kScratch, tlab_end(masm));
  masm.ja(slow, MacroAssembler::T_NEAR);
  masm.mov(tlab_top(masm), kScratch);
  prefetch_beyond(masm, kScratch);
  clear_float_scratch(masm);
}

// By whole vectors, from kFloatScratch. A store of the wide register leaves its upper half clean, so no `vzeroupper` is
// owed.
void zero_at_least(MacroAssembler& masm, const RegExp& start, size_t bytes) {
  constexpr size_t kNarrow = 16;
  for (size_t done = 0; done < bytes;) {
    const bool is_wide = cpu_features().avx && bytes - done > kNarrow;
    const Xbyak::Address place = masm.ptr[start + done];
    const Xmm zeros = is_wide ? Xmm(Xbyak::Operand::YMM, kScratchXmm) : kFloatScratch;
    cpu_features().avx ? masm.vmovups(place, zeros) : masm.movups(place, zeros);
    done += zeros.getBit() / CHAR_BIT;
  }
}

// For an object of `size` that ends at kScratch.
void zero_unrolled(MacroAssembler& masm, const Reg64& start, size_t from, size_t size) {
  for (size_t line = kCacheLine; line < size; line += kCacheLine) prefetch_beyond(masm, kScratch - line);
  zero_at_least(masm, start + from, size - from);
}

// Zeroes the object from `start` to kScratch, but for its first word. Most are short, and take no loop, whose end would
// be hard to predict.
void zero_any_size(MacroAssembler& masm, const Reg64& start) {
  static_assert(kCacheLine <= Tlab::kOvershoot);
  Label& done = masm.new_label();
  const RegExp fields = start + Object::kHeaderSize;
  zero_at_least(masm, fields, kCacheLine);
  masm.lea(kScratch, masm.ptr[fields + kCacheLine]);
  masm.cmp(kScratch, tlab_top(masm));
  masm.jb(masm.slow_path([&masm, &done] {
    masm.call_to(Stub::ZeroToTop);
    masm.jmp(done, MacroAssembler::T_NEAR);
  }),
          MacroAssembler::T_NEAR);
  masm.L(done);
}

// The same. Of an array that will be filled at once, only the padding after its length and its elements.
void zero_array(MacroAssembler& masm, const Reg64& start, Elements elements) {
  if (elements == Elements::Zero) return zero_any_size(masm, start);
  masm.mov(masm.qword[start + Array::kLengthOffset], 0);
  masm.mov(masm.qword[kScratch - kObjectAlignment], 0);
}

// As `place_from` does. What it skips is zeroed, if the TLAB has room for that. Otherwise the claim will fail.
void align_elements(MacroAssembler& masm, const Reg64& start) {
  Label is_full;
  masm.cmp(start, tlab_end(masm));
  masm.jae(is_full, MacroAssembler::T_SHORT);
  clear_float_scratch(masm);
  zero_at_least(masm, start, kElementsAlignment);
  masm.L(is_full);
  masm.add(start, Array::kElementsOffset + kElementsAlignment - 1);
  masm.and_(start, -static_cast<int>(kElementsAlignment));
  masm.sub(start, Array::kElementsOffset);
}

// These two leave the object's address in `start`.
void claim_bytes(MacroAssembler& masm, const Reg64& start, size_t size, const Label& slow) {
  masm.mov(start, tlab_top(masm));
  if (size >= kLeastAlignedSize) align_elements(masm, start);
  masm.lea(kScratch, masm.ptr[start + size]);
  claim(masm, slow);
}

// The elements take kScratch times `scale` bytes. The length counts as unsigned, so a negative one needs gigabytes and
// fails the same comparison.
void claim_array(MacroAssembler& masm, const Reg64& start, int scale, const Reg32& length, Elements elements,
                 const Label& slow) {
  const int padding = static_cast<int>(kObjectAlignment) - scale;
  masm.mov(start, tlab_top(masm));
  Label& placed = masm.new_label();
  masm.cmp(kScratch, (kLeastAlignedSize - Array::kElementsOffset) / scale);
  masm.jae(masm.slow_path([&masm, start, &placed] {
    align_elements(masm, start);
    masm.jmp(placed, MacroAssembler::T_NEAR);
  }),
           MacroAssembler::T_NEAR);
  masm.L(placed);
  masm.lea(kScratch, masm.ptr[start + kScratch * scale + (Array::kElementsOffset + padding)]);
  if (padding != 0) masm.and_(kScratch, -static_cast<int>(kObjectAlignment));
  claim(masm, slow);
  zero_array(masm, start, elements);
  masm.mov(masm.dword[start + Array::kLengthOffset], length);
}

void finish_object(MacroAssembler& masm, const Reg64& result, const Class& klass) {
  masm.mov(masm.qword[result + Object::kClassOffset], low_address(&klass));
  masm.encode(result);
}

void finish_object(MacroAssembler& masm, const Reg64& result, const Reg64& klass) {
  masm.mov(masm.qword[result + Object::kClassOffset], klass);
  masm.encode(result);
}

}  // namespace

void allocate_instance(MacroAssembler& masm, const Reg64& result, const Class& klass, const Label& slow) {
  const size_t size = klass.instance_size;
  claim_bytes(masm, result, size, slow);
  size <= kLargestUnrolledSize ? zero_unrolled(masm, result, Object::kHeaderSize, size) : zero_any_size(masm, result);
  finish_object(masm, result, klass);
}

void allocate_instance(MacroAssembler& masm, const Reg64& result, const Reg64& klass, const Label& slow) {
  masm.mov(result, tlab_top(masm));
  masm.mov(kScratch.cvt32(), masm.dword[klass + offsetof(Class, instance_size)]);
  masm.add(kScratch, result);
  claim(masm, slow);
  zero_any_size(masm, result);
  finish_object(masm, result, klass);
}

void allocate_array(MacroAssembler& masm, const Reg64& result, const Class& array_class, int32_t length,
                    const Label& slow, Elements elements) {
  const size_t size = Array::size_for(static_cast<uint32_t>(length), array_class.element_shift);
  if (size > kLargestInlineSize) return masm.jmp(slow, MacroAssembler::T_NEAR);
  claim_bytes(masm, result, size, slow);
  size <= kLargestUnrolledSize ? zero_unrolled(masm, result, Array::kElementsOffset, size)
                               : zero_array(masm, result, elements);
  masm.mov(masm.qword[result + Array::kLengthOffset], length);
  finish_object(masm, result, array_class);
}

void allocate_array(MacroAssembler& masm, const Reg64& result, const Class& array_class, const Reg32& length,
                    const Label& slow, Elements elements) {
  masm.mov(kScratch.cvt32(), length);
  claim_array(masm, result, 1 << array_class.element_shift, length, elements, slow);
  finish_object(masm, result, array_class);
}

void allocate_array(MacroAssembler& masm, const Reg64& result, const Reg64& array_class, const Reg32& length,
                    const Label& slow, Elements elements) {
  // A shift would need its count in a fixed register.
  const Reg64& element_size = result;
  masm.movzx(kScratch.cvt32(), masm.byte[array_class + offsetof(Class, element_shift)]);
  masm.xor_(element_size.cvt32(), element_size.cvt32());
  masm.bts(element_size, kScratch);
  masm.mov(kScratch.cvt32(), length);
  masm.imul(kScratch, element_size);
  claim_array(masm, result, 1, length, elements, slow);
  finish_object(masm, result, array_class);
}

// It goes by whole cache lines, so it may overshoot too.
void generate_zeroing_stub() {
  using namespace Xbyak::util;
  constexpr int kLeastStringBytes = 2 * kKiB;
  MacroAssembler masm;
  Label next_line, is_long;
  masm.and_(kScratch, -static_cast<int>(kCacheLine));
  masm.add(kScratch, kLeastStringBytes);
  masm.cmp(kScratch, tlab_top(masm));
  masm.lea(kScratch, masm.ptr[kScratch - kLeastStringBytes]);
  masm.jb(is_long);
  masm.L(next_line);
  prefetch_beyond(masm, kScratch);
  zero_at_least(masm, kScratch, kCacheLine);
  masm.add(kScratch, kCacheLine);
  masm.cmp(kScratch, tlab_top(masm));
  masm.jb(next_line);
  masm.ret();

  masm.L(is_long);
  for (const Reg64& saved : {rax, rcx, rdi}) masm.push(saved);
  masm.mov(rdi, kScratch);
  masm.mov(rcx, tlab_top(masm));
  masm.sub(rcx, rdi);
  masm.xor_(eax, eax);
  masm.rep();
  masm.stosb();
  for (const Reg64& saved : {rdi, rcx, rax}) masm.pop(saved);
  masm.ret();
  address_of(Stub::ZeroToTop) = masm.install("zeroing");
}

Ref entries::new_instance(JavaThread& thread, Class& klass) { return encode(minispot::new_instance(thread, &klass)); }

Ref entries::new_array(JavaThread& thread, Class& array_class, int32_t length) {
  return encode(minispot::new_array(thread, &array_class, length));
}

}  // namespace minispot
