// Finds the slots on dirty cards that refer into a range of the heap.
//
// The cards are scattered, so the cost is in waiting for memory, and they are taken in batches for the waits to
// overlap. A first pass compares all of a card's words with the range, as if each were a reference. Most cards have no
// such suspect or just one, and only then are the objects read that lead up to it.
#pragma once

#include <array>

#include "heap/object_starts.h"

namespace minispot {

// Calls `read(card)` for each, while the next few are fetched.
template <typename Read>
void read_cards(std::span<const uintptr_t> cards, Read read) {
  constexpr size_t kCardsFetchedAhead = 12;
  for (size_t i = 0, fetched = 0; i < cards.size(); i++) {
    for (; fetched < std::min(i + kCardsFetchedAhead, cards.size()); fetched++) {
      for (size_t line = 0; line < kCardSize; line += kCacheLine) __builtin_prefetch(object_at(cards[fetched] + line));
    }
    read(cards[i]);
  }
}

struct SuspectWords {
  static_assert(kCardSize == 64 * sizeof(Ref));

  bool is_empty() const { return bits == 0; }
  // In order of address.
  template <typename Visit>
  [[gnu::always_inline]] void for_each(Visit visit) const {
    Ref* words = object_at(card)->address_at<Ref>(0);
    for (uint64_t left = bits; left != 0; left &= left - 1) visit(words[std::countr_zero(left)]);
  }
  template <typename Predicate>
  void remove_if(Predicate is_innocent) {
    const Ref* words = object_at(card)->address_at<Ref>(0);
    uint64_t innocent = 0;
    for (uint64_t left = bits; left != 0; left &= left - 1)
      innocent |= uint64_t{is_innocent(words[std::countr_zero(left)])} << std::countr_zero(left);
    bits &= ~innocent;
  }

  uintptr_t card;
  uint64_t bits;  // One for each word.
};

class CardScan {
 public:
  using Batch = std::array<uintptr_t, 64>;

  CardScan(const ObjectStarts& starts, AddressRange targets) : starts_(starts), targets_(targets) {}

  // The first pass, for at most a batch. It reads no object as such, and so may always run beside the program.
  std::span<SuspectWords> find_suspects(std::span<const uintptr_t> cards);

  // Calls `visit(Object*, Ref& slot)` for each suspect that is a reference. `present` says which objects count: the
  // others are not read.
  template <typename Present, typename Visit>
  void visit_slots(std::span<const SuspectWords> suspects, const Present& present, Visit visit) const {
    for (const SuspectWords& words : suspects) {
      present.prefetch(word_at(words.card));
      __builtin_prefetch(object_at(starts_.covering(words.card)));
    }
    for (const SuspectWords& words : suspects) {
      uintptr_t start = 0;
      uintptr_t end = words.card;  // These two are of the last object that was passed.
      words.for_each([&](Ref & word) __attribute__((always_inline)) {
        const uintptr_t address = address_of(&word);
        if (address >= end && !present.has(word_at(address))) return;
        if (address >= end) end = first_to_pass(present, {end, align_down(address, kObjectAlignment) - end});
        for (; end <= address; end += object_at(start)->size()) start = end;
        if (has_reference_at(object_at(start), address - start)) visit(object_at(start), word);
      });
    }
  }

 private:
  // The object from which a walk meets no gap before the end of `way`. That starts at a card, or after an object.
  template <typename Present>
  uintptr_t first_to_pass(const Present& present, AddressRange way) const {
    const uintptr_t first = present.start_of_last_run(way);
    return first % kCardSize == 0 ? starts_.covering(first) : first;
  }

  const ObjectStarts& starts_;
  const AddressRange targets_;
  std::array<SuspectWords, std::tuple_size_v<Batch>> suspects_;
};

}  // namespace minispot
