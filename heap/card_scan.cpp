#include "heap/card_scan.h"

#include <emmintrin.h>

namespace minispot {
namespace {

// Compares words with a range of references, 64 at a time.
class WordTest {
 public:
  // The comparison is signed, so both sides are shifted by half of all numbers.
  explicit WordTest(AddressRange targets)
      : first_(_mm_set1_epi32(static_cast<int32_t>(word_at(targets.start) ^ kSign))),
        count_(_mm_set1_epi32(static_cast<int32_t>((targets.size >> kRefShift) ^ kSign))) {}

  uint64_t matches_at(uintptr_t address) const {
    const auto* words = reinterpret_cast<const __m128i*>(address);
    uint64_t matches = 0;
    for (size_t bit = 0; bit < 64; bit += 16, words += 4) {
      const __m128i bytes = _mm_packs_epi16(_mm_packs_epi32(test(words[0]), test(words[1])),
                                            _mm_packs_epi32(test(words[2]), test(words[3])));
      matches |= static_cast<uint64_t>(_mm_movemask_epi8(bytes)) << bit;
    }
    return matches;
  }

 private:
  static constexpr uint32_t kSign = 1U << 31;

  __m128i test(__m128i four) const { return _mm_cmplt_epi32(_mm_sub_epi32(four, first_), count_); }

  __m128i first_;
  __m128i count_;
};

}  // namespace

std::span<SuspectWords> CardScan::find_suspects(std::span<const uintptr_t> cards) {
  const WordTest test(targets_);
  size_t count = 0;
  read_cards(cards, [&](uintptr_t card) {
    suspects_[count] = {card, test.matches_at(card)};
    if (suspects_[count].is_empty()) return;
    starts_.prefetch(card);
    count++;
  });
  return {suspects_.data(), count};
}

}  // namespace minispot
