// A block is four rows of four words. A lane holds one row of a block, so an instruction works on all the columns of
// several blocks.
#include "x64/kernels/chacha_kernel.h"

#include "x64/kernels/bytes.h"
#include "x64/kernels/lanes.h"

namespace minispot::kernels {
namespace {

constexpr int kRows = 4;

template <typename Row>
struct Blocks {
  Row rows[kRows];
};

[[FOR_2_LANES]] Lanes<2> add_words(const Lanes<2>& a, const Lanes<2>& b) { return _mm256_add_epi32(a.bits, b.bits); }
[[FOR_4_LANES]] Lanes<4> add_words(const Lanes<4>& a, const Lanes<4>& b) { return _mm512_add_epi32(a.bits, b.bits); }

template <int kBits>
[[FOR_2_LANES]] Lanes<2> rotate_words(const Lanes<2>& words) {
  constexpr int kOrder = std::rotl(0x0302'0100U, kBits), kNext = 0x0404'0404;
  if constexpr (kBits % kBitsPerByte == 0)
    return shuffle_bytes(words, _mm_setr_epi32(kOrder, kOrder + kNext, kOrder + 2 * kNext, kOrder + 3 * kNext));
  return _mm256_slli_epi32(words.bits, kBits) | _mm256_srli_epi32(words.bits, 32 - kBits);
}
template <int kBits>
[[FOR_4_LANES]] Lanes<4> rotate_words(const Lanes<4>& words) {
  return _mm512_maskz_rol_epi32(UINT16_MAX, words.bits, kBits);
}

// To the left.
template <int kWords, typename Row>
Row turn_row(const Row& row) {
  const auto word = [](int index) { return 0x0302'0100 + (index + kWords) % 4 * 0x0404'0404; };
  return shuffle_bytes(row, _mm_setr_epi32(word(0), word(1), word(2), word(3)));
}

// Adds `addend` to `sum`, mixes that into `words`, and rotates each of those.
template <int kBits, typename Row>
void mix_words(Row& sum, const Row& addend, Row& words) {
  sum = add_words(sum, addend);
  words = rotate_words<kBits>(words ^ sum);
}

// Mixes the columns. Then it turns the rows, so that the diagonals become columns, or back.
template <bool kTurnsBack, typename Row>
void mix_columns(Blocks<Row>& blocks) {
  auto& [a, b, c, d] = blocks.rows;
  mix_words<16>(a, b, d);
  mix_words<12>(c, d, b);
  mix_words<8>(a, b, d);
  mix_words<7>(c, d, b);
  b = turn_row<(kTurnsBack ? 3 : 1)>(b);
  c = turn_row<2>(c);
  d = turn_row<(kTurnsBack ? 1 : 3)>(d);
}

// The last row begins with the counter.
template <typename Row>
Blocks<Row> before_rounds(const int32_t* state, int group) {
  const Row counts = add_words(Row::numbers(), Row::each(_mm_cvtsi32_si128(group * Row::kCount)));
  return {{Row::each(load_vector("expand 32-byte k")), Row::each(load_vector(state + 4)),
           Row::each(load_vector(state + 8)), add_words(Row::each(load_vector(state + 12)), counts)}};
}

template <typename Row>
KernelResult make_stream(const int32_t* state, Array* stream) {
  constexpr int kRounds = 20;
  // So many fit in the registers, and hide one another's latency.
  constexpr int kGroups = Row::kCount == 4 ? 4 : 3;
  Blocks<Row> groups[kGroups];
  if (length_of(stream) < static_cast<int32_t>(sizeof groups)) return kDeclined;
#pragma GCC unroll 4
  for (int i = 0; i < kGroups; i++) groups[i] = before_rounds<Row>(state, i);
  for (int round = 0; round < kRounds; round += 2) {
#pragma GCC unroll 4
    for (int i = 0; i < kGroups; i++) mix_columns<false>(groups[i]);
#pragma GCC unroll 4
    for (int i = 0; i < kGroups; i++) mix_columns<true>(groups[i]);
  }
#pragma GCC unroll 4
  for (int i = 0; i < kGroups; i++) {
    const Blocks<Row> before = before_rounds<Row>(state, i);
    uint8_t* bytes = stream->data<uint8_t>() + i * sizeof before;
#pragma GCC unroll 4
    for (int row = 0; row < kRows; row++) {
      const Row sums = add_words(groups[i].rows[row], before.rows[row]);
#pragma GCC unroll 4
      for (int block = 0; block < Row::kCount; block++)
        store_vector(bytes + (block * kRows + row) * kVectorSize, sums.lane(block));
    }
  }
  return sizeof groups;
}

}  // namespace

KernelResult chacha20_blocks(const Array* state, Array* stream) {
  constexpr int32_t kStateWords = 16;
  if (length_of(state) < kStateWords) return kDeclined;
  const auto make = [=]<typename Row>(const Row&) { return make_stream<Row>(state->data<int32_t>(), stream); };
  return cpu_features().avx512 ? with_four_lanes(make) : with_two_lanes(make);
}

}  // namespace minispot::kernels
