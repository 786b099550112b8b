#include "x64/kernels/big_integer_kernels.h"

#include <memory>

#include "runtime/classes/loading.h"
#include "runtime/threads/allocation.h"
#include "runtime/threads/java_thread.h"
#include "x64/kernels/bytes.h"
#include "x64/kernels/limbs.h"

namespace minispot::kernels {
namespace {

constexpr int kIntBits = 32;

// Room for a number, on the stack unless it is larger than those that BigInteger multiplies by the schoolbook.
class Number {
 public:
  explicit Number(size_t limb_count) : count_(limb_count) {
    if (count_ > std::size(inline_)) large_ = std::make_unique_for_overwrite<Limb[]>(count_);
  }

  Number(const Array* magnitude, int32_t length) : Number((static_cast<size_t>(length) + 1) / 2) {
    const uint32_t* ints = magnitude->data<uint32_t>();
    Limb* limb = limbs().data();
    for (; length >= 2; length -= 2) *limb++ = std::rotl(load_word(ints + length - 2), kIntBits);
    if (length == 1) *limb = ints[0];
  }

  Limbs limbs() { return {large_ != nullptr ? large_.get() : inline_, count_}; }
  size_t size() const { return count_; }

 private:
  Limb inline_[256];
  std::unique_ptr<Limb[]> large_;
  size_t count_;
};

// Writes the number's lowest `length` ints.
KernelResult store(ConstLimbs number, Array* magnitude, int32_t length) {
  uint32_t* ints = magnitude->data<uint32_t>();
  const Limb* limb = number.data();
  for (; length >= 2; length -= 2) {
    const Limb swapped = std::rotl(*limb++, kIntBits);
    std::memcpy(ints + length - 2, &swapped, sizeof(swapped));
  }
  if (length == 1) ints[0] = static_cast<uint32_t>(*limb);
  return encode(magnitude);
}

KernelResult reduce_into(Number& wide, const Array* modulus, int32_t length, int64_t inverse, Array* result) {
  return store(montgomery_reduce(wide.limbs(), Number(modulus, length).limbs(), inverse), result, length);
}

}  // namespace

Ref multiply(JavaThread& thread, Ref x, int32_t x_length, Ref y, int32_t y_length, Ref product) {
  Number left(decode<Array>(x), x_length);
  Number right(decode<Array>(y), y_length);
  Number result(left.size() + right.size());
  multiply_limbs(left.limbs(), right.limbs(), result.limbs());
  const int32_t length = x_length + y_length;
  auto* target = decode<Array>(product);
  if (target == nullptr || target->length() < length) {
    target = new_array(thread, primitive_array_class(BasicType::Int), length);
  }
  return store(result.limbs(), target, length);
}

KernelResult square(const Array* x, int32_t length, Array* product, int32_t product_length) {
  if (product_length != 2 * length) return kDeclined;
  Number factor(x, length);
  Number result(2 * factor.size());
  square_limbs(factor.limbs(), result.limbs());
  return store(result.limbs(), product, product_length);
}

KernelResult montgomery_multiply(const Array* a, const Array* b, const Array* modulus, int32_t length, int64_t inverse,
                                 Array* product) {
  Number wide(length);
  multiply_limbs(Number(a, length).limbs(), Number(b, length).limbs(), wide.limbs());
  return reduce_into(wide, modulus, length, inverse, product);
}

KernelResult montgomery_square(const Array* a, const Array* modulus, int32_t length, int64_t inverse, Array* product) {
  Number wide(length);
  square_limbs(Number(a, length).limbs(), wide.limbs());
  return reduce_into(wide, modulus, length, inverse, product);
}

KernelResult multiply_add(Array* sum, const Array* source, int32_t offset, int32_t length, int32_t factor) {
  if (!is_in_range(offset, length, sum->length()) || length > source->length()) return kDeclined;
  uint32_t* digits = sum->data<uint32_t>() + sum->length() - offset - length;
  uint64_t carry = 0;
  for (int32_t i = length - 1; i >= 0; i--) {
    carry += uint64_t{source->data<uint32_t>()[i]} * static_cast<uint32_t>(factor) + digits[i];
    digits[i] = static_cast<uint32_t>(carry);
    carry >>= kIntBits;
  }
  return static_cast<KernelResult>(carry);
}

}  // namespace minispot::kernels
