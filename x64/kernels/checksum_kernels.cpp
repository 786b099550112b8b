// A CRC is a remainder of polynomials over GF(2), with the bits reflected. So a block that lies n bits before another
// may be multiplied by x^n modulo the polynomial and added to that one: "folding", with carry-less multiplication.
#include "x64/kernels/checksum_kernels.h"

#include <immintrin.h>

#include <algorithm>
#include <array>

#include "runtime/memory/mapped_memory.h"
#include "runtime/memory/strips.h"
#include "x64/cpu_features.h"
#include "x64/kernels/bytes.h"

namespace minispot::kernels {
namespace {

constexpr uint32_t kPolynomial = 0xedb88320;
constexpr size_t kCrcLanes = 4;
constexpr size_t kStride = kCrcLanes * kVectorSize;

constexpr uint32_t times_power_of_x(uint32_t remainder, size_t exponent) {
  for (size_t i = 0; i < exponent; i++) remainder = (remainder >> 1) ^ ((remainder & 1) != 0 ? kPolynomial : 0);
  return remainder;
}

constexpr auto kByteRemainders = [] {
  std::array<uint32_t, UINT8_MAX + 1> table{};
  for (uint32_t byte = 0; byte < table.size(); byte++) table[byte] = times_power_of_x(byte, kBitsPerByte);
  return table;
}();

uint32_t add_bytes(uint32_t remainder, std::span<const uint8_t> bytes) {
  for (uint8_t byte : bytes) remainder = kByteRemainders[(remainder ^ byte) & UINT8_MAX] ^ (remainder >> kBitsPerByte);
  return remainder;
}

// Moves `block` forward by kDistance bytes, and adds it to what is there.
template <size_t kDistance>
[[gnu::target("pclmul")]] __m128i fold(__m128i block, __m128i later) {
  // A 32-bit factor in a 64-bit lane is worth x^32 more, and a reflected product x more.
  constexpr uint32_t kOne = 1U << 31;
  constexpr uint32_t kSecondHalfFactor = times_power_of_x(kOne, kDistance * kBitsPerByte - 33);
  constexpr uint32_t kFirstHalfFactor = times_power_of_x(kSecondHalfFactor, 64);
  constexpr int kFirstHalves = 0x00;
  constexpr int kSecondHalves = 0x11;
  const __m128i factors = _mm_set_epi64x(kSecondHalfFactor, kFirstHalfFactor);
  return later ^ _mm_clmulepi64_si128(block, factors, kFirstHalves) ^
         _mm_clmulepi64_si128(block, factors, kSecondHalves);
}

// There are at least kStride bytes.
[[gnu::target("pclmul")]] uint32_t add_by_folding(uint32_t remainder, std::span<const uint8_t> bytes) {
  __m128i lanes[kCrcLanes];
  for (size_t i = 0; i < kCrcLanes; i++) lanes[i] = load_vector(&bytes[i * kVectorSize]);
  lanes[0] ^= _mm_cvtsi32_si128(static_cast<int>(remainder));
  for (bytes = bytes.subspan(kStride); bytes.size() >= kStride; bytes = bytes.subspan(kStride)) {
#pragma GCC unroll 4
    for (size_t i = 0; i < kCrcLanes; i++) lanes[i] = fold<kStride>(lanes[i], load_vector(&bytes[i * kVectorSize]));
  }
  __m128i block = lanes[0];
  for (size_t i = 1; i < kCrcLanes; i++) block = fold<kVectorSize>(block, lanes[i]);
  for (; bytes.size() >= kVectorSize; bytes = bytes.subspan(kVectorSize)) {
    block = fold<kVectorSize>(block, load_vector(bytes.data()));
  }
  return add_bytes(add_bytes(0, std::bit_cast<std::array<uint8_t, kVectorSize>>(block)), bytes);
}

// CRC32C has an instruction of its own.
[[gnu::target("sse4.2")]] uint32_t add_castagnoli(uint64_t remainder, std::span<const uint8_t> rest) {
  for (; rest.size() >= sizeof(uint64_t); rest = rest.subspan(sizeof(uint64_t))) {
    remainder = _mm_crc32_u64(remainder, load_word(rest.data()));
  }
  for (const uint8_t byte : rest) remainder = _mm_crc32_u8(static_cast<uint32_t>(remainder), byte);
  return static_cast<uint32_t>(remainder);
}

// The lower half sums the bytes, and the upper half sums the values that the lower one has had.
uint32_t add_adler(uint32_t sums, std::span<const uint8_t> rest) {
  constexpr uint64_t kModulus = 65521;
  constexpr int kHalfBits = 16;
  constexpr size_t kBytesBeforeOverflow = 1 << 20;
  uint64_t lower = sums & UINT16_MAX;
  uint64_t upper = sums >> kHalfBits;
  while (!rest.empty()) {
    const size_t count = std::min(rest.size(), kBytesBeforeOverflow);
#pragma GCC unroll 8
    for (const uint8_t byte : rest.first(count)) {
      lower += byte;
      upper += lower;
    }
    lower %= kModulus;
    upper %= kModulus;
    rest = rest.subspan(count);
  }
  return static_cast<uint32_t>(upper << kHalfBits | lower);
}

uint32_t add_crc32(uint32_t crc, std::span<const uint8_t> bytes) {
  return ~(bytes.size() >= kStride && cpu_features().clmul ? add_by_folding(~crc, bytes) : add_bytes(~crc, bytes));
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
  return ~add_bytes(~crc, bytes);
}

KernelResult crc32_of_bytes(int32_t crc, const Array* bytes, int32_t start, int32_t count) {
  if (!is_in_range(start, count, length_of(bytes))) return kDeclined;
  return sum_of_array<add_crc32>(crc, bytes->elements<uint8_t>().subspan(start, count));
}

KernelResult crc32c_of_bytes(int32_t crc, const Array* bytes, int32_t start, int32_t end) {
  if (start < 0 || start > end || end > length_of(bytes)) return kDeclined;
  return sum_of_array<add_castagnoli>(crc, bytes->elements<uint8_t>().subspan(start, end - start));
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
