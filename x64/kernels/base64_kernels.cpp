// A group is three bytes, or four letters of six bits each (RFC 4648). With AVX2 a vector does eight groups.
// Multiplications move the bits, since it has no shifts by a different count for each 16-bit lane.
#include "x64/kernels/base64_kernels.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "x64/cpu_features.h"
#include "x64/kernels/bytes.h"
#include "x64/kernels/wide_vectors.h"

namespace minispot::kernels {
namespace {

constexpr int64_t kGroupBytes = 3;
constexpr int64_t kGroupLetters = 4;
constexpr int64_t kGroupsInVector = kWideBytes / kGroupLetters;
constexpr int kLetterBits = 6;
constexpr uint8_t kForeign = UINT8_MAX;

constexpr int kLastValue = 63;

// The short tables are for the processor's shuffle. A letter's row and column are its upper and lower four bits.
struct Alphabet {
  using Table = std::array<uint8_t, kVectorSize>;

  constexpr explicit Alphabet(std::string_view all) : letters(all) {
    values.fill(kForeign);
    for (int value = 0; value <= kLastValue; value++) {
      const char letter = letters[value];
      values[letter] = value;
      to_letter[value < 26 ? 0 : std::max(value - 50, 1)] = letter - value;
      rows_in_column[letter % 16] |= 1 << letter / 16;
      if (value != kLastValue) to_value[letter / 16] = value - letter;
    }
  }

  std::string_view letters;
  std::array<uint8_t, UINT8_MAX + 1> values{};
  Table to_letter{};       // What is added to a value: for the capitals, the small letters, and each one after those.
  Table to_value{};        // What is added to a letter, by its row. Only the last letter differs from its row.
  Table rows_in_column{};  // A bit for each that has a letter there.
};

constexpr Alphabet kBasicAlphabet("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/");
constexpr Alphabet kUrlAlphabet("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_");

[[gnu::target("avx2")]] __m256i each_byte(int value) { return _mm256_set1_epi8(static_cast<char>(value)); }

// Of 24 bytes. The first half has the first 16, and the second the last 16.
[[gnu::target("avx2")]] __m256i split_into_values(const uint8_t* bytes) {
  const __m256i halves =
      _mm256_setr_m128i(load_vector(bytes), load_vector(bytes + kGroupsInVector * kGroupBytes - kVectorSize));
  // Each group becomes two 16-bit numbers: its first two bytes, and its last two.
  const __m256i pairs = _mm256_shuffle_epi8(
      halves, _mm256_setr_m128i(_mm_setr_epi8(1, 0, 2, 1, 4, 3, 5, 4, 7, 6, 8, 7, 10, 9, 11, 10),
                                _mm_setr_epi8(5, 4, 6, 5, 8, 7, 9, 8, 11, 10, 12, 11, 14, 13, 15, 14)));
  const __m256i even = _mm256_mulhi_epu16(pairs & _mm256_set1_epi32(0x0fc0'fc00), _mm256_set1_epi32(1 << 26 | 1 << 6));
  const __m256i odd = _mm256_mullo_epi16(pairs & _mm256_set1_epi32(0x003f'03f0), _mm256_set1_epi32(1 << 24 | 1 << 4));
  return even | odd;
}

[[gnu::target("avx2")]] int64_t encode_groups(const uint8_t* bytes, uint8_t* text, const Alphabet& alphabet, int64_t at,
                                              int64_t end) {
  const __m256i table = in_both_halves(load_vector(&alphabet.to_letter));
  // The last vector overlaps the one before it.
  for (; at < end && end >= kGroupsInVector; at += kGroupsInVector) {
    at = std::min(at, end - kGroupsInVector);
    const __m256i values = split_into_values(bytes + at * kGroupBytes);
    const __m256i places =
        _mm256_sub_epi8(_mm256_subs_epu8(values, each_byte(51)), _mm256_cmpgt_epi8(values, each_byte(25)));
    store_wide(text + at * kGroupLetters, _mm256_add_epi8(values, _mm256_shuffle_epi8(table, places)));
  }
  for (; at < end; at++) {
    const uint8_t* group = bytes + at * kGroupBytes;
    const uint32_t bits = group[0] << 2 * kBitsPerByte | group[1] << kBitsPerByte | group[2];
    for (int i = 0; i < kGroupLetters; i++)
      text[at * kGroupLetters + i] = alphabet.letters[(bits >> (kGroupLetters - 1 - i) * kLetterBits) % 64];
  }
  return end;
}

[[gnu::target("avx2")]] void store_joined(uint8_t* bytes, __m256i values) {
  const __m256i pairs = _mm256_maddubs_epi16(values, _mm256_set1_epi16(1 << 8 | 1 << kLetterBits));
  const __m256i groups = _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 1 << 2 * kLetterBits));
  const __m256i halves =
      _mm256_shuffle_epi8(groups, in_both_halves(_mm_setr_epi8(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, 0, 0, 0, 0)));
  const __m256i joined = _mm256_permutevar8x32_epi32(halves, _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 0, 0));
  store_vector(bytes, _mm256_castsi256_si128(joined));
  _mm_storel_epi64(reinterpret_cast<__m128i*>(bytes + kVectorSize), _mm256_extracti128_si256(joined, 1));
}

[[gnu::target("avx2")]] int64_t decode_groups(const uint8_t* text, uint8_t* bytes, const Alphabet& alphabet, int64_t at,
                                              int64_t end) {
  const __m256i to_value = in_both_halves(load_vector(&alphabet.to_value));
  const __m256i rows_in_column = in_both_halves(load_vector(&alphabet.rows_in_column));
  const __m256i bit_of_row = _mm256_set1_epi64x(static_cast<int64_t>(0x8040'2010'0804'0201));
  const __m256i last = each_byte(alphabet.letters[kLastValue]);
  for (; at + kGroupsInVector <= end; at += kGroupsInVector) {
    const __m256i letters = load_wide(text + at * kGroupLetters);
    const __m256i rows = _mm256_srli_epi16(letters, 4) & each_byte(15);
    // A shuffle gives 0 for a letter that is not ASCII.
    const __m256i known = _mm256_shuffle_epi8(rows_in_column, letters) & _mm256_shuffle_epi8(bit_of_row, rows);
    if (_mm256_movemask_epi8(_mm256_cmpeq_epi8(known, __m256i{})) != 0) break;
    const __m256i values = _mm256_add_epi8(letters, _mm256_shuffle_epi8(to_value, rows));
    store_joined(bytes + at * kGroupBytes, (values | _mm256_cmpeq_epi8(letters, last)) & each_byte(kLastValue));
  }
  for (; at < end; at++) {
    uint32_t bits = 0;
    for (const uint8_t letter : std::span(text + at * kGroupLetters, kGroupLetters)) {
      if (alphabet.values[letter] == kForeign) return at;
      bits = bits << kLetterBits | alphabet.values[letter];
    }
    for (int i = 0; i < kGroupBytes; i++) bytes[at * kGroupBytes + i] = bits >> (kGroupBytes - 1 - i) * kBitsPerByte;
  }
  return end;
}

// AVX-512 looks bytes up in tables that are long enough for a whole alphabet.
constexpr int64_t kGroupsIn512Bits = sizeof(__m512i) / kGroupLetters;

template <typename Place>
constexpr std::array<uint8_t, sizeof(__m512i)> byte_order(Place place_of) {
  std::array<uint8_t, sizeof(__m512i)> order{};
  for (int i = 0; i < std::ssize(order); i++) order[i] = place_of(i);
  return order;
}

[[FOR_AVX512]] __m512i look_up(__m512i table, __m512i places) {
  return _mm512_maskz_permutexvar_epi8(UINT64_MAX, places, table);
}

// It leaves the groups near the end.
[[FOR_AVX512]] int64_t encode_with_avx512(const uint8_t* bytes, uint8_t* text, const Alphabet& alphabet, int64_t at,
                                          int64_t end) {
  // Each group becomes a little-endian word, from which the four values are cut at these bits.
  static constexpr auto kIntoWords = byte_order([](int i) { return i / 4 * 3 + 2 - i % 4 % 3; });
  static constexpr auto kBits = byte_order([](int i) { return i % 8 / 4 * 32 + (3 - i % 4) * kLetterBits; });
  const __m512i letters = _mm512_loadu_si512(alphabet.letters.data());
  for (; (end - at) * kGroupBytes >= std::ssize(kBits); at += kGroupsIn512Bits) {
    const __m512i words = look_up(_mm512_loadu_si512(bytes + at * kGroupBytes), _mm512_loadu_si512(&kIntoWords));
    const __m512i values = _mm512_maskz_multishift_epi64_epi8(UINT64_MAX, _mm512_loadu_si512(&kBits), words);
    _mm512_storeu_si512(text + at * kGroupLetters, look_up(letters, values));
  }
  return at;
}

// It leaves the groups near the end, and those near a foreign letter.
[[FOR_AVX512]] int64_t decode_with_avx512(const uint8_t* text, uint8_t* bytes, const Alphabet& alphabet, int64_t at,
                                          int64_t end) {
  static constexpr auto kOutOfWords = byte_order([](int i) { return i / 3 * 4 + 2 - i % 3; });
  const __m512i low_values = _mm512_loadu_si512(alphabet.values.data());
  const __m512i high_values = _mm512_loadu_si512(alphabet.values.data() + sizeof(__m512i));
  for (; at + kGroupsIn512Bits <= end; at += kGroupsIn512Bits) {
    const __m512i letters = _mm512_loadu_si512(text + at * kGroupLetters);
    const __m512i values = _mm512_permutex2var_epi8(low_values, letters, high_values);
    if (_mm512_movepi8_mask(letters | values) != 0) break;
    const __m512i pairs = _mm512_maddubs_epi16(values, _mm512_set1_epi16(1 << 8 | 1 << kLetterBits));
    const __m512i words = _mm512_madd_epi16(pairs, _mm512_set1_epi32(1 << 16 | 1 << 2 * kLetterBits));
    _mm512_mask_storeu_epi8(bytes + at * kGroupBytes, (uint64_t{1} << kGroupsIn512Bits * kGroupBytes) - 1,
                            look_up(words, _mm512_loadu_si512(&kOutOfWords)));
  }
  return at;
}

const Alphabet& alphabet_for(int32_t is_for_url) { return is_for_url != 0 ? kUrlAlphabet : kBasicAlphabet; }

}  // namespace

KernelResult base64_encode(Object* /*encoder*/, const Array* bytes, int32_t start, int32_t end, Array* text, int32_t to,
                           int32_t is_for_url) {
  if (bytes == text || start < 0 || start > end || end > length_of(bytes) || (end - start) % kGroupBytes != 0)
    return kDeclined;
  const int64_t groups = (end - start) / kGroupBytes;
  if (to < 0 || to + groups * kGroupLetters > length_of(text)) return kDeclined;
  const KernelResult reached = run_in_strips(groups, [=](int64_t from, int64_t limit) {
    const uint8_t* source = bytes->data<uint8_t>() + start;
    uint8_t* letters = text->data<uint8_t>() + to;
    const Alphabet& alphabet = alphabet_for(is_for_url);
    if (cpu_features().avx512) from = encode_with_avx512(source, letters, alphabet, from, limit);
    return encode_groups(source, letters, alphabet, from, limit);
  });
  return reached == kInterrupted ? kInterrupted : 0;
}

// The array may be too short for all groups, if some are padding or foreign.
KernelResult base64_decode(Object* /*decoder*/, const Array* text, int32_t start, int32_t end, Array* bytes, int32_t to,
                           int32_t is_for_url) {
  if (bytes == text || start < 0 || start > end || end > length_of(text) || to < 0 || to > length_of(bytes))
    return kDeclined;
  const int64_t groups = std::min((end - start) / kGroupLetters, (bytes->length() - to) / kGroupBytes);
  const KernelResult reached = run_in_strips(groups, [=](int64_t from, int64_t limit) {
    const uint8_t* letters = text->data<uint8_t>() + start;
    uint8_t* target = bytes->data<uint8_t>() + to;
    const Alphabet& alphabet = alphabet_for(is_for_url);
    if (cpu_features().avx512) from = decode_with_avx512(letters, target, alphabet, from, limit);
    return decode_groups(letters, target, alphabet, from, limit);
  });
  return reached == kInterrupted ? kInterrupted : reached * kGroupBytes;
}

}  // namespace minispot::kernels
