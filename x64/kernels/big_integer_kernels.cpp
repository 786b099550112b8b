#include "x64/kernels/big_integer_kernels.h"

#include <array>
#include <memory>

#include "runtime/classes/known_fields.h"
#include "runtime/classes/loading.h"
#include "runtime/memory/allocation.h"
#include "runtime/threads/java_thread.h"
#include "x64/cpu_features.h"
#include "x64/kernels/bytes.h"
#include "x64/kernels/limbs.h"
#include "x64/kernels/wide_vectors.h"

namespace minispot::kernels {
namespace {

constexpr int kIntBits = 32;

// Two adjacent ints of a magnitude.
Limb load_pair(const uint32_t* ints) { return std::rotl(load_word(ints), kIntBits); }
void store_pair(uint32_t* ints, Limb limb) {
  limb = std::rotl(limb, kIntBits);
  std::memcpy(ints, &limb, sizeof(limb));
}

// Room for a number, on the stack unless it is larger than those that BigInteger multiplies by the schoolbook.
class Number {
 public:
  explicit Number(size_t limb_count) : count_(limb_count) {
    if (count_ > std::size(inline_)) large_ = std::make_unique_for_overwrite<Limb[]>(count_);
  }

  Number(const Array* magnitude, int32_t length) : Number((static_cast<size_t>(length) + 1) / 2) {
    const uint32_t* ints = magnitude->data<uint32_t>();
    Limb* limb = limbs().data();
    for (; length >= 2; length -= 2) *limb++ = load_pair(ints + length - 2);
    if (length == 1) *limb = ints[0];
  }

  Limbs limbs() { return {large_ != nullptr ? large_.get() : inline_, count_}; }
  size_t size() const { return count_; }

 private:
  static constexpr size_t kInlineLimbs = 256;

  Limb inline_[kInlineLimbs];
  std::unique_ptr<Limb[]> large_;
  size_t count_;
};

// Writes the number's lowest `length` ints.
KernelResult store(ConstLimbs number, Array* magnitude, int32_t length) {
  uint32_t* ints = magnitude->data<uint32_t>();
  const Limb* limb = number.data();
  for (; length >= 2; length -= 2) store_pair(ints + length - 2, *limb++);
  if (length == 1) ints[0] = static_cast<uint32_t>(*limb);
  return encode(magnitude);
}

KernelResult reduce_into(Number& wide, const Array* modulus, int32_t length, int64_t inverse, Array* result) {
  return store(montgomery_reduce(wide.limbs(), Number(modulus, length).limbs(), inverse), result, length);
}

Array* new_ints(JavaThread& thread, int32_t length) {
  return new_array(thread, primitive_array_class(BasicType::Int), length);
}

// Does the last ints of `combine`, a vector at a time, as long as none passes a carry on, which is rare. The three
// pointers are to the ends. Returns how many ints it has done.
template <bool kSubtracts>
[[gnu::target("avx2")]] size_t combine_vectors(const uint32_t* x, const uint32_t* y, uint32_t* result, size_t count,
                                               bool& carry) {
  constexpr size_t kLanes = kWideBytes / sizeof(uint32_t);
  constexpr int kLastLane = 1 << (kLanes - 1);
  __m256i earlier = _mm256_setzero_si256();
  size_t done = 0;
  for (; count - done >= kLanes; done += kLanes) {
    const __m256i a = load_wide(x - done - kLanes);
    const __m256i b = load_wide(y - done - kLanes);
    const __m256i plain = kSubtracts ? _mm256_sub_epi32(a, b) : _mm256_add_epi32(a, b);
    if (!is_zero(_mm256_cmpeq_epi32(plain, _mm256_set1_epi32(kSubtracts ? 0 : -1)))) break;
    const __m256i fits = _mm256_cmpeq_epi32(_mm256_max_epu32(a, plain), kSubtracts ? a : plain);
    const __m256i carries = _mm256_permutevar8x32_epi32(_mm256_add_epi32(fits, _mm256_set1_epi32(1)),
                                                        _mm256_setr_epi32(1, 2, 3, 4, 5, 6, 7, 0));
    const __m256i incoming = _mm256_blend_epi32(carries, earlier, kLastLane);
    earlier = carries;
    store_wide(result - done - kLanes,
               kSubtracts ? _mm256_sub_epi32(plain, incoming) : _mm256_add_epi32(plain, incoming));
  }
  carry = std::bit_cast<std::array<uint32_t, kLanes>>(earlier).back() != 0;
  return done;
}

// result = x + y, or x - y, where `y` is not longer than `x`, and `result` is as long. Gives the carry.
// A pair overflows, or passes the carry on, whatever came before; so only two quick operations wait for the carry.
template <bool kSubtracts>
bool combine(std::span<const uint32_t> x, std::span<const uint32_t> y, uint32_t* result) {
  bool carry = false;
  size_t left = y.size();
  if (cpu_features().avx2)
    left -= combine_vectors<kSubtracts>(x.data() + x.size(), y.data() + left, result + x.size(), left, carry);
  size_t at = x.size() - y.size() + left;
  for (; left >= 2; at -= 2, left -= 2) {
    const Limb a = load_pair(&x[at - 2]);
    const Limb b = load_pair(&y[left - 2]);
    const Limb plain = kSubtracts ? a - b : a + b;
    store_pair(&result[at - 2], kSubtracts ? plain - carry : plain + carry);
    const bool overflows = kSubtracts ? a < b : plain < a;
    const bool passes_carry_on = plain == (kSubtracts ? 0 : UINT64_MAX);
    carry = overflows | (carry & passes_carry_on);
  }
  // The odd int of `y`, if it has one, and the rest of `x`.
  for (uint64_t rest = carry + uint64_t{left != 0 ? y[0] : 0}; at > 0 && rest != 0; rest = carry) {
    at--;
    const uint64_t total = kSubtracts ? x[at] - rest : x[at] + rest;
    result[at] = static_cast<uint32_t>(total);
    carry = total > UINT32_MAX;
  }
  std::copy_n(x.data(), at, result);
  return carry;
}

// (remainder * 2^64 + low) / divisor, where `remainder` is below the divisor. C++ would call a library for it.
Limb divide_step(Limb& remainder, Limb low, Limb divisor) {
  asm("div %[divisor]" : "+a"(low), "+d"(remainder) : [divisor] "r"(divisor) : "cc");
  return low;
}

// Gives the remainder.
uint32_t divide(std::span<const uint32_t> dividend, uint32_t divisor, uint32_t* quotient) {
  Limb remainder = 0;
  size_t at = dividend.size() % 2;
  if (at != 0) quotient[0] = static_cast<uint32_t>(divide_step(remainder, dividend[0], divisor));
  for (; at < dividend.size(); at += 2) {
    store_pair(&quotient[at], divide_step(remainder, load_pair(&dividend[at]), divisor));
  }
  return static_cast<uint32_t>(remainder);
}

// A MutableBigInteger's magnitude is `length` ints of `value`, from `start`.
struct MutableFields {
  explicit MutableFields(Class& klass)
      : value(find_field_offset(klass, "value")),
        start(find_field_offset(klass, "offset")),
        length(find_field_offset(klass, "intLen")) {}

  int32_t value;
  int32_t start;
  int32_t length;
};

}  // namespace

Ref multiply(JavaThread& thread, Ref x, int32_t x_length, Ref y, int32_t y_length, Ref product) {
  Number left(decode<Array>(x), x_length);
  Number right(decode<Array>(y), y_length);
  Number result(left.size() + right.size());
  auto* target = decode<Array>(product);
  if (left.size() * right.size() <= kMostUnstoppableSteps / 4) {
    multiply_limbs(left.limbs(), right.limbs(), result.limbs());
  } else {
    const Handle<Array> kept(thread.handles.push(target));
    {
      const SafeScope safe(thread);
      multiply_limbs(left.limbs(), right.limbs(), result.limbs());
    }
    target = kept.get();
  }
  const int32_t length = x_length + y_length;
  if (target == nullptr || target->length() < length) target = new_ints(thread, length);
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

KernelResult multiply_subtract(Object* /*receiver*/, Array* difference, const Array* source, int32_t factor,
                               int32_t length, int32_t offset) {
  if (offset == INT32_MAX || !is_in_range(offset + 1, length, length_of(difference))) return kDeclined;
  if (length > length_of(source)) return kDeclined;
  uint32_t* digits = difference->data<uint32_t>() + offset + 1;
  const uint32_t* ints = source->data<uint32_t>();
  const Limb multiplier = static_cast<uint32_t>(factor);
  Limb borrow = 0;
  for (; length >= 2; length -= 2) {
    const Wide product = Wide{load_pair(ints + length - 2)} * multiplier + borrow;
    const Limb old = load_pair(digits + length - 2);
    store_pair(digits + length - 2, old - static_cast<Limb>(product));
    borrow = static_cast<Limb>(product >> kLimbBits) + (old < static_cast<Limb>(product));
  }
  if (length == 0) return static_cast<uint32_t>(borrow);
  const Limb product = ints[0] * multiplier + borrow;
  const uint32_t old = std::exchange(digits[0], digits[0] - static_cast<uint32_t>(product));
  return static_cast<uint32_t>((product >> kIntBits) + (old < static_cast<uint32_t>(product)));
}

Ref add_magnitudes(JavaThread& thread, Ref x, Ref y) {
  if (decode<Array>(x)->length() < decode<Array>(y)->length()) std::swap(x, y);
  HandleScope scope(thread);
  const Handle<Array> longer = scope.keep(decode<Array>(x));
  const Handle<Array> shorter = scope.keep(decode<Array>(y));
  const Handle<Array> sum = scope.keep(new_ints(thread, longer->length()));
  if (!combine<false>(longer->elements<uint32_t>(), shorter->elements<uint32_t>(), sum->data<uint32_t>())) {
    return encode(sum.get());
  }
  Array* with_carry = new_ints(thread, sum->length() + 1);
  with_carry->data<uint32_t>()[0] = 1;
  std::ranges::copy(sum->elements<uint32_t>(), with_carry->data<uint32_t>() + 1);
  return encode(with_carry);
}

Ref subtract_magnitudes(JavaThread& thread, Ref x, Ref y) {
  HandleScope scope(thread);
  const Handle<Array> larger = scope.keep(decode<Array>(x));
  const Handle<Array> smaller = scope.keep(decode<Array>(y));
  GUARANTEE(smaller->length() <= larger->length());
  Array* difference = new_ints(thread, larger->length());
  combine<true>(larger->elements<uint32_t>(), smaller->elements<uint32_t>(), difference->data<uint32_t>());
  return encode(difference);
}

int32_t divide_by_int(JavaThread& thread, Ref dividend, int32_t divisor, Ref quotient) {
  static const MutableFields fields(*decode(dividend)->klass());
  HandleScope scope(thread);
  const Handle<Object> number = scope.keep(decode(dividend));
  const Handle<Object> result = scope.keep(decode(quotient));
  const int32_t length = number->get<int32_t>(fields.length);
  if (result->get_ref<Array>(fields.value)->length() < length) {
    const Array* room = new_ints(thread, length);
    result->put_ref(fields.value, room);
  }
  const Array* source = number->get_ref<Array>(fields.value);
  const int32_t start = number->get<int32_t>(fields.start);
  GUARANTEE(divisor != 0 && is_in_range(start, length, source->length()));
  uint32_t* digits = result->get_ref<Array>(fields.value)->data<uint32_t>();
  const uint32_t remainder = divide(source->elements<uint32_t>().subspan(start, length), divisor, digits);

  const auto zeros = static_cast<int32_t>(std::find_if(digits, digits + length, std::identity()) - digits);
  result->put<int32_t>(fields.start, zeros < length ? zeros : 0);
  result->put<int32_t>(fields.length, length - zeros);
  return static_cast<int32_t>(remainder);
}

}  // namespace minispot::kernels
