// Conversions of a text that fits in one vector of AVX-512. A mask stands for its length, so there is no loop, whose
// end would be hard to predict.
#pragma once

#include <immintrin.h>

#include <bit>
#include <cstdint>

#include "x64/cpu_features.h"

namespace minispot::kernels::masked {

inline bool suits(int32_t letters) { return letters <= 32 && cpu_features().avx512; }

// Gives 0, so that a kernel can end by a jump here.
[[FOR_AVX512]] inline int64_t inflate(const uint8_t* from, char16_t* to, int32_t count) {
  const uint32_t all = _bzhi_u32(UINT32_MAX, count);
  _mm512_mask_storeu_epi16(to, all, _mm512_maskz_cvtepu8_epi16(all, _mm256_maskz_loadu_epi8(all, from)));
  return 0;
}

// Stops before the first char above `largest`, and gives how many it has copied.
[[FOR_AVX512]] inline int64_t narrow(const char16_t* from, uint8_t* to, char16_t largest, int32_t count) {
  uint32_t all = _bzhi_u32(UINT32_MAX, count);
  const __m512i chars = _mm512_maskz_loadu_epi16(all, from);
  const uint32_t large = _mm512_cmpgt_epu16_mask(chars, _mm512_set1_epi16(static_cast<int16_t>(largest)));
  if (large != 0) [[unlikely]] {
    count = std::countr_zero(large);
    all = _bzhi_u32(all, count);
  }
  _mm256_mask_storeu_epi8(to, all, _mm512_maskz_cvtepi16_epi8(UINT32_MAX, chars));
  return count;
}

}  // namespace minispot::kernels::masked
