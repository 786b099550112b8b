// A CRC is a remainder of polynomials over GF(2), with the bits reflected. So a block that lies n bits before another
// may be multiplied by x^n modulo the polynomial and added to that one: "folding", with carry-less multiplication.
#include "x64/kernels/checksum_kernels.h"

#include <immintrin.h>

#include <algorithm>
#include <array>
#include <utility>

#include "runtime/memory/mapped_memory.h"
#include "runtime/memory/strips.h"
#include "x64/cpu_features.h"
#include "x64/kernels/bytes.h"
#include "x64/kernels/lanes.h"
#include "x64/kernels/wide_vectors.h"

namespace minispot::kernels {
namespace {

constexpr uint32_t kCrc32 = 0xedb88320;
constexpr uint32_t kCastagnoli = 0x82f63b78;
// So many vectors are folded side by side, to hide the latency of a product.
constexpr size_t kCrcStreams = 4;

using Bytes = std::span<const uint8_t>;

constexpr uint32_t times_power_of_x(uint32_t polynomial, uint32_t remainder, size_t exponent) {
  for (size_t i = 0; i < exponent; i++) remainder = (remainder >> 1) ^ ((remainder & 1) != 0 ? polynomial : 0);
  return remainder;
}

// Of a byte that has so many others after it.
constexpr auto kByteRemainders = [] {
  std::array<std::array<uint32_t, UINT8_MAX + 1>, sizeof(uint64_t)> tables{};
  for (size_t later = 0; later < tables.size(); later++) {
    for (uint32_t byte = 0; byte <= UINT8_MAX; byte++)
      tables[later][byte] = times_power_of_x(kCrc32, later == 0 ? byte : tables[later - 1][byte], kBitsPerByte);
  }
  return tables;
}();

[[gnu::always_inline]] inline uint32_t remainder_of_half(uint32_t half, size_t later) {
  const auto of_byte = [=](size_t i) { return kByteRemainders[later + 3 - i][half >> i * kBitsPerByte & UINT8_MAX]; };
  return (of_byte(0) ^ of_byte(1)) ^ (of_byte(2) ^ of_byte(3));
}

template <uint32_t kPolynomial>
uint32_t add_by_words(uint32_t remainder, Bytes rest);

template <>
uint32_t add_by_words<kCrc32>(uint32_t remainder, Bytes rest) {
  for (; rest.size() >= sizeof(uint64_t); rest = rest.subspan(sizeof(uint64_t))) {
    // Only the first half of a word waits for the remainder.
    const uint64_t word = load_word(rest.data());
    remainder = remainder_of_half(word >> 32, 0) ^ remainder_of_half(static_cast<uint32_t>(word) ^ remainder, 4);
  }
  for (const uint8_t byte : rest)
    remainder = kByteRemainders[0][(remainder ^ byte) & UINT8_MAX] ^ (remainder >> kBitsPerByte);
  return remainder;
}

// This one has an instruction of its own.
template <>
[[gnu::target("sse4.2")]] uint32_t add_by_words<kCastagnoli>(uint32_t remainder, Bytes rest) {
  for (; rest.size() >= sizeof(uint64_t); rest = rest.subspan(sizeof(uint64_t))) {
    remainder = static_cast<uint32_t>(_mm_crc32_u64(remainder, load_word(rest.data())));
  }
  for (const uint8_t byte : rest) remainder = _mm_crc32_u8(remainder, byte);
  return remainder;
}

// Moves each lane of `blocks` forward by kDistance bytes, where `later` is.
template <uint32_t kPolynomial, size_t kDistance, typename Vector>
Vector fold(const Vector& blocks, const Vector& later) {
  // A 32-bit factor in a 64-bit half is worth x^32 more, and a reflected product x more.
  constexpr uint32_t kOne = 1U << 31;
  constexpr uint32_t kForHigh = times_power_of_x(kPolynomial, kOne, kDistance * kBitsPerByte - 33);
  constexpr uint32_t kForLow = times_power_of_x(kPolynomial, kForHigh, 64);
  const Vector factors = Vector::each(_mm_set_epi64x(kForHigh, kForLow));
  return later ^ carryless_product<kLowByLow>(blocks, factors) ^ carryless_product<kHighByHigh>(blocks, factors);
}

// There is a vector for each stream, at least.
template <uint32_t kPolynomial, typename Vector>
uint32_t add_by_folding(uint32_t remainder, Bytes rest) {
  Vector streams[kCrcStreams];
#pragma GCC unroll 4
  for (size_t i = 0; i < kCrcStreams; i++) streams[i] = Vector::at(&rest[i * sizeof(Vector)]);
  streams[0] ^= Vector::first(_mm_cvtsi32_si128(static_cast<int>(remainder)));
  for (rest = rest.subspan(sizeof streams); rest.size() >= sizeof streams; rest = rest.subspan(sizeof streams)) {
#pragma GCC unroll 4
    for (size_t i = 0; i < kCrcStreams; i++)
      streams[i] = fold<kPolynomial, sizeof streams>(streams[i], Vector::at(&rest[i * sizeof(Vector)]));
  }
  Vector joined = streams[0];
#pragma GCC unroll 4
  for (size_t i = 1; i < kCrcStreams; i++) joined = fold<kPolynomial, sizeof joined>(joined, streams[i]);
  Lanes<1> block = joined.lane(0);
#pragma GCC unroll 4
  for (int i = 1; i < Vector::kCount; i++) block = fold<kPolynomial, sizeof block, Lanes<1>>(block, joined.lane(i));
  for (; rest.size() >= sizeof block; rest = rest.subspan(sizeof block))
    block = fold<kPolynomial, sizeof block>(block, Lanes<1>::at(rest.data()));
  const auto bytes = std::bit_cast<std::array<uint8_t, kVectorSize>>(block.bits);
  return add_by_words<kPolynomial>(add_by_words<kPolynomial>(0, bytes), rest);
}

constexpr size_t kFewestFoldedWide = 512;
template <uint32_t kPolynomial>
constexpr size_t kFewestFolded = kPolynomial == kCrc32 ? kCrcStreams * kVectorSize : kFewestFoldedWide;

template <uint32_t kPolynomial>
uint32_t add_to_remainder(uint32_t remainder, Bytes bytes) {
  if (bytes.size() < kFewestFolded<kPolynomial> || !cpu_features().clmul)
    return add_by_words<kPolynomial>(remainder, bytes);
  const auto add = [=]<typename Vector>(const Vector&) {
    return add_by_folding<kPolynomial, Vector>(remainder, bytes);
  };
  return bytes.size() >= kFewestFoldedWide ? with_lanes(add) : with_one_lane(add);
}

uint32_t add_crc32(uint32_t crc, Bytes bytes) { return ~add_to_remainder<kCrc32>(~crc, bytes); }
constexpr auto add_castagnoli = add_to_remainder<kCastagnoli>;

// The lower sum is of the bytes, and the upper one of the values that the lower one has had.
struct AdlerSums {
  uint64_t lower;
  uint64_t upper;
};

[[gnu::target("avx2")]] uint64_t sum_of_lanes(__m256i vector) {
  const __m256i longs =
      _mm256_add_epi64(_mm256_unpacklo_epi32(vector, __m256i{}), _mm256_unpackhi_epi32(vector, __m256i{}));
  const __m128i two = _mm_add_epi64(_mm256_castsi256_si128(longs), _mm256_extracti128_si256(longs, 1));
  return _mm_cvtsi128_si64(two) + _mm_extract_epi64(two, 1);
}

// `bytes` are whole vectors, and so few that no lane overflows.
[[gnu::target("avx2")]] AdlerSums add_vectors(AdlerSums sums, Bytes bytes) {
  const __m256i weights = _mm256_set_epi8(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22,
                                          23, 24, 25, 26, 27, 28, 29, 30, 31, 32);
  __m256i plain{};
  __m256i earlier{};  // What `plain` was before each vector.
  __m256i weighted{};
#pragma GCC unroll 2
  for (size_t at = 0; at < bytes.size(); at += kWideBytes) {
    const __m256i vector = load_wide(&bytes[at]);
    earlier = _mm256_add_epi32(earlier, plain);
    plain = _mm256_add_epi32(plain, _mm256_sad_epu8(vector, __m256i{}));
    weighted =
        _mm256_add_epi32(weighted, _mm256_madd_epi16(_mm256_maddubs_epi16(vector, weights), _mm256_set1_epi16(1)));
  }
  return {sums.lower + sum_of_lanes(plain),
          sums.upper + sums.lower * bytes.size() + kWideBytes * sum_of_lanes(earlier) + sum_of_lanes(weighted)};
}

uint32_t add_adler(uint32_t both, Bytes rest) {
  constexpr uint64_t kModulus = 65521;
  constexpr int kHalfBits = 16;
  constexpr size_t kBytesBeforeOverflow = 32 * kKiB;
  AdlerSums sums{both & UINT16_MAX, both >> kHalfBits};
  while (!rest.empty()) {
    const Bytes part = rest.first(std::min(rest.size(), kBytesBeforeOverflow));
    const size_t in_vectors = cpu_features().avx2 ? align_down(part.size(), kWideBytes) : 0;
    if (in_vectors != 0) sums = add_vectors(sums, part.first(in_vectors));
    for (const uint8_t byte : part.subspan(in_vectors)) {
      sums.lower += byte;
      sums.upper += sums.lower;
    }
    sums = {sums.lower % kModulus, sums.upper % kModulus};
    rest = rest.subspan(part.size());
  }
  return static_cast<uint32_t>(sums.upper << kHalfBits | sums.lower);
}

template <auto add>
KernelResult sum_of_array(uint32_t sum, std::span<const uint8_t> bytes) {
  return add_in_strips(sum, bytes, add) == kInterrupted ? kInterrupted : sum;
}

template <auto add>
uint32_t sum_of_buffer(JavaThread& thread, uint32_t sum, const uint8_t* bytes, size_t count) {
  for_each_strip(thread, count, [&](size_t first, size_t size) {
    access_mapped_memory(thread, [&] { sum = add(sum, {bytes + first, size}); });
  });
  return sum;
}

}  // namespace

KernelResult crc32_of_byte(int32_t crc, int32_t byte) {
  const uint8_t bytes[] = {static_cast<uint8_t>(byte)};
  return add_crc32(crc, bytes);
}

KernelResult crc32_of_bytes(int32_t crc, const Array* bytes, int32_t start, int32_t count) {
  if (!is_in_range(start, count, length_of(bytes))) return kDeclined;
  return sum_of_array<add_crc32>(crc, bytes->elements<uint8_t>().subspan(start, count));
}

[[gnu::target("sse4.2")]] KernelResult crc32c_of_bytes(int32_t crc, const Array* bytes, int32_t start, int32_t end) {
  if (start < 0 || start > end || end > length_of(bytes)) return kDeclined;
  const Bytes range = bytes->elements<uint8_t>().subspan(start, end - start);
  return range.size() < kFewestFolded<kCastagnoli> ? add_by_words<kCastagnoli>(crc, range)
                                                   : sum_of_array<add_castagnoli>(crc, range);
}

KernelResult adler32_of_bytes(int32_t sums, const Array* bytes, int32_t start, int32_t count) {
  if (!is_in_range(start, count, length_of(bytes))) return kDeclined;
  return sum_of_array<add_adler>(sums, bytes->elements<uint8_t>().subspan(start, count));
}

uint32_t crc32_of_buffer(JavaThread& thread, uint32_t crc, const uint8_t* buffer, int32_t start, int32_t count) {
  return sum_of_buffer<add_crc32>(thread, crc, buffer + start, count);
}

uint32_t crc32c_of_buffer(JavaThread& thread, uint32_t crc, const uint8_t* buffer, int32_t start, int32_t end) {
  return sum_of_buffer<add_castagnoli>(thread, crc, buffer + start, end - start);
}

uint32_t adler32_of_buffer(JavaThread& thread, uint32_t sums, const uint8_t* buffer, int32_t start, int32_t count) {
  return sum_of_buffer<add_adler>(thread, sums, buffer + start, count);
}

}  // namespace minispot::kernels
