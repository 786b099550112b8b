#include "x64/kernels/string_kernels.h"

#include <algorithm>

#include "heap/element_copy.h"
#include "runtime/classes/loading.h"
#include "runtime/exceptions.h"
#include "runtime/memory/allocation.h"
#include "runtime/memory/strips.h"
#include "runtime/threads/java_thread.h"
#include "x64/kernels/bytes.h"
#include "x64/kernels/short_texts.h"

namespace minispot::kernels {
namespace {

constexpr int32_t kNotFound = -1;
constexpr int kVectorBytes = kVectorSize;
constexpr int kCharsPerVector = kVectorSize / sizeof(char16_t);

int32_t char_count(const Array* bytes) { return length_of(bytes) >> 1; }

// As `first_difference`. One vector ends after so many bytes, and may begin in the array's header.
int difference_in_short(const Array* a, const Array* b, int size) {
  const auto last_of = [size](const Array* text) { return load_vector(text->data<uint8_t>() + size - kVectorBytes); };
  return std::countr_one(static_cast<unsigned>(_mm_movemask_epi8(_mm_cmpeq_epi8(last_of(a), last_of(b)))) >>
                         (kVectorBytes - size));
}

template <typename Char>
KernelResult compare(const Array* a, const Array* b) {
  if (a == nullptr || b == nullptr) return kDeclined;
  const auto a_length = static_cast<int32_t>(a->length() / sizeof(Char));
  const auto b_length = static_cast<int32_t>(b->length() / sizeof(Char));
  const size_t common = std::min(a_length, b_length);
  const auto size = static_cast<int64_t>(common * sizeof(Char));
  const KernelResult offset = size <= kVectorBytes ? difference_in_short(a, b, static_cast<int>(size))
                                                   : first_difference(a->data<uint8_t>(), b->data<uint8_t>(), size);
  if (offset == kInterrupted) return kInterrupted;
  const size_t at = offset / sizeof(Char);
  return kernel_result(at == common ? a_length - b_length : a->data<Char>()[at] - b->data<Char>()[at]);
}

[[gnu::noinline]] KernelResult inflate_many(const uint8_t* narrow, char16_t* chars, int32_t count) {
  const KernelResult copied = run_in_strips(count, [=](int64_t at, int64_t end) {
    if (wide::suits(end - at)) at = wide::inflate(narrow, chars, at, end);
    // The last vector overlaps the one before it.
    for (; at < end && end >= kCharsPerVector; at += kCharsPerVector) {
      at = std::min(at, end - kCharsPerVector);
      const __m128i bytes = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(narrow + at));
      store_vector(chars + at, _mm_unpacklo_epi8(bytes, _mm_setzero_si128()));
    }
    for (; at < end; at++) chars[at] = narrow[at];
    return end;
  });
  return copied == kInterrupted ? kInterrupted : 0;
}

[[gnu::always_inline]] inline KernelResult inflate(const Array* source, int32_t from, Array* target, int32_t capacity,
                                                   int32_t to, int32_t count) {
  if (!is_in_range(from, count, length_of(source)) || !is_in_range(to, count, capacity)) return kDeclined;
  const uint8_t* bytes = source->data<uint8_t>() + from;
  char16_t* chars = target->data<char16_t>() + to;
  return masked::suits(count) ? masked::inflate(bytes, chars, count) : inflate_many(bytes, chars, count);
}

template <char16_t kLargest>
[[gnu::noinline]] KernelResult narrow_many(const char16_t* chars, uint8_t* bytes, int32_t count) {
  return run_in_strips(count, [=](int64_t at, int64_t end) {
    if (wide::suits(end - at)) at = wide::narrow(chars, bytes, kLargest, at, end);
    for (; at < end && end >= kCharsPerVector; at += kCharsPerVector) {
      at = std::min(at, end - kCharsPerVector);
      const __m128i vector = load_vector(chars + at);
      const __m128i excess = _mm_subs_epu16(vector, _mm_set1_epi16(kLargest));
      if (_mm_movemask_epi8(_mm_cmpeq_epi8(excess, _mm_setzero_si128())) != UINT16_MAX) break;
      _mm_storel_epi64(reinterpret_cast<__m128i*>(bytes + at), _mm_packus_epi16(vector, vector));
    }
    for (; at < end && chars[at] <= kLargest; at++) bytes[at] = static_cast<uint8_t>(chars[at]);
    return at;
  });
}

// Stops before the first char above kLargest, and gives how many it has copied.
template <char16_t kLargest>
[[gnu::always_inline]] inline KernelResult narrow(const Array* source, int32_t capacity, int32_t from, Array* target,
                                                  int32_t to, int32_t count) {
  if (!is_in_range(from, count, capacity) || !is_in_range(to, count, length_of(target))) return kDeclined;
  const char16_t* chars = source->data<char16_t>() + from;
  uint8_t* bytes = target->data<uint8_t>() + to;
  return masked::suits(count) ? masked::narrow(chars, bytes, kLargest, count)
                              : narrow_many<kLargest>(chars, bytes, count);
}

// Gives 0 unless all chars fit.
KernelResult compress(const Array* source, int32_t capacity, int32_t from, Array* target, int32_t to, int32_t count) {
  const KernelResult copied = narrow<UINT8_MAX>(source, capacity, from, target, to, count);
  return copied < 0 || copied == count ? copied : 0;
}

// One bit for each letter of the vector at `letters` that is `wanted`: that of its first byte.
template <typename Char>
unsigned places_of(Char wanted, const Char* letters) {
  constexpr unsigned kFirstBytesOfChars = 0x5555;
  const __m128i vector = load_vector(letters);
  if (sizeof(Char) == 1) return _mm_movemask_epi8(_mm_cmpeq_epi8(vector, _mm_set1_epi8(static_cast<char>(wanted))));
  return _mm_movemask_epi8(_mm_cmpeq_epi16(vector, _mm_set1_epi16(static_cast<int16_t>(wanted)))) & kFirstBytesOfChars;
}

// The same for a vector's places from `at` on where the pattern's first and last letters both match. The last vector
// ends where the places do, so in a short text it begins in the array's header.
template <typename Char, typename PatternChar>
[[gnu::always_inline]] inline unsigned candidates_from(const Char* firsts, std::span<const PatternChar> pattern,
                                                       int64_t at, int64_t places_end) {
  static_assert(Array::kElementsOffset >= kVectorSize);
  const int64_t from = std::min<int64_t>(at, places_end - int64_t{kVectorSize / sizeof(Char)});
  const Char* lasts = firsts + pattern.size() - 1;
  const unsigned both = places_of<Char>(pattern.front(), firsts + from) & places_of<Char>(pattern.back(), lasts + from);
  return both >> (at - from) * sizeof(Char);
}

// Gives `places_end` if there is none.
template <typename Char, typename PatternChar>
[[gnu::always_inline]] inline int64_t next_match(const Char* firsts, std::span<const PatternChar> pattern, int64_t at,
                                                 int64_t places_end) {
  for (; at < places_end; at += kVectorSize / sizeof(Char)) {
    unsigned candidates = candidates_from(firsts, pattern, at, places_end);
    if (candidates == 0) [[likely]]
      continue;
    for (; candidates != 0; candidates &= candidates - 1) {
      const int64_t place = at + std::countr_zero(candidates) / sizeof(Char);
      if (pattern.size() <= 2 || std::equal(pattern.begin(), pattern.end(), firsts + place)) return place;
    }
  }
  return places_end;
}

KernelResult index_found(int64_t start, KernelResult offset, int64_t count) {
  if (offset == kInterrupted) return kInterrupted;
  return offset != count ? start + offset : kernel_result(kNotFound);
}

template <typename Char, typename PatternChar>
[[gnu::noinline]] KernelResult search_places(const Char* text, std::span<const PatternChar> pattern, int64_t start,
                                             int64_t places) {
  const auto search = [=](int64_t from, int64_t end) { return next_match(text + start, pattern, from, end); };
  return index_found(start, run_in_strips(places, search, {}, std::ssize(pattern)), places);
}

template <typename Char, typename PatternChar>
KernelResult find_pattern(std::span<const Char> text, std::span<const PatternChar> pattern, int64_t start) {
  constexpr int64_t kStep = kVectorSize / sizeof(Char);
  const int64_t places = std::ssize(text) - std::ssize(pattern) + 1 - start;
  if (places <= 0) return kernel_result(kNotFound);
  // One vector decides most searches of a short text.
  if (places <= kStep) {
    const unsigned candidates = candidates_from(text.data() + start, pattern, 0, places);
    if (candidates == 0) return kernel_result(kNotFound);
    if (pattern.size() <= 2) return start + static_cast<int64_t>(std::countr_zero(candidates) / sizeof(Char));
  }
  return search_places(text.data(), pattern, start, places);
}

template <typename Char, typename PatternChar>
KernelResult index_of(const Array* text, int32_t end, const Array* pattern, int32_t length, int32_t start) {
  if (text == nullptr || pattern == nullptr || length < 1 || start < 0 || end < 0) return kDeclined;
  const std::span<const Char> letters(text->data<Char>(), end);
  const std::span<const PatternChar> wanted(pattern->data<PatternChar>(), length);
  const bool fits = letters.size_bytes() <= size_t(text->length()) && wanted.size_bytes() <= size_t(pattern->length());
  return fits ? find_pattern(letters, wanted, start) : kDeclined;
}

// The last vector begins in the array's header, so what it finds may be no letter.
template <typename Char>
KernelResult find_last(const Array* text, int32_t letter, int32_t from) {
  constexpr int64_t kStep = kVectorSize / sizeof(Char);
  if (text == nullptr) return kDeclined;
  const int64_t count = std::clamp<int64_t>(int64_t{from} + 1, 0, text->length() / sizeof(Char));
  const KernelResult passed = run_in_strips(count, [=](int64_t at, int64_t limit) {
    for (; at < limit; at += kStep) {
      const unsigned places = places_of(static_cast<Char>(letter), text->data<Char>() + count - at - kStep);
      if (places != 0) return std::min<int64_t>(at + kStep - 1 - (std::bit_width(places) - 1) / sizeof(Char), limit);
    }
    return limit;
  });
  return passed == kInterrupted ? kInterrupted : kernel_result(static_cast<int32_t>(count - 1 - passed));
}

// Throws what a loop over the range would.
void check_chars(JavaThread& thread, const Array* chars, int32_t from, int32_t count) {
  if (chars == nullptr) throw_new(thread, KnownClass::NullPointerException);
  if (is_in_range(from, count, chars->length())) return;
  const int32_t index = from < 0 ? from : std::max(from, chars->length());
  throw_new(thread, KnownClass::ArrayIndexOutOfBoundsException, index_out_of_bounds_message(index, chars->length()));
}

}  // namespace

KernelResult strings_equal(const Array* a, const Array* b) {
  if (a == nullptr || b == nullptr) return kDeclined;
  return a->length() == b->length() ? have_equal_elements(a, b, a->length()) : 0;
}

KernelResult latin1_compare(const Array* a, const Array* b) { return compare<uint8_t>(a, b); }

KernelResult utf16_compare(const Array* a, const Array* b) { return compare<char16_t>(a, b); }

KernelResult mixed_compare(const Array* a, const Array* b, int32_t a_length, int32_t b_length) {
  if (!is_in_range(0, a_length, length_of(a)) || !is_in_range(0, b_length, char_count(b))) return kDeclined;
  const uint8_t* bytes = a->data<uint8_t>();
  const char16_t* chars = b->data<char16_t>();
  const int32_t common = std::min(a_length, b_length);
  const KernelResult at = run_in_strips(common, [=](int64_t from, int64_t end) {
    if (wide::suits(end - from)) from = wide::skip_equal(bytes, chars, from, end);
    return std::mismatch(bytes + from, bytes + end, chars + from).first - bytes;
  });
  if (at == kInterrupted) return kInterrupted;
  return kernel_result(at == common ? a_length - b_length : bytes[at] - chars[at]);
}

KernelResult latin1_index_of(const Array* text, int32_t end, const Array* pattern, int32_t length, int32_t start) {
  return index_of<uint8_t, uint8_t>(text, end, pattern, length, start);
}

KernelResult utf16_index_of(const Array* text, int32_t end, const Array* pattern, int32_t length, int32_t start) {
  return index_of<char16_t, char16_t>(text, end, pattern, length, start);
}

KernelResult utf16_index_of_latin1(const Array* text, int32_t end, const Array* pattern, int32_t length,
                                   int32_t start) {
  return index_of<char16_t, uint8_t>(text, end, pattern, length, start);
}

KernelResult utf16_index_of_char(const Array* text, int32_t letter, int32_t start, int32_t end) {
  if (start < 0 || end < 0 || end > char_count(text)) return kDeclined;
  const auto wanted = static_cast<char16_t>(letter);
  if (wanted != letter) return kernel_result(kNotFound);
  if (start >= end) return kernel_result(kNotFound);
  const char16_t* chars = text->data<char16_t>() + start;
  const KernelResult at = run_in_strips(end - start, [=](int64_t from, int64_t limit) {
    if (wide::suits(limit - from)) from = wide::skip_others(chars, wanted, from, limit);
    return next_match<char16_t, char16_t>(chars, {&wanted, 1}, from, limit);
  });
  return index_found(start, at, end - start);
}

KernelResult latin1_index_of_char(const Array* text, int32_t letter, int32_t start, int32_t end) {
  if (start >= end) return kernel_result(kNotFound);
  if (start < 0 || end > length_of(text)) return kDeclined;
  const uint8_t* letters = text->data<uint8_t>() + start;
  // One vector ends where the text does, and may begin in the array's header.
  if (const int32_t count = end - start; count <= kVectorBytes) {
    const unsigned places = places_of<uint8_t>(letter, letters + count - kVectorBytes) >> (kVectorBytes - count);
    return places != 0 ? start + std::countr_zero(places) : kernel_result(kNotFound);
  }
  // A separator is often near.
  if (const unsigned places = places_of<uint8_t>(letter, letters)) return start + std::countr_zero(places);
  const KernelResult at = run_in_strips(end - start, [=](int64_t from, int64_t limit) {
    const auto* found = static_cast<const uint8_t*>(std::memchr(letters + from, letter, limit - from));
    return found != nullptr ? found - letters : limit;
  });
  return index_found(start, at, end - start);
}

KernelResult latin1_last_index_of_char(const Array* text, int32_t letter, int32_t from) {
  return letter == static_cast<uint8_t>(letter) ? find_last<uint8_t>(text, letter, from) : kernel_result(kNotFound);
}

KernelResult utf16_last_index_of_char(const Array* text, int32_t letter, int32_t from) {
  return letter == static_cast<char16_t>(letter) ? find_last<char16_t>(text, letter, from) : kDeclined;
}

KernelResult count_positives(const Array* bytes, int32_t start, int32_t count) {
  if (!is_in_range(start, count, length_of(bytes))) return kDeclined;
  const int8_t* values = bytes->data<int8_t>() + start;
  return run_in_strips(count, [=](int64_t at, int64_t end) -> int64_t {
    if (wide::suits(end - at)) at = wide::skip_positives(values, at, end);
    for (; at <= end - kVectorBytes; at += kVectorBytes) {
      const unsigned negatives = _mm_movemask_epi8(load_vector(values + at));
      if (negatives != 0) return at + std::countr_zero(negatives);
    }
    return std::find_if(values + at, values + end, [](int8_t value) { return value < 0; }) - values;
  });
}

KernelResult has_negatives(const Array* bytes, int32_t start, int32_t count) {
  const KernelResult positives = count_positives(bytes, start, count);
  return positives < 0 ? positives : positives != count;
}

KernelResult inflate_to_chars(const Array* source, int32_t from, Array* target, int32_t to, int32_t count) {
  return inflate(source, from, target, length_of(target), to, count);
}

KernelResult inflate_to_bytes(const Array* source, int32_t from, Array* target, int32_t to, int32_t count) {
  return inflate(source, from, target, char_count(target), to, count);
}

KernelResult copy_to_chars(const Array* source, int32_t from, int32_t end, Array* target, int32_t to) {
  if (from >= end) return 0;
  if (from < 0 || end > char_count(source) || !is_in_range(to, end - from, length_of(target))) return kDeclined;
  const KernelResult copied = run_in_strips(end - from, [=](int64_t at, int64_t limit) {
    copy_whole_elements(target->data<char16_t>() + to + at, source->data<char16_t>() + from + at,
                        (limit - at) * sizeof(char16_t));
    return limit;
  });
  return copied == kInterrupted ? kInterrupted : 0;
}

Ref chars_to_new_bytes(JavaThread& thread, Ref chars, int32_t from, int32_t count) {
  constexpr int32_t kMaxLength = INT32_MAX / sizeof(char16_t);
  if (count < 0) throw_new(thread, KnownClass::NegativeArraySizeException);
  if (count > kMaxLength) {
    throw_formatted(thread, KnownClass::OutOfMemoryError, "UTF16 String size is {}, should be less than {}", count,
                    kMaxLength);
  }
  HandleScope scope(thread);
  const Handle<Array> source = scope.keep(decode<Array>(chars));
  if (count > 0) check_chars(thread, source.get(), from, count);
  const Handle<Array> bytes =
      scope.keep(new_array(thread, primitive_array_class(BasicType::Byte), count * static_cast<int>(sizeof(char16_t))));
  for_each_strip(thread, bytes->length(), [&](size_t first, size_t size) {
    copy_whole_elements(bytes->data<uint8_t>() + first, source->data<char16_t>() + from + first / sizeof(char16_t),
                        size);
  });
  return encode(bytes.get());
}

KernelResult encode_chars_as_ascii(const Array* source, int32_t from, Array* target, int32_t to, int32_t count) {
  return narrow<INT8_MAX>(source, length_of(source), from, target, to, count);
}

KernelResult encode_chars_as_latin1(const Array* source, int32_t from, Array* target, int32_t to, int32_t count) {
  return narrow<UINT8_MAX>(source, length_of(source), from, target, to, count);
}

KernelResult encode_bytes_as_latin1(const Array* source, int32_t from, Array* target, int32_t to, int32_t count) {
  return narrow<UINT8_MAX>(source, char_count(source), from, target, to, count);
}

KernelResult compress_chars(const Array* source, int32_t from, Array* target, int32_t to, int32_t count) {
  return compress(source, length_of(source), from, target, to, count);
}

KernelResult compress_bytes(const Array* source, int32_t from, Array* target, int32_t to, int32_t count) {
  return compress(source, char_count(source), from, target, to, count);
}

}  // namespace minispot::kernels
