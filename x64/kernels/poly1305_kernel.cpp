// Each block, with a bit set above it, is added to the sum, which is then multiplied by the key modulo 2^130 - 5. No
// step takes a time that depends on the data.
#include "x64/kernels/poly1305_kernel.h"

#include <immintrin.h>

#include <array>

#include "x64/kernels/bytes.h"

namespace minispot::kernels {
namespace {

using Wide = __uint128_t;
constexpr int kLimbs = 5;
constexpr int kLimbBits = 26;
constexpr int kWordBits = 64;
using Block = std::array<uint8_t, sizeof(Wide)>;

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
Residue absorb_singly(Residue sum, std::span<const Block> blocks, Wide key) {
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
  for (const Block& block : blocks) {
    add(load_word(&block), load_word(&block[sizeof(uint64_t)]), 1);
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

// Eight numbers, each of three digits that are not much over 44 bits, modulo 2^132 - 20. That is four times the prime.
using Digit = __v8du;
using Numbers = std::array<Digit, 3>;
constexpr size_t kNumbers = 8;
constexpr int kDigitBits = 44;
constexpr uint64_t kDigitMask = (uint64_t{1} << kDigitBits) - 1;
constexpr uint64_t kWrapFactor = 20;

[[FOR_AVX512]] Numbers numbers_of(const Digit& low, const Digit& high, const Digit& top) {
  return {low & kDigitMask, (low >> kDigitBits | high << (kWordBits - kDigitBits)) & kDigitMask,
          high >> (2 * kDigitBits - kWordBits) | top << (2 * kWordBits - 2 * kDigitBits)};
}

// The processor gives a product as two halves of 52 bits.
[[FOR_AVX512, gnu::always_inline]] inline Numbers product_of(const Numbers& a, const Numbers& b) {
  Numbers sums = {}, carries = {};
#pragma GCC unroll 9
  for (int pair = 0; pair < 9; pair++) {
    const int i = pair / 3, j = pair % 3, place = (i + j) % 3;
    const auto x = __m512i(a[i]), y = __m512i(i + j < 3 ? b[j] : b[j] * kWrapFactor);
    sums[place] = Digit(_mm512_madd52lo_epu64(__m512i(sums[place]), x, y));
    carries[place] = Digit(_mm512_madd52hi_epu64(__m512i(carries[place]), x, y));
  }
  constexpr int kShift = 52 - kDigitBits;
  sums = {sums[0] + (carries[2] << kShift) * kWrapFactor, sums[1] + (carries[0] << kShift),
          sums[2] + (carries[1] << kShift)};
  return {(sums[0] & kDigitMask) + (sums[2] >> kDigitBits) * kWrapFactor,
          (sums[1] & kDigitMask) + (sums[0] >> kDigitBits), (sums[2] & kDigitMask) + (sums[1] >> kDigitBits)};
}

[[FOR_AVX512]] Residue total_of(const Numbers& numbers) {
  uint64_t digits[3] = {};
  for (size_t i = 0; i < 3 * kNumbers; i++) digits[i / kNumbers] += numbers[i / kNumbers][i % kNumbers];
  constexpr int kBitsOfLast = 130 - 2 * kDigitBits;
  const Wide lower = digits[0] + (digits[2] >> kBitsOfLast) * 5 + (Wide{digits[1]} << kDigitBits);
  const Wide upper =
      (lower >> kWordBits) + (Wide{digits[2] % (uint64_t{1} << kBitsOfLast)} << (2 * kDigitBits - kWordBits));
  return {upper << kWordBits | static_cast<uint64_t>(lower), static_cast<uint64_t>(upper >> kWordBits)};
}

// Each lane sums every eighth block, by the key's eighth power. Its last product is by the power that its place needs.
[[FOR_AVX512]] Residue absorb_by_eights(Residue sum, std::span<const Block> blocks, Wide key) {
  const Digit none = {};
  Numbers eighth_power =
      numbers_of(none + static_cast<uint64_t>(key), none + static_cast<uint64_t>(key >> kWordBits), none);
  Numbers last_powers = eighth_power;
  for (const uint64_t bit : {1, 2, 4}) {
    const Numbers raised = product_of(last_powers, eighth_power);
    for (int i = 0; i < 3; i++)
      last_powers[i] = (Digit{7, 6, 5, 4, 3, 2, 1, 0} & bit) != 0 ? raised[i] : last_powers[i];
    eighth_power = product_of(eighth_power, eighth_power);
  }
  Numbers sums = numbers_of(Digit{static_cast<uint64_t>(sum.low)}, Digit{static_cast<uint64_t>(sum.low >> kWordBits)},
                            Digit{sum.high});
  for (;; blocks = blocks.subspan(kNumbers)) {
    const __m512i first = _mm512_loadu_si512(&blocks[0]), second = _mm512_loadu_si512(&blocks[kNumbers / 2]);
    const Digit evens = {0, 2, 4, 6, 8, 10, 12, 14};
    const Numbers terms = numbers_of(Digit(_mm512_permutex2var_epi64(first, __m512i(evens), second)),
                                     Digit(_mm512_permutex2var_epi64(first, __m512i(evens + 1), second)), none + 1);
    sums = {sums[0] + terms[0], sums[1] + terms[1], sums[2] + terms[2]};
    if (blocks.size() == kNumbers) return total_of(product_of(sums, last_powers));
    sums = product_of(sums, eighth_power);
  }
}

Residue absorb(Residue sum, std::span<const Block> blocks, Wide key) {
  constexpr size_t kWorthThePowers = 3 * kNumbers;
  const size_t by_eights =
      cpu_features().avx512 && blocks.size() >= kWorthThePowers ? align_down(blocks.size(), kNumbers) : 0;
  if (by_eights != 0) sum = absorb_by_eights(sum, blocks.first(by_eights), key);
  return absorb_singly(sum, blocks.subspan(by_eights), key);
}

}  // namespace

KernelResult poly1305_blocks(Object* /*mac*/, const Array* bytes, int32_t start, int32_t count, Array* sum,
                             const Array* key) {
  if (!is_in_range(start, count, length_of(bytes)) || length_of(sum) != kLimbs || length_of(key) != kLimbs)
    return kDeclined;
  const std::span blocks(reinterpret_cast<const Block*>(bytes->data<uint8_t>() + start), count / sizeof(Block));
  Residue number = residue_in(sum);
  const auto add = [=](Residue before, std::span<const Block> part) {
    return absorb(before, part, residue_in(key).low);
  };
  if (add_in_strips(number, blocks, add) == kInterrupted) return kInterrupted;
  store_limbs(number, sum);
  return 0;
}

}  // namespace minispot::kernels
