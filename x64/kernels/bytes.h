// What the kernels share: range checks, and the search for a difference.
#pragma once

#include <tmmintrin.h>

#include <bit>
#include <cstring>

#include "heap/element_copy.h"
#include "heap/object.h"
#include "x64/cpu_features.h"
#include "x64/kernels/long_runs.h"
#include "x64/kernels/wide_loops.h"
#include "x64/mapped_file_faults.h"

namespace minispot::kernels {

inline constexpr size_t kVectorSize = sizeof(__m128i);
inline constexpr int kBitsPerByte = 8;

// Of an array, or -1 for null, which no range fits.
inline int32_t length_of(const Array* array) { return array != nullptr ? array->length() : -1; }

inline bool is_in_range(int32_t start, int32_t count, int32_t length) {
  return start >= 0 && count >= 0 && int64_t{start} + count <= length;
}

// `copy_whole_elements`, but with no branch on a small size where the processor allows. Within the heap.
inline void copy_elements(void* to, const void* from, size_t size) {
  if (size > kFewBytes || !cpu_features().avx512) return copy_whole_elements(to, from, size);
  try_to_copy_few_bytes(to, from, size);
}

inline __m128i load_vector(const void* address) { return _mm_loadu_si128(static_cast<const __m128i*>(address)); }
inline void store_vector(void* address, __m128i vector) { _mm_storeu_si128(static_cast<__m128i*>(address), vector); }

[[gnu::target("ssse3")]] inline __m128i load_big_endian_words(const void* address) {
  return _mm_shuffle_epi8(load_vector(address), _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12));
}

inline uint64_t load_word(const void* address) {
  uint64_t word;
  std::memcpy(&word, address, sizeof(word));
  return word;
}

// The offset of the first byte from `at` on that differs, or `size`. It reads nothing outside the two ranges.
inline size_t next_difference(const uint8_t* a, const uint8_t* b, size_t at, size_t size) {
  for (; at + kVectorSize <= size; at += kVectorSize) {
    const auto same =
        static_cast<uint16_t>(_mm_movemask_epi8(_mm_cmpeq_epi8(load_vector(a + at), load_vector(b + at))));
    if (same != UINT16_MAX) return at + std::countr_one(same);
  }
  if (at + sizeof(uint64_t) <= size) {
    const uint64_t different = load_word(a + at) ^ load_word(b + at);
    if (different != 0) return at + std::countr_zero(different) / kBitsPerByte;
    at += sizeof(uint64_t);
  }
  while (at < size && a[at] == b[at]) at++;
  return at;
}

inline KernelResult first_difference(const uint8_t* a, const uint8_t* b, int64_t size) {
  return run_in_strips(size, [=](int64_t from, int64_t end) {
    return next_difference(a, b, wide::suits(end - from) ? wide::skip_equal(a, b, from, end) : from, end);
  });
}

[[gnu::noinline]] inline KernelResult are_long_ranges_equal(const uint8_t* a, const uint8_t* b, int64_t size) {
  const KernelResult reached = run_in_strips(
      size, [=](int64_t from, int64_t end) { return std::memcmp(a + from, b + from, end - from) == 0 ? end : from; });
  return reached == kInterrupted ? kInterrupted : reached == size;
}

// For arrays of equal length, whose elements take `size` bytes. The last word that it reads ends where the elements do.
// In a short array that word begins in the header, whose second half is the same in both.
inline KernelResult have_equal_elements(const Array* a, const Array* b, size_t size) {
  constexpr size_t kLongEnoughForLibrary = 64;
  const uint8_t* left = a->data<uint8_t>();
  const uint8_t* right = b->data<uint8_t>();
  if (size > kLongEnoughForLibrary) return are_long_ranges_equal(left, right, static_cast<int64_t>(size));
  for (size_t at = 0; at + sizeof(uint64_t) < size; at += sizeof(uint64_t)) {
    if (load_word(left + at) != load_word(right + at)) return false;
  }
  return load_word(left + size - sizeof(uint64_t)) == load_word(right + size - sizeof(uint64_t));
}

}  // namespace minispot::kernels
