#include "heap/card_set.h"

#include <algorithm>
#include <bit>

#include "heap/card_table.h"

namespace minispot {
namespace {

constexpr size_t kGroupCards = 64;
constexpr size_t kGroupBytes = kGroupCards * kCardSize;

uint64_t bits_of_dirty(const uint8_t* cards) {
  static_assert(kCleanCard == 0 && kDirtyCard == 1);
  constexpr uint64_t kGathersLowBits = 0x0102'0408'1020'4080;  // Of eight bytes, into the highest.
  uint64_t bits = 0;
  for (size_t first = 0; first < kGroupCards; first += sizeof(uint64_t)) {
    uint64_t eight = 0;
    std::memcpy(&eight, cards + first, sizeof eight);
    bits |= (eight * kGathersLowBits) >> (kGroupCards - sizeof eight) << first;
  }
  return bits;
}

}  // namespace

CardSet::CardSet(AddressRange space) : start_(space.start), groups_(space.size / kGroupBytes + 1) {}

void CardSet::add(size_t group, uint64_t cards) {
  if (cards == 0) return;
  if (is_empty()) first_ = end_ = group;
  first_ = std::min(first_, group);
  end_ = std::max(end_, group + 1);
  groups_[group] |= cards;
}

void CardSet::take_dirty_cards(size_t bytes) {
  uint8_t* const first = card_of(start_);
  uint8_t* const end = card_of(start_ + align_up(bytes, kGroupBytes));
  for (uint8_t* cards = first; cards != end; cards += kGroupCards) {
    const auto* dirty = static_cast<const uint8_t*>(std::memchr(cards, kDirtyCard, end - cards));
    if (dirty == nullptr) return;
    const size_t group = (dirty - first) / kGroupCards;
    cards = first + group * kGroupCards;
    add(group, bits_of_dirty(cards));
    std::fill_n(cards, kGroupCards, kCleanCard);
  }
}

void CardSet::add(uintptr_t card) {
  const size_t index = (card - start_) / kCardSize;
  add(index / kGroupCards, uint64_t{1} << index % kGroupCards);
}

void CardSet::add(const CardSet& other) {
  for (size_t group = other.first_; group < other.end_; group++) add(group, other.groups_[group]);
}

std::span<const uintptr_t> CardSet::take(std::span<uintptr_t> buffer) {
  size_t count = 0;
  for (; !is_empty(); first_++) {
    for (uint64_t& cards = groups_[first_]; cards != 0; cards &= cards - 1) {
      if (count == buffer.size()) return buffer;
      buffer[count++] = start_ + first_ * kGroupBytes + std::countr_zero(cards) * kCardSize;
    }
  }
  return buffer.first(count);
}

void CardSet::clear() {
  if (!is_empty()) groups_.discard_from(0);
  first_ = end_ = 0;
}

}  // namespace minispot
