#include "x64/allocation.h"

#include "runtime/classes/class.h"
#include "runtime/memory/allocation.h"
#include "runtime/threads/java_thread.h"
#include "x64/stress.h"

namespace minispot {
namespace {

// No TLAB has room for more, and it keeps sizes within a displacement.
constexpr size_t kLargestInlineSize = 1 * kMiB;
// Beyond the next zeroing, which then finds its memory in the cache: the misses overlap with the program's own work.
constexpr size_t kPrefetchDistance = Tlab::kZeroingStep + 4 * kKiB;

Xbyak::Address tlab_top(MacroAssembler& masm) { return masm.qword[kThread + offsetof(JavaThread, tlab.top)]; }
Xbyak::Address tlab_end(MacroAssembler& masm) { return masm.qword[kThread + offsetof(JavaThread, tlab.end)]; }

// kScratch holds the end of the new object.
void claim(MacroAssembler& masm, const Label& slow) {
  offer_chance_to_deoptimize(masm, slow);
  masm.cmp(kScratch, tlab_end(masm));
  masm.ja(slow, MacroAssembler::T_NEAR);
  masm.mov(tlab_top(masm), kScratch);
  masm.prefetchw(masm.ptr[kScratch + kPrefetchDistance]);
}

// As `place_from` does.
void align_elements(MacroAssembler& masm, const Reg64& start) {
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
void claim_array(MacroAssembler& masm, const Reg64& start, int scale, const Reg32& length, const Label& slow) {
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
  masm.mov(masm.dword[start + Array::kLengthOffset], length);
}

void finish_object(MacroAssembler& masm, const Reg64& result, const Class& klass) {
  masm.mov(masm.dword[result + Object::kClassOffset], low_address(&klass));
  masm.encode(result);
}

void finish_object(MacroAssembler& masm, const Reg64& result, const Reg64& klass) {
  masm.mov(masm.dword[result + Object::kClassOffset], klass.cvt32());
  masm.encode(result);
}

}  // namespace

void allocate_instance(MacroAssembler& masm, const Reg64& result, const Class& klass, const Label& slow) {
  claim_bytes(masm, result, klass.instance_size, slow);
  finish_object(masm, result, klass);
}

void allocate_instance(MacroAssembler& masm, const Reg64& result, const Reg64& klass, const Label& slow) {
  masm.mov(result, tlab_top(masm));
  masm.mov(kScratch.cvt32(), masm.dword[klass + offsetof(Class, instance_size)]);
  masm.add(kScratch, result);
  claim(masm, slow);
  finish_object(masm, result, klass);
}

void allocate_array(MacroAssembler& masm, const Reg64& result, const Class& array_class, int32_t length,
                    const Label& slow) {
  const size_t size = Array::size_for(static_cast<uint32_t>(length), array_class.element_shift);
  if (size > kLargestInlineSize) return masm.jmp(slow, MacroAssembler::T_NEAR);
  claim_bytes(masm, result, size, slow);
  masm.mov(masm.dword[result + Array::kLengthOffset], length);
  finish_object(masm, result, array_class);
}

void allocate_array(MacroAssembler& masm, const Reg64& result, const Class& array_class, const Reg32& length,
                    const Label& slow) {
  masm.mov(kScratch.cvt32(), length);
  claim_array(masm, result, 1 << array_class.element_shift, length, slow);
  finish_object(masm, result, array_class);
}

void allocate_array(MacroAssembler& masm, const Reg64& result, const Reg64& array_class, const Reg32& length,
                    const Label& slow) {
  // A shift would need its count in a fixed register.
  const Reg64& element_size = result;
  masm.movzx(kScratch.cvt32(), masm.byte[array_class + offsetof(Class, element_shift)]);
  masm.xor_(element_size.cvt32(), element_size.cvt32());
  masm.bts(element_size, kScratch);
  masm.mov(kScratch.cvt32(), length);
  masm.imul(kScratch, element_size);
  claim_array(masm, result, 1, length, slow);
  finish_object(masm, result, array_class);
}

Ref entries::new_instance(JavaThread& thread, Class& klass) { return encode(minispot::new_instance(thread, &klass)); }

Ref entries::new_array(JavaThread& thread, Class& array_class, int32_t length) {
  return encode(minispot::new_array(thread, &array_class, length));
}

}  // namespace minispot
