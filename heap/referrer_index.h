// For some chunks of the old space, the cards that may refer into each.
//
// It is made beside the program, which may be half way through making an object, so every word is taken for a possible
// reference. A list may therefore have cards too many, and some twice, but lacks none that was added and read.
#pragma once

#include "heap/card_set.h"
#include "heap/old_space.h"

namespace minispot {

class ReferrerIndex {
 public:
  explicit ReferrerIndex(const OldSpace& old);

  size_t most_chunks() const { return most_chunks_; }
  void add_chunk(uintptr_t chunk);
  void remove_chunk(uintptr_t chunk) { list_numbers_[old_.chunk_number(chunk)] = 0; }
  bool has_chunk_of(Ref ref) const { return list_number_of(ref) != 0; }

  void read(AddressRange cards);
  // Other cards wait here to be read.
  CardSet& unread_cards() { return unread_cards_; }
  bool is_complete() const { return unread_cards_.is_empty(); }
  void read_some_cards();

  // So many cards refer to it that its list has overflowed.
  bool is_popular(uintptr_t chunk) const { return counts_[list_number_of(word_at(chunk)) - 1] > kMostCards; }
  // Gives them in batches.
  void for_cards_of(uintptr_t chunk, FunctionRef<void(std::span<const uintptr_t>)> visit) const;
  // Once all chunks are removed.
  void clear();

 private:
  // Scanning these takes about two milliseconds.
  static constexpr uint32_t kMostCards = 16 * kKiB;

  uint32_t list_number_of(Ref ref) const {
    return old_.range().contains(address_of(ref)) ? list_numbers_[old_.chunk_number(address_of(ref))] : 0;
  }
  void read_card(uintptr_t card);

  const OldSpace& old_;
  CardSet unread_cards_;
  Reservation<uint32_t> list_numbers_;  // By chunk, from 1.
  const size_t most_chunks_;
  Reservation<uint32_t> counts_;
  Reservation<std::array<Ref, kMostCards>> lists_;
  uint32_t lists_used_ = 0;
};

}  // namespace minispot
