#include "x64/kernels/wide_loops.h"

#include "x64/kernels/bytes.h"
#include "x64/kernels/wide_vectors.h"

namespace minispot::kernels::wide {
namespace {

constexpr int64_t kChars = kWideBytes / sizeof(char16_t);

[[gnu::target("avx2")]] __m256i load_as_chars(const uint8_t* bytes) { return _mm256_cvtepu8_epi16(load_vector(bytes)); }

}  // namespace

[[gnu::target("avx2")]] int64_t skip_equal(const uint8_t* a, const uint8_t* b, int64_t at, int64_t end) {
  for (; at <= end - 2 * kWideBytes; at += 2 * kWideBytes) {
    const __m256i first = load_wide(a + at) ^ load_wide(b + at);
    if (!is_zero(first | (load_wide(a + at + kWideBytes) ^ load_wide(b + at + kWideBytes)))) break;
  }
  return at;
}

[[gnu::target("avx2")]] int64_t skip_equal(const uint8_t* a, const char16_t* b, int64_t at, int64_t end) {
  for (const int64_t last = end - 2 * kChars; at < end; at += 2 * kChars) {
    at = std::min(at, last);  // a tail by letters would take as long as all before it
    const __m256i first = load_as_chars(a + at) ^ load_wide(b + at);
    if (!is_zero(first | (load_as_chars(a + at + kChars) ^ load_wide(b + at + kChars)))) break;
  }
  return at;
}

[[gnu::target("avx2")]] int64_t skip_others(const char16_t* text, char16_t wanted, int64_t at, int64_t end) {
  const __m256i all_wanted = _mm256_set1_epi16(static_cast<int16_t>(wanted));
  for (; at <= end - 2 * kChars; at += 2 * kChars) {
    const __m256i first = _mm256_cmpeq_epi16(load_wide(text + at), all_wanted);
    if (_mm256_movemask_epi8(first | _mm256_cmpeq_epi16(load_wide(text + at + kChars), all_wanted)) != 0) break;
  }
  return at;
}

[[gnu::target("avx2")]] int64_t skip_positives(const int8_t* bytes, int64_t at, int64_t end) {
  for (; at <= end - 2 * kWideBytes; at += 2 * kWideBytes) {
    if (_mm256_movemask_epi8(load_wide(bytes + at) | load_wide(bytes + at + kWideBytes)) != 0) break;
  }
  return at;
}

[[gnu::target("avx2")]] int64_t inflate(const uint8_t* from, char16_t* to, int64_t at, int64_t end) {
  for (; at <= end - 2 * kChars; at += 2 * kChars) {
    store_wide(to + at, load_as_chars(from + at));
    store_wide(to + at + kChars, load_as_chars(from + at + kChars));
  }
  return at;
}

[[gnu::target("avx2")]] int64_t narrow(const char16_t* from, uint8_t* to, char16_t largest, int64_t at, int64_t end) {
  constexpr int kUndoesInterleaving = _MM_SHUFFLE(3, 1, 2, 0);  // Packing works on each half by itself.
  const __m256i excess = _mm256_set1_epi16(static_cast<int16_t>(~largest));
  for (; at <= end - 2 * kChars; at += 2 * kChars) {
    const __m256i first = load_wide(from + at);
    const __m256i second = load_wide(from + at + kChars);
    if (_mm256_testz_si256(first | second, excess) == 0) break;
    store_wide(to + at, _mm256_permute4x64_epi64(_mm256_packus_epi16(first, second), kUndoesInterleaving));
  }
  return at;
}

}  // namespace minispot::kernels::wide
