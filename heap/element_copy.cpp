// Every move here is at least as wide as an element can be for that size, and is placed from an end of the range or
// from an aligned address. So it starts and ends between elements. The accesses are volatile, or the compiler could
// turn them into memmove again.
#include "heap/element_copy.h"

#include <byteswap.h>
#include <immintrin.h>

#include "base/flags.h"
#include "heap/card_table.h"

namespace minispot {
namespace {

template <size_t kBytes>
struct UnitOf {
  // A typedef, since GCC drops these attributes from an alias that depends on a template's parameter.
  typedef uint8_t Type __attribute__((vector_size(kBytes), aligned(1)));  // NOLINT(modernize-use-using)
};

// From this size on, the processor's string instructions beat a loop.
constexpr size_t kLeastStringBytes = 4096;
// From this size on, it pays to write each cache line by one store.
constexpr size_t kLeastLineBytes = 1024;

// kCount units of kBytes, held in registers.
template <size_t kBytes, size_t kCount = 1>
class Piece {
 public:
  static constexpr size_t kSize = kBytes * kCount;

  [[gnu::always_inline]] explicit Piece(const uint8_t* from) {
#pragma GCC unroll 4
    for (size_t i = 0; i < kCount; i++) units_[i] = *reinterpret_cast<const volatile Unit*>(from + i * kBytes);
  }

  [[gnu::always_inline]] void store(uint8_t* to) const {
#pragma GCC unroll 4
    for (size_t i = 0; i < kCount; i++) *reinterpret_cast<volatile Unit*>(to + i * kBytes) = units_[i];
  }

 private:
  using Unit = typename UnitOf<kBytes>::Type;
  Unit units_[kCount];
};

// For a size from one piece to two.
template <typename Piece>
[[gnu::always_inline]] inline void copy_both_ends(uint8_t* to, const uint8_t* from, size_t bytes) {
  const Piece first(from);
  const Piece last(from + bytes - Piece::kSize);
  first.store(to);
  last.store(to + bytes - Piece::kSize);
}

bool starts_inside(const void* address, const void* range, size_t bytes) {
  return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(range) < bytes;
}

// For a size of two vectors or more. The loops store to aligned addresses. The ends that they leave are read first and
// written last, since the loop may overwrite their source.
template <size_t kVectorBytes>
[[gnu::always_inline]] inline void copy_vectors(uint8_t* to, const uint8_t* from, size_t bytes) {
  using Vector = Piece<kVectorBytes>;
  using Stride = Piece<kVectorBytes, 4>;
  if (bytes <= Stride::kSize) return copy_both_ends<Piece<kVectorBytes, 2>>(to, from, bytes);
  if (bytes <= 2 * Stride::kSize) return copy_both_ends<Stride>(to, from, bytes);
  if (starts_inside(to, from, bytes)) {
    const Stride first(from);
    const Vector last(from + bytes - Vector::kSize);
    size_t end = bytes - reinterpret_cast<uintptr_t>(to + bytes) % Vector::kSize;
    for (; end > Stride::kSize; end -= Stride::kSize)
      Stride(from + end - Stride::kSize).store(to + end - Stride::kSize);
    first.store(to);
    last.store(to + bytes - Vector::kSize);
  } else {
    const Vector first(from);
    const Stride last(from + bytes - Stride::kSize);
    size_t start = -reinterpret_cast<uintptr_t>(to) % Vector::kSize;
    for (; start < bytes - Stride::kSize; start += Stride::kSize) Stride(from + start).store(to + start);
    last.store(to + bytes - Stride::kSize);
    first.store(to);
  }
}

[[gnu::target("avx512f"), gnu::noinline]] void copy_whole_lines(uint8_t* to, const uint8_t* from, size_t bytes) {
  copy_vectors<kCacheLine>(to, from, bytes);
}

[[gnu::target("avx2"), gnu::noinline]] void copy_with_avx(uint8_t* to, const uint8_t* from, size_t bytes) {
  copy_vectors<32>(to, from, bytes);
}

[[gnu::noinline]] void copy_with_sse(uint8_t* to, const uint8_t* from, size_t bytes) {
  copy_vectors<16>(to, from, bytes);
}

// `rep movsq` keeps each of its words whole. The ranges do not overlap.
[[gnu::noinline]] void copy_as_string(uint8_t* to, const uint8_t* from, size_t bytes) {
  using Line = Piece<16, kCacheLine / 16>;
  Line(from).store(to);
  Line(from + bytes - Line::kSize).store(to + bytes - Line::kSize);
  const size_t start = -reinterpret_cast<uintptr_t>(to) % Line::kSize;
  size_t words = (bytes - start) / sizeof(uint64_t);
  to += start;
  from += start;
  asm volatile("rep movsq" : "+D"(to), "+S"(from), "+c"(words) : : "memory");
}

// AMD's string instructions slow to a crawl at some distances between the two ranges.
bool suits_a_string(const uint8_t* to, const uint8_t* from, size_t bytes) {
  return bytes >= kLeastStringBytes && __builtin_cpu_is("intel") && !starts_inside(to, from, bytes) &&
         !starts_inside(from, to, bytes);
}

// Returns how many bytes it has done. It goes upward.
[[gnu::target("ssse3")]] size_t copy_swapped_vectors(uint8_t* to, const uint8_t* from, size_t bytes,
                                                     size_t element_size) {
  const __m128i places = _mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  const __m128i mirrored = places ^ _mm_set1_epi8(static_cast<char>(element_size - 1));
  const size_t whole = align_down(bytes, sizeof(__m128i));
#pragma GCC unroll 4
  for (size_t at = 0; at < whole; at += sizeof(__m128i)) {
    const __m128i vector = _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + at));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to + at), _mm_shuffle_epi8(vector, mirrored));
  }
  return whole;
}

template <typename Element, typename Swap>
void copy_swapped(void* to, const void* from, size_t bytes, Swap swap) {
  struct [[gnu::packed]] Unaligned {
    Element value;
  };
  auto* target = static_cast<volatile Unaligned*>(to);
  const auto* source = static_cast<const volatile Unaligned*>(from);
  const size_t count = bytes / sizeof(Element);
  if (starts_inside(to, from, bytes)) {
    for (size_t i = count; i-- > 0;) target[i].value = swap(source[i].value);
  } else {
    const size_t done =
        copy_swapped_vectors(static_cast<uint8_t*>(to), static_cast<const uint8_t*>(from), bytes, sizeof(Element));
    for (size_t i = done / sizeof(Element); i < count; i++) target[i].value = swap(source[i].value);
  }
}

}  // namespace

void copy_whole_elements(void* to, const void* from, size_t bytes) {
  auto* target = static_cast<uint8_t*>(to);
  const auto* source = static_cast<const uint8_t*>(from);
  if (bytes < 16) {
    if (bytes >= 8) return copy_both_ends<Piece<8>>(target, source, bytes);
    if (bytes >= 4) return copy_both_ends<Piece<4>>(target, source, bytes);
    if (bytes >= 2) return copy_both_ends<Piece<2>>(target, source, bytes);
    if (bytes == 1) *target = *source;
    return;
  }
  if (bytes <= 32) return copy_both_ends<Piece<16>>(target, source, bytes);
  if (bytes <= 64) return copy_both_ends<Piece<16, 2>>(target, source, bytes);
  if (suits_a_string(target, source, bytes)) return copy_as_string(target, source, bytes);
  // The first processors with AVX-512, which lack this part, slow their clock for it.
  if (bytes >= kLeastLineBytes && flags.UseAVX >= 3 && __builtin_cpu_supports("avx512vbmi2"))
    return copy_whole_lines(target, source, bytes);
  if (flags.UseAVX >= 2 && __builtin_cpu_supports("avx2")) return copy_with_avx(target, source, bytes);
  copy_with_sse(target, source, bytes);
}

void copy_references(void* to, const void* from, size_t bytes) {
  copy_whole_elements(to, from, bytes);
  mark_cards(to, bytes);
}

void note_references_written(const void* start, size_t bytes) { mark_cards(start, bytes); }

void copy_swapped_elements(void* to, const void* from, size_t bytes, size_t element_size) {
  switch (element_size) {
    case sizeof(uint16_t): return copy_swapped<uint16_t>(to, from, bytes, [](uint16_t it) { return bswap_16(it); });
    case sizeof(uint32_t): return copy_swapped<uint32_t>(to, from, bytes, [](uint32_t it) { return bswap_32(it); });
    default: return copy_swapped<uint64_t>(to, from, bytes, [](uint64_t it) { return bswap_64(it); });
  }
}

void fill_whole_elements(void* to, uint8_t byte, size_t bytes) {
  using Line = Piece<16, kCacheLine / 16>;
  alignas(uint64_t) uint8_t pattern[Line::kSize];
  std::memset(pattern, byte, sizeof(pattern));
  if (bytes <= Line::kSize) return copy_whole_elements(to, pattern, bytes);
  auto* target = static_cast<uint8_t*>(to);
  const Line line(pattern);
  line.store(target);
  line.store(target + bytes - Line::kSize);
  size_t start = -reinterpret_cast<uintptr_t>(to) % Line::kSize;
  if (bytes < kLeastStringBytes) {
    for (; start < bytes - Line::kSize; start += Line::kSize) line.store(target + start);
    return;
  }
  size_t words = (bytes - start) / sizeof(uint64_t);
  target += start;
  asm volatile("rep stosq" : "+D"(target), "+c"(words) : "a"(*reinterpret_cast<uint64_t*>(pattern)) : "memory");
}

}  // namespace minispot
