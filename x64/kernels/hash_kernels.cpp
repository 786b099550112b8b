// The hash is a polynomial in 31, so each lane of a vector can sum every eighth term by itself. The lanes are weighted
// and added at the end.
#include "x64/kernels/hash_kernels.h"

#include <immintrin.h>

#include <array>

#include "base/basic_type.h"
#include "runtime/code/calling_convention.h"
#include "x64/cpu_features.h"
#include "x64/kernels/bytes.h"

namespace minispot::kernels {
namespace {

constexpr uint32_t kBase = 31;
constexpr size_t kLanes = sizeof(__m256i) / sizeof(uint32_t);
// So many vectors hide the latency of a multiplication.
constexpr size_t kVectorsInStride = 4;

constexpr uint32_t power(size_t exponent) { return exponent == 0 ? 1 : kBase * power(exponent - 1); }

template <typename Element>
uint32_t hash_singly(uint32_t hash, std::span<const Element> elements) {
  for (const Element element : elements) hash = hash * kBase + element;
  return hash;
}

template <typename Element>
[[gnu::target("avx2")]] __m256i load_as_ints(const Element* elements) {
  if constexpr (sizeof(Element) == sizeof(int32_t)) {
    return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(elements));
  } else if constexpr (sizeof(Element) == sizeof(char16_t)) {
    const __m128i halves = _mm_loadu_si128(reinterpret_cast<const __m128i*>(elements));
    return std::is_signed_v<Element> ? _mm256_cvtepi16_epi32(halves) : _mm256_cvtepu16_epi32(halves);
  } else {
    const __m128i bytes = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(elements));
    return std::is_signed_v<Element> ? _mm256_cvtepi8_epi32(bytes) : _mm256_cvtepu8_epi32(bytes);
  }
}

// Moves the terms so far up by kPlaces, and adds the next ones.
template <size_t kPlaces>
[[gnu::target("avx2")]] __m256i shift_and_add(__m256i sums, __m256i terms) {
  constexpr auto kFactor = static_cast<int32_t>(power(kPlaces));
  return _mm256_add_epi32(_mm256_mullo_epi32(sums, _mm256_set1_epi32(kFactor)), terms);
}

[[gnu::target("avx2")]] uint32_t weighted_sum(__m256i sums) {
  constexpr std::array<uint32_t, kLanes> kWeights = {power(7), power(6), power(5), power(4),
                                                     power(3), power(2), kBase,    1};
  const __m256i terms = _mm256_mullo_epi32(sums, load_as_ints(kWeights.data()));
  __m128i total = _mm_add_epi32(_mm256_castsi256_si128(terms), _mm256_extracti128_si256(terms, 1));
  total = _mm_add_epi32(total, _mm_unpackhi_epi64(total, total));
  return static_cast<uint32_t>(_mm_cvtsi128_si32(total)) + _mm_extract_epi32(total, 1);
}

// The last lanes hold `hash` and then the elements, of which there are fewer than kLanes. The load begins before them,
// at most in their array's header. So no loop is needed, whose end would be hard to predict.
template <typename Element>
[[gnu::target("avx2")]] __m256i first_terms(uint32_t hash, std::span<const Element> few) {
  if constexpr (kLanes * sizeof(Element) > Array::kElementsOffset) {
    return _mm256_setr_epi32(0, 0, 0, 0, 0, 0, 0, static_cast<int32_t>(hash_singly(hash, few)));
  } else {
    const __m256i from_end = _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0);
    const __m256i count = _mm256_set1_epi32(static_cast<int32_t>(few.size()));
    return (load_as_ints(few.data() + few.size() - kLanes) & _mm256_cmpgt_epi32(count, from_end)) |
           (_mm256_set1_epi32(static_cast<int32_t>(hash)) & _mm256_cmpeq_epi32(count, from_end));
  }
}

template <typename Element>
[[gnu::target("avx2")]] uint32_t hash_by_vectors(uint32_t hash, std::span<const Element> elements) {
  constexpr size_t kStride = kVectorsInStride * kLanes;
  __m256i sums = first_terms(hash, elements.first(elements.size() % kLanes));
  std::span<const Element> rest = elements.subspan(elements.size() % kLanes);
  if (rest.size() >= 2 * kStride) {
    __m256i parts[kVectorsInStride] = {{}, {}, {}, sums};
    for (; rest.size() >= kStride; rest = rest.subspan(kStride)) {
#pragma GCC unroll 4
      for (size_t i = 0; i < kVectorsInStride; i++) {
        parts[i] = shift_and_add<kStride>(parts[i], load_as_ints(&rest[i * kLanes]));
      }
    }
    sums = parts[0];
    for (size_t i = 1; i < kVectorsInStride; i++) sums = shift_and_add<kLanes>(sums, parts[i]);
  }
  for (; !rest.empty(); rest = rest.subspan(kLanes)) sums = shift_and_add<kLanes>(sums, load_as_ints(rest.data()));
  return weighted_sum(sums);
}

template <typename Element>
[[gnu::always_inline]] inline KernelResult hash_of(uint32_t hash, std::span<const Element> elements) {
  const auto add = [](uint32_t sum, std::span<const Element> part) {
    return cpu_features().avx2 ? hash_by_vectors(sum, part) : hash_singly(sum, part);
  };
  return add_in_strips(hash, elements, add) == kInterrupted ? kInterrupted : hash;
}

// For a text that fits in a word, which is sooner done so than by a vector. Neighbours are joined, three times over.
uint32_t hash_of_word(const Array* text) {
  constexpr uint64_t kEvenBytes = 0x00ff'00ff'00ff'00ff;
  constexpr uint64_t kEvenPairs = 0x0000'ffff'0000'ffff;
  // The word ends where the letters do. That of an empty text is its length and padding, which are zero.
  const uint64_t letters = load_word(text->data<uint8_t>() + text->length() - kWordSize) &
                           UINT64_MAX << (-text->length() & 7) * kBitsPerByte;
  const uint64_t pairs = (letters & kEvenBytes) * kBase + (letters >> 8 & kEvenBytes);
  const uint64_t halves = (pairs & kEvenPairs) * power(2) + (pairs >> 16 & kEvenPairs);
  return static_cast<uint32_t>(halves) * power(4) + static_cast<uint32_t>(halves >> 32);
}

template <typename Element>
KernelResult array_hash(const Array* array) {
  return array == nullptr ? 0 : hash_of<Element>(1, array->elements<Element>());
}

template <typename Element>
KernelResult hash_of_range(const Array* array, int32_t start, int32_t count, int32_t initial) {
  const size_t bytes = static_cast<size_t>(array->length()) << array->shape()->element_shift;
  if (!is_in_range(start, count, static_cast<int32_t>(bytes / sizeof(Element)))) return kDeclined;
  return hash_of<Element>(initial, {array->data<Element>() + start, static_cast<size_t>(count)});
}

}  // namespace

KernelResult range_hash(const Array* array, int32_t start, int32_t count, int32_t initial, int32_t type) {
  if (array == nullptr) return kDeclined;
  switch (static_cast<BasicType>(type)) {
    case BasicType::Boolean: return hash_of_range<uint8_t>(array, start, count, initial);
    case BasicType::Byte: return hash_of_range<int8_t>(array, start, count, initial);
    case BasicType::Char: return hash_of_range<char16_t>(array, start, count, initial);
    case BasicType::Short: return hash_of_range<int16_t>(array, start, count, initial);
    case BasicType::Int: return hash_of_range<int32_t>(array, start, count, initial);
    default: return kDeclined;
  }
}

KernelResult latin1_hash(const Array* text) {
  if (text == nullptr) return kDeclined;
  return text->length() <= kWordSize ? hash_of_word(text) : hash_of<uint8_t>(0, text->elements<uint8_t>());
}

KernelResult utf16_hash(const Array* text) {
  return text == nullptr ? kDeclined
                         : hash_of<char16_t>(0, {text->data<char16_t>(), text->length() / sizeof(char16_t)});
}

KernelResult byte_array_hash(const Array* bytes) { return array_hash<int8_t>(bytes); }
KernelResult char_array_hash(const Array* chars) { return array_hash<char16_t>(chars); }
KernelResult int_array_hash(const Array* ints) { return array_hash<int32_t>(ints); }

}  // namespace minispot::kernels
