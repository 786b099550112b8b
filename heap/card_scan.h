// Finds the objects on dirty cards that may refer into a range of the heap.
//
// The cards are scattered, so the cost is in waiting for memory, and they are taken in batches for the waits to
// overlap. A first pass compares all of a card's words with the range, as if each were a reference. Most cards have no
// such word or just one, and only then are the objects read that lead up to it.
#pragma once

#include <array>

#include "heap/object_starts.h"

namespace minispot {

class CardScan {
 public:
  using Batch = std::array<uintptr_t, 64>;

  CardScan(const ObjectStarts& starts, AddressRange targets) : starts_(starts), targets_(targets) {}

  // `cards` are at most a batch. Calls `visit(Object*, AddressRange part)` for each object that
  // overlaps the suspect part of a card. `present` says which objects count: the others are not read.
  template <typename Present, typename Visit>
  void scan(std::span<const uintptr_t> cards, const Present& present, Visit visit) {
    const std::span<const AddressRange> parts = find_suspects(cards);
    for (const AddressRange part : parts) {
      present.prefetch(word_at(part.start));
      __builtin_prefetch(object_at(starts_.covering(align_down(part.start, kCardSize))));
    }
    for (const AddressRange part : parts) {
      const uintptr_t card = align_down(part.start, kCardSize);
      uintptr_t address = present.next_set(card, part.end());
      if (address == card) address = starts_.covering(card);
      for (; address < part.end(); address = present.next_set(address, part.end())) {
        Object* object = object_at(address);
        address += object->size();
        if (address > part.start) visit(object, part);
      }
    }
  }

 private:
  std::span<const AddressRange> find_suspects(std::span<const uintptr_t> cards);

  const ObjectStarts& starts_;
  const AddressRange targets_;
  std::array<AddressRange, std::tuple_size_v<Batch>> suspects_;
};

}  // namespace minispot
