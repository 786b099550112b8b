// The hash is a polynomial in the key, over GF(2^128) modulo x^128 + x^7 + x^2 + x + 1. Several blocks are multiplied
// by the key's powers and added, and only their sum is reduced.
#include "x64/kernels/ghash_kernel.h"

#include <algorithm>
#include <array>

#include "x64/kernels/bytes.h"
#include "x64/kernels/lanes.h"

namespace minispot::kernels {
namespace {

// The highest bit is the coefficient of x^0. So a shift to the right multiplies by x.
using Element = __uint128_t;
using BlockBytes = std::array<uint8_t, sizeof(Element)>;
constexpr int kHalfBits = 64;
constexpr size_t kMostBlocksInSum = 32;

// Of the three parts of a product, which lie 64 bits apart.
Element reduced(__m128i low_part, __m128i middle_part, __m128i high_part) {
  Element low = std::bit_cast<Element>(low_part) ^ std::bit_cast<Element>(middle_part) << kHalfBits;
  Element high = std::bit_cast<Element>(high_part) ^ std::bit_cast<Element>(middle_part) >> kHalfBits;
  // A product of reflected numbers lies one bit too low.
  high = high << 1 | low >> 127;
  low <<= 1;
  // What the shifts below push out has to be reduced as well.
  low ^= low << 127 ^ low << 126 ^ low << 121;
  return high ^ low ^ low >> 1 ^ low >> 2 ^ low >> 7;
}

template <typename Vector>
__m128i sum_of_lanes(const Vector& vector) {
  __m128i sum = vector.lane(0);
#pragma GCC unroll 4
  for (int i = 1; i < Vector::kCount; i++) sum ^= vector.lane(i);
  return sum;
}

// `powers` end with the key itself, and are as many as the blocks, which fill whole vectors.
template <typename Vector>
Element add_blocks(Element hash, const BlockBytes* blocks, std::span<const Element> powers) {
  Vector low, middle, high;
  // The first comes last, since only it waits for the hash.
#pragma GCC unroll 8
  for (int64_t i = std::ssize(powers) - Vector::kCount; i >= 0; i -= Vector::kCount) {
    Vector factor = reverse_bytes(Vector::at(blocks + i));
    if (i == 0) factor ^= Vector::first(std::bit_cast<__m128i>(hash));
    const Vector power = Vector::at(&powers[i]);
    low ^= carryless_product<kLowByLow>(factor, power);
    middle ^= carryless_product<kHighByLow>(factor, power) ^ carryless_product<kLowByHigh>(factor, power);
    high ^= carryless_product<kHighByHigh>(factor, power);
  }
  return reduced(sum_of_lanes(low), sum_of_lanes(middle), sum_of_lanes(high));
}

template <typename Vector>
Element add_all(Element hash, std::span<const BlockBytes> rest, Element key) {
  constexpr BlockBytes kZero{};
  std::array<Element, kMostBlocksInSum> powers;
  powers.back() = key;
  // Each power costs as much as a block by itself.
  const size_t most = std::clamp<size_t>(rest.size() / 4, 1, kMostBlocksInSum);
  const auto power = [&](size_t exponent) { return &powers[kMostBlocksInSum - exponent]; };
  // From two halves, so that few products wait for one another.
  for (size_t n = 2; n <= most; n++) *power(n) = add_blocks<Lanes<1>>(*power(n / 2), &kZero, {power(n - n / 2), 1});
  while (!rest.empty()) {
    const size_t in_vectors = align_down(std::min(rest.size(), most), Vector::kCount);
    const size_t count = in_vectors != 0 ? in_vectors : std::min(rest.size(), most);
    hash = in_vectors != 0 ? add_blocks<Vector>(hash, rest.data(), {power(count), count})
                           : add_blocks<Lanes<1>>(hash, rest.data(), {power(count), count});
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
    return with_lanes([&]<typename Vector>(const Vector&) { return add_all<Vector>(sum, blocks, element_in(key)); });
  };
  const std::span blocks(reinterpret_cast<const BlockBytes*>(bytes->data<uint8_t>() + start), count);
  if (add_in_strips(hash, blocks, add) == kInterrupted) return kInterrupted;
  state->data<uint64_t>()[0] = static_cast<uint64_t>(hash >> kHalfBits);
  state->data<uint64_t>()[1] = static_cast<uint64_t>(hash);
  return 0;
}

}  // namespace minispot::kernels
