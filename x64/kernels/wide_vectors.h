// For functions that are compiled for AVX2.
#pragma once

#include <immintrin.h>

#include <cstdint>

namespace minispot::kernels {

inline constexpr int64_t kWideBytes = sizeof(__m256i);

[[gnu::target("avx2")]] inline __m256i load_wide(const void* address) {
  return _mm256_loadu_si256(static_cast<const __m256i*>(address));
}
[[gnu::target("avx2")]] inline void store_wide(void* address, __m256i vector) {
  _mm256_storeu_si256(static_cast<__m256i*>(address), vector);
}
[[gnu::target("avx2")]] inline __m256i in_both_halves(__m128i half) { return _mm256_broadcastsi128_si256(half); }
[[gnu::target("avx2")]] inline bool is_zero(__m256i vector) { return _mm256_testz_si256(vector, vector) != 0; }

}  // namespace minispot::kernels
