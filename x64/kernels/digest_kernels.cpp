// SHA-1 and SHA-256 go four rounds at a time. A vector holds four words of the schedule, and the last four vectors make
// the next one.
#include "x64/kernels/digest_kernels.h"

#include <immintrin.h>

#include <algorithm>
#include <array>
#include <utility>

#include "runtime/classes/class.h"
#include "runtime/classes/known_fields.h"
#include "x64/kernels/bytes.h"

namespace minispot::kernels {
namespace {

constexpr int32_t kDigestBlockSize = 64;
constexpr int kWindow = kDigestBlockSize / kVectorSize;
constexpr size_t kSha512Rounds = 80;
constexpr int kWordsInVector = 4;
constexpr int kReversedWords = _MM_SHUFFLE(0, 1, 2, 3);

// The first 32 bits of the fractional part, found bit by bit in fixed point.
constexpr uint32_t cube_root_fraction(uint32_t number) {
  constexpr int kFractionBits = 32;
  constexpr int kHighestBit = kFractionBits + 4;
  __uint128_t root = 0;
  for (uint64_t bit = uint64_t{1} << kHighestBit; bit != 0; bit >>= 1) {
    const __uint128_t trial = root | bit;
    if (trial * trial * trial <= __uint128_t{number} << 3 * kFractionBits) root = trial;
  }
  return static_cast<uint32_t>(root);
}

// From the first 64 primes.
constexpr auto kSha256Constants = [] {
  std::array<uint32_t, 64> constants{};
  size_t count = 0;
  for (uint32_t number = 2; count < constants.size(); number++) {
    uint32_t divisor = 2;
    while (number % divisor != 0) divisor++;
    if (divisor == number) constants[count++] = cube_root_fraction(number);
  }
  return constants;
}();

struct Sha1 {
  static constexpr int kGroups = 20;
  static constexpr int kGroupsPerFunction = 5;

  template <int kGroup>
  [[gnu::target("sha,sse4.1"), gnu::always_inline]] inline void do_group() {
    __m128i& words = schedule[kGroup % kWindow];
    if constexpr (kGroup >= kWindow) {
      const __m128i mixed =
          _mm_sha1msg1_epu32(words, schedule[(kGroup + 1) % kWindow]) ^ schedule[(kGroup + 2) % kWindow];
      words = _mm_sha1msg2_epu32(mixed, schedule[(kGroup + 3) % kWindow]);
    }
    const __m128i input = kGroup == 0 ? _mm_add_epi32(source_of_e, words) : _mm_sha1nexte_epu32(source_of_e, words);
    source_of_e = abcd;
    abcd = _mm_sha1rnds4_epu32(abcd, input, kGroup / kGroupsPerFunction);
  }

  template <int... kAll>
  [[gnu::target("sha,sse4.1"), gnu::always_inline]] inline void do_groups(std::integer_sequence<int, kAll...> /*all*/) {
    (do_group<kAll>(), ...);
  }

  __m128i abcd;
  __m128i source_of_e;  // e itself at first, and then the abcd of four rounds ago
  __m128i schedule[kWindow];
};

[[gnu::target("sha,sse4.1")]] void compress_sha1(uint32_t* state, const uint8_t* block) {
  const __m128i first_abcd = _mm_shuffle_epi32(load_vector(state), kReversedWords);
  const __m128i first_e = _mm_set_epi32(static_cast<int>(state[kWordsInVector]), 0, 0, 0);
  Sha1 sha{first_abcd, first_e, {}};
#pragma GCC unroll 4
  for (int i = 0; i < kWindow; i++) {
    sha.schedule[i] = _mm_shuffle_epi32(load_big_endian_words(block + i * kVectorSize), kReversedWords);
  }
  sha.do_groups(std::make_integer_sequence<int, Sha1::kGroups>());
  store_vector(state, _mm_shuffle_epi32(_mm_add_epi32(sha.abcd, first_abcd), kReversedWords));
  state[kWordsInVector] = _mm_extract_epi32(_mm_sha1nexte_epu32(sha.source_of_e, first_e), kWordsInVector - 1);
}

// The last three words of `older`, and the first of `newer`. Unlike _mm_alignr_epi8, this compiles without
// optimization.
[[gnu::target("ssse3")]] __m128i words_from_second(__m128i older, __m128i newer) {
  return __m128i(__builtin_shufflevector(__v4si(older), __v4si(newer), 1, 2, 3, 4));
}

// The names list the words from the highest lane down.
[[gnu::target("sha,sse4.1")]] void compress_sha256(uint32_t* state, const uint8_t* block) {
  const __m128i abcd = _mm_shuffle_epi32(load_vector(state), kReversedWords);
  const __m128i efgh = _mm_shuffle_epi32(load_vector(state + kWordsInVector), kReversedWords);
  __m128i abef = _mm_unpackhi_epi64(efgh, abcd);
  __m128i cdgh = _mm_unpacklo_epi64(efgh, abcd);
  __m128i schedule[kWindow];
#pragma GCC unroll 16
  for (size_t group = 0; group < kSha256Constants.size() / kWordsInVector; group++) {
    __m128i& words = schedule[group % kWindow];
    if (group < kWindow) {
      words = load_big_endian_words(block + group * kVectorSize);
    } else {
      const __m128i newest = schedule[(group + 3) % kWindow];
      const __m128i seven_back = words_from_second(schedule[(group + 2) % kWindow], newest);
      const __m128i mixed = _mm_sha256msg1_epu32(words, schedule[(group + 1) % kWindow]);
      words = _mm_sha256msg2_epu32(_mm_add_epi32(mixed, seven_back), newest);
    }
    const __m128i input = _mm_add_epi32(words, load_vector(&kSha256Constants[group * kWordsInVector]));
    cdgh = _mm_sha256rnds2_epu32(cdgh, abef, input);
    abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_unpackhi_epi64(input, input));
  }
  store_vector(state, _mm_shuffle_epi32(_mm_add_epi32(abcd, _mm_unpackhi_epi64(cdgh, abef)), kReversedWords));
  store_vector(state + kWordsInVector,
               _mm_shuffle_epi32(_mm_add_epi32(efgh, _mm_unpacklo_epi64(cdgh, abef)), kReversedWords));
}

template <auto kCompress>
KernelResult add_block(Object* digest, const Array* bytes, int32_t start) {
  static const int32_t state_offset = find_field_offset(*digest->klass(), "state");
  if (!is_in_range(start, kDigestBlockSize, length_of(bytes))) return kDeclined;
  kCompress(digest->get_ref<Array>(state_offset)->data<uint32_t>(), bytes->data<uint8_t>() + start);
  return 0;
}

uint64_t mix(uint64_t word, int first, int second, uint64_t third) {
  return std::rotr(word, first) ^ std::rotr(word, second) ^ third;
}

// After FIPS 180-4. The letters change places by their index, which costs nothing once the loop is unrolled.
[[gnu::target("bmi,bmi2")]] void compress_sha512(uint64_t* state, const uint8_t* block, const uint64_t* constants) {
  constexpr size_t kLetters = 8;
  constexpr size_t kWords = 16;
  std::array<uint64_t, kLetters> letters;
  std::array<uint64_t, kWords> words;
  std::copy_n(state, kLetters, letters.begin());
  for (size_t i = 0; i < kWords; i++) words[i] = __builtin_bswap64(load_word(block + i * sizeof(uint64_t)));
  for (size_t first = 0; first < kSha512Rounds; first += kWords) {
#pragma GCC unroll 16
    for (size_t i = 0; i < kWords; i++) {
      const auto letter = [&](char name) -> uint64_t& { return letters[(name - 'a' - i) % kLetters]; };
      const uint64_t a = letter('a');
      const uint64_t e = letter('e');
      const uint64_t choice = (e & letter('f')) ^ (~e & letter('g'));
      const uint64_t majority = letter('b') ^ ((a ^ letter('b')) & (letter('b') ^ letter('c')));
      const uint64_t sum = letter('h') + constants[first + i] + words[i] + choice + mix(e, 14, 18, std::rotr(e, 41));
      letter('d') += sum;
      letter('h') = sum + majority + mix(a, 28, 34, std::rotr(a, 39));
      if (first + kWords == kSha512Rounds) continue;
      const uint64_t early = words[(i + 1) % kWords];
      const uint64_t late = words[(i + 14) % kWords];
      words[i] += words[(i + 9) % kWords] + mix(early, 1, 8, early >> 7) + mix(late, 19, 61, late >> 6);
    }
  }
  for (size_t i = 0; i < kLetters; i++) state[i] += letters[i];
}

}  // namespace

KernelResult sha512_block(Object* digest, const Array* bytes, int32_t start) {
  static Class& holder = *digest->klass()->super;  // Each size of digest is a class of its own.
  static const int32_t state_offset = find_field_offset(holder, "state");
  static const int32_t constants_offset = find_field_offset(holder, "ROUND_CONSTS");
  if (!is_in_range(start, 2 * kDigestBlockSize, length_of(bytes))) return kDeclined;
  compress_sha512(digest->get_ref<Array>(state_offset)->data<uint64_t>(), bytes->data<uint8_t>() + start,
                  holder.mirror()->get_ref<Array>(constants_offset)->data<uint64_t>());
  return 0;
}

KernelResult sha1_block(Object* digest, const Array* bytes, int32_t start) {
  return add_block<compress_sha1>(digest, bytes, start);
}

KernelResult sha256_block(Object* digest, const Array* bytes, int32_t start) {
  return add_block<compress_sha256>(digest, bytes, start);
}

}  // namespace minispot::kernels
