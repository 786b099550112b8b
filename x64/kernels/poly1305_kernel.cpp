// Each block, with a bit set above it, is added to the sum, which is then multiplied by the key modulo 2^130 - 5. No
// step takes a time that depends on the data.
#include "x64/kernels/poly1305_kernel.h"

#include <immintrin.h>

#include "x64/kernels/bytes.h"

namespace minispot::kernels {
namespace {

using Wide = __uint128_t;
constexpr int kLimbs = 5;
constexpr int kLimbBits = 26;
constexpr int kWordBits = 64;
constexpr int32_t kMessageBlockSize = sizeof(Wide);

// A number that is not much over 2^130.
struct Residue {
  Wide low;
  uint64_t high;
};

// The library's limbs are never negative, and may be a few bits too long.
Residue residue_in(const Array* array) {
  const uint64_t* limbs = array->data<uint64_t>();
  const Wide lower = limbs[0] + (Wide{limbs[1]} << kLimbBits) + (Wide{limbs[2]} << 2 * kLimbBits);
  const Wide upper = (lower >> kWordBits) + (Wide{limbs[3]} << (3 * kLimbBits - kWordBits)) +
                     (Wide{limbs[4]} << (4 * kLimbBits - kWordBits));
  return {upper << kWordBits | static_cast<uint64_t>(lower), static_cast<uint64_t>(upper >> kWordBits)};
}

void store_limbs(Residue number, Array* array) {
  uint64_t* limbs = array->data<uint64_t>();
  for (int i = 0; i < kLimbs - 1; i++) limbs[i] = static_cast<uint64_t>(number.low >> i * kLimbBits) % (1 << kLimbBits);
  limbs[kLimbs - 1] = static_cast<uint64_t>(number.low >> 4 * kLimbBits) | number.high << (128 - 4 * kLimbBits);
}

// The key is "clamped": its words are under 2^60, so no sum overflows, and the upper one is a multiple of 4, so that
// 2^128 times it is 5/4 of it.
Residue absorb(Residue sum, const uint8_t* block, const uint8_t* end, Wide key) {
  const auto key0 = static_cast<uint64_t>(key);
  const auto key1 = static_cast<uint64_t>(key >> kWordBits);
  const uint64_t wrapped_key1 = key1 + key1 / 4;
  auto word0 = static_cast<unsigned long long>(sum.low);
  auto word1 = static_cast<unsigned long long>(sum.low >> kWordBits);
  unsigned long long word2 = sum.high;
  const auto add = [&](uint64_t addend0, uint64_t addend1, uint64_t addend2) {
    _addcarry_u64(_addcarry_u64(_addcarry_u64(0, word0, addend0, &word0), word1, addend1, &word1), word2, addend2,
                  &word2);
  };
  for (; block != end; block += kMessageBlockSize) {
    add(load_word(block), load_word(block + sizeof(uint64_t)), 1);
    const Wide lower = Wide{word0} * key0 + Wide{word1} * wrapped_key1;
    const Wide upper = Wide{word0} * key1 + Wide{word1} * key0 + word2 * wrapped_key1 + (lower >> kWordBits);
    const uint64_t top = word2 * key0 + static_cast<uint64_t>(upper >> kWordBits);
    word0 = static_cast<uint64_t>(lower);
    word1 = static_cast<uint64_t>(upper);
    word2 = top % 4;
    add(top / 4 * 5, 0, 0);
  }
  return {Wide{word1} << kWordBits | word0, word2};
}

}  // namespace

KernelResult poly1305_blocks(Object* /*mac*/, const Array* bytes, int32_t start, int32_t count, Array* sum,
                             const Array* key) {
  if (!is_in_range(start, count, length_of(bytes)) || length_of(sum) != kLimbs || length_of(key) != kLimbs)
    return kDeclined;
  const uint8_t* blocks = bytes->data<uint8_t>() + start;
  Residue number = residue_in(sum);
  const auto run = [&](int64_t at, int64_t end) {
    number = absorb(number, blocks + at * kMessageBlockSize, blocks + end * kMessageBlockSize, residue_in(key).low);
    return end;
  };
  if (run_in_strips(count / kMessageBlockSize, run, std::as_writable_bytes(std::span(&number, 1)), kMessageBlockSize) ==
      kInterrupted)
    return kInterrupted;
  store_limbs(number, sum);
  return 0;
}

}  // namespace minispot::kernels
