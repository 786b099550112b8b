// The hash is a polynomial in the key, over GF(2^128) modulo x^128 + x^7 + x^2 + x + 1. Several blocks are multiplied
// by the key's powers and added, and only their sum is reduced.
#include "x64/kernels/ghash_kernel.h"

#include <immintrin.h>

#include <algorithm>
#include <array>

#include "x64/kernels/bytes.h"

namespace minispot::kernels {
namespace {

// The highest bit is the coefficient of x^0. So a shift to the right multiplies by x.
using Element = __uint128_t;
using BlockBytes = std::array<uint8_t, sizeof(Element)>;
constexpr int kHalfBits = 64;
constexpr size_t kMostBlocksInSum = 16;

class SumOfProducts {
 public:
  [[gnu::target("pclmul")]] void add(__m128i a, __m128i b) {
    constexpr int kLowByLow = 0x00, kHighByLow = 0x01, kLowByHigh = 0x10, kHighByHigh = 0x11;
    low_ ^= _mm_clmulepi64_si128(a, b, kLowByLow);
    middle_ ^= _mm_clmulepi64_si128(a, b, kHighByLow) ^ _mm_clmulepi64_si128(a, b, kLowByHigh);
    high_ ^= _mm_clmulepi64_si128(a, b, kHighByHigh);
  }

  Element reduced() const {
    Element low = std::bit_cast<Element>(low_) ^ std::bit_cast<Element>(middle_) << kHalfBits;
    Element high = std::bit_cast<Element>(high_) ^ std::bit_cast<Element>(middle_) >> kHalfBits;
    // A product of reflected numbers lies one bit too low.
    high = high << 1 | low >> 127;
    low <<= 1;
    // What the shifts below push out has to be reduced as well.
    low ^= low << 127 ^ low << 126 ^ low << 121;
    return high ^ low ^ low >> 1 ^ low >> 2 ^ low >> 7;
  }

 private:
  __m128i low_{};
  __m128i middle_{};
  __m128i high_{};
};

__m128i as_vector(Element element) { return std::bit_cast<__m128i>(element); }

// `powers` end with the key itself, and are as many as the blocks.
[[gnu::target("pclmul,ssse3")]] Element add_blocks(Element hash, const BlockBytes* blocks,
                                                   std::span<const Element> powers) {
  const __m128i reversal = _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  SumOfProducts sum;
  // The first comes last, since only it waits for the hash.
  for (size_t i = 1; i < powers.size(); i++)
    sum.add(_mm_shuffle_epi8(load_vector(blocks + i), reversal), as_vector(powers[i]));
  sum.add(_mm_shuffle_epi8(load_vector(blocks), reversal) ^ as_vector(hash), as_vector(powers[0]));
  return sum.reduced();
}

Element add_all(Element hash, std::span<const BlockBytes> rest, Element key) {
  constexpr BlockBytes kZero{};
  std::array<Element, kMostBlocksInSum> powers;
  powers.back() = key;
  // Each power costs as much as a block by itself.
  const size_t most = std::clamp<size_t>(rest.size() / 4, 1, kMostBlocksInSum);
  for (size_t i = kMostBlocksInSum - 1; i > kMostBlocksInSum - most; i--)
    powers[i - 1] = add_blocks(powers[i], &kZero, {&key, 1});
  while (!rest.empty()) {
    const size_t count = std::min(rest.size(), most);
    hash = add_blocks(hash, rest.data(), std::span(powers).last(count));
    rest = rest.subspan(count);
  }
  return hash;
}

Element element_in(const Array* halves) {
  return Element{halves->data<uint64_t>()[0]} << kHalfBits | halves->data<uint64_t>()[1];
}

}  // namespace

KernelResult ghash_blocks(const Array* bytes, int32_t start, int32_t count, Array* state, const Array* key) {
  constexpr int32_t kBlockSize = sizeof(BlockBytes);
  if (count < 0 || count > INT32_MAX / kBlockSize || length_of(state) < 2 || length_of(key) < 2) return kDeclined;
  if (!is_in_range(start, count * kBlockSize, length_of(bytes))) return kDeclined;
  Element hash = element_in(state);
  const auto add = [key](Element sum, std::span<const BlockBytes> blocks) {
    return add_all(sum, blocks, element_in(key));
  };
  const std::span blocks(reinterpret_cast<const BlockBytes*>(bytes->data<uint8_t>() + start), count);
  if (add_in_strips(hash, blocks, add) == kInterrupted) return kInterrupted;
  state->data<uint64_t>()[0] = static_cast<uint64_t>(hash >> kHalfBits);
  state->data<uint64_t>()[1] = static_cast<uint64_t>(hash);
  return 0;
}

}  // namespace minispot::kernels
