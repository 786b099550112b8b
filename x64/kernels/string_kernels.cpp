#include "x64/kernels/string_kernels.h"

#include <algorithm>

#include "x64/kernels/bytes.h"

namespace minispot::kernels {
namespace {

constexpr int32_t kNotFound = -1;
constexpr int kVectorBytes = kVectorSize;
constexpr int kCharsPerVector = kVectorSize / sizeof(char16_t);

// Of an array, or -1 for null, which no range fits.
int32_t length_of(const Array* array) { return array != nullptr ? array->length() : -1; }
int32_t char_count(const Array* bytes) { return length_of(bytes) >> 1; }

template <typename Char>
KernelResult compare(const Array* a, const Array* b) {
  if (a == nullptr || b == nullptr) return kDeclined;
  const auto a_length = static_cast<int32_t>(a->length() / sizeof(Char));
  const auto b_length = static_cast<int32_t>(b->length() / sizeof(Char));
  const size_t common = std::min(a_length, b_length);
  const size_t at = first_difference(a->data<uint8_t>(), b->data<uint8_t>(), common * sizeof(Char)) / sizeof(Char);
  return kernel_result(at == common ? a_length - b_length : a->data<Char>()[at] - b->data<Char>()[at]);
}

KernelResult inflate(const Array* source, int32_t from, Array* target, int32_t capacity, int32_t to, int32_t count) {
  if (!is_in_range(from, count, length_of(source)) || !is_in_range(to, count, capacity)) return kDeclined;
  const uint8_t* narrow = source->data<uint8_t>() + from;
  char16_t* wide = target->data<char16_t>() + to;
  int32_t at = 0;
  for (; at <= count - kCharsPerVector; at += kCharsPerVector) {
    const __m128i bytes = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(narrow + at));
    store_vector(wide + at, _mm_unpacklo_epi8(bytes, _mm_setzero_si128()));
  }
  for (; at < count; at++) wide[at] = narrow[at];
  return 0;
}

// Like the bytecode, it stops before the first char that does not fit, and then gives 0.
KernelResult compress(const Array* source, int32_t capacity, int32_t from, Array* target, int32_t to, int32_t count) {
  if (!is_in_range(from, count, capacity) || !is_in_range(to, count, length_of(target))) return kDeclined;
  const char16_t* wide = source->data<char16_t>() + from;
  uint8_t* narrow = target->data<uint8_t>() + to;
  int32_t at = 0;
  for (; at <= count - kCharsPerVector; at += kCharsPerVector) {
    const __m128i chars = load_vector(wide + at);
    const __m128i fits = _mm_cmpeq_epi8(_mm_srli_epi16(chars, kBitsPerByte), _mm_setzero_si128());
    if (_mm_movemask_epi8(fits) != UINT16_MAX) break;
    _mm_storel_epi64(reinterpret_cast<__m128i*>(narrow + at), _mm_packus_epi16(chars, chars));
  }
  for (; at < count; at++) {
    const char16_t letter = wide[at];
    if (letter > UINT8_MAX) return 0;
    narrow[at] = static_cast<uint8_t>(letter);
  }
  return count;
}

}  // namespace

KernelResult strings_equal(const Array* a, const Array* b) {
  if (a == nullptr || b == nullptr) return kDeclined;
  return a->length() == b->length() && have_equal_elements(a, b, a->length());
}

KernelResult latin1_compare(const Array* a, const Array* b) { return compare<uint8_t>(a, b); }

KernelResult utf16_compare(const Array* a, const Array* b) { return compare<char16_t>(a, b); }

// Four letters to a step, so that only one multiplication waits for the step before.
KernelResult latin1_hash(const Array* text) {
  constexpr uint32_t kBase = 31;
  constexpr uint32_t kSquare = kBase * kBase;
  if (text == nullptr) return kDeclined;
  std::span<const uint8_t> rest = text->elements<uint8_t>();
  uint32_t hash = 0;
  for (; rest.size() >= 4; rest = rest.subspan(4)) {
    const uint32_t step = (rest[0] * kBase + rest[1]) * kSquare + (rest[2] * kBase + rest[3]);
    hash = hash * (kSquare * kSquare) + step;
  }
  for (uint8_t letter : rest) hash = hash * kBase + letter;
  return hash;
}

// Compares the whole pattern only where its first and last letters both match.
KernelResult latin1_index_of(const Array* text, int32_t end, const Array* pattern, int32_t length, int32_t start) {
  if (length < 1 || length > length_of(pattern) || start < 0 || end < 0 || end > length_of(text)) return kDeclined;
  const uint8_t* letters = text->data<uint8_t>();
  const uint8_t* wanted = pattern->data<uint8_t>();
  auto matches_at = [&](int64_t at) {
    return first_difference(letters + at, wanted, length) == static_cast<size_t>(length);
  };
  const __m128i first = _mm_set1_epi8(static_cast<char>(wanted[0]));
  const __m128i last = _mm_set1_epi8(static_cast<char>(wanted[length - 1]));
  const int64_t places_end = int64_t{end} - length + 1;
  int64_t at = start;
  for (; at + kVectorBytes <= places_end; at += kVectorBytes) {
    const __m128i first_matches = _mm_cmpeq_epi8(first, load_vector(letters + at));
    const __m128i last_matches = _mm_cmpeq_epi8(last, load_vector(letters + at + length - 1));
    unsigned candidates = _mm_movemask_epi8(_mm_and_si128(first_matches, last_matches));
    for (; candidates != 0; candidates &= candidates - 1) {
      const int64_t place = at + std::countr_zero(candidates);
      if (matches_at(place)) return place;
    }
  }
  for (; at < places_end; at++) {
    if (letters[at] == wanted[0] && matches_at(at)) return at;
  }
  return kernel_result(kNotFound);
}

KernelResult latin1_index_of_char(const Array* text, int32_t letter, int32_t start, int32_t end) {
  if (start >= end) return kernel_result(kNotFound);
  if (start < 0 || end > length_of(text)) return kDeclined;
  const uint8_t* letters = text->data<uint8_t>();
  const auto* found = static_cast<const uint8_t*>(std::memchr(letters + start, letter, end - start));
  return found != nullptr ? found - letters : kernel_result(kNotFound);
}

KernelResult has_negatives(const Array* bytes, int32_t start, int32_t count) {
  if (!is_in_range(start, count, length_of(bytes))) return kDeclined;
  const int8_t* values = bytes->data<int8_t>() + start;
  int32_t at = 0;
  for (; at <= count - kVectorBytes; at += kVectorBytes) {
    if (_mm_movemask_epi8(load_vector(values + at)) != 0) return true;
  }
  return std::any_of(values + at, values + count, [](int8_t value) { return value < 0; });
}

KernelResult inflate_to_chars(const Array* source, int32_t from, Array* target, int32_t to, int32_t count) {
  return inflate(source, from, target, length_of(target), to, count);
}

KernelResult inflate_to_bytes(const Array* source, int32_t from, Array* target, int32_t to, int32_t count) {
  return inflate(source, from, target, char_count(target), to, count);
}

KernelResult compress_chars(const Array* source, int32_t from, Array* target, int32_t to, int32_t count) {
  return compress(source, length_of(source), from, target, to, count);
}

KernelResult compress_bytes(const Array* source, int32_t from, Array* target, int32_t to, int32_t count) {
  return compress(source, char_count(source), from, target, to, count);
}

}  // namespace minispot::kernels
