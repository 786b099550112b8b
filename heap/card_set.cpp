#include "heap/card_set.h"

#include <algorithm>
#include <bit>
#include <functional>

#include "heap/card_table.h"

namespace minispot {
namespace {

constexpr size_t kGroupCards = 64;
constexpr size_t kGroupsAtATime = 64;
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

void CardSet::cover(size_t first, size_t end) {
  if (is_empty()) first_ = end_ = first;
  first_ = std::min(first_, first);
  end_ = std::max(end_, end);
}

void CardSet::add(size_t group, uint64_t cards) {
  cover(group, group + 1);
  groups_[group] |= cards;
}

// The program may be dirtying the other cards of a group, so only those that were seen dirty are written.
uintptr_t CardSet::take_dirty_cards(uintptr_t from, uintptr_t end, size_t most) {
  end = align_up(end, kGroupBytes);
  for (size_t taken = 0; from < end && taken < most; from += kGroupBytes) {
    const auto* dirty = static_cast<const uint8_t*>(std::memchr(card_of(from), kDirtyCard, (end - from) / kCardSize));
    if (dirty == nullptr) return end;
    from += align_down(dirty - card_of(from), kGroupCards) * kCardSize;
    uint64_t bits = bits_of_dirty(card_of(from));
    add((from - start_) / kGroupBytes, bits);
    for (; bits != 0; bits &= bits - 1, taken++) card_of(from)[std::countr_zero(bits)] = kCleanCard;
  }
  return from;
}

bool CardSet::has(uintptr_t card) const {
  const size_t index = (card - start_) / kCardSize;
  return (groups_[index / kGroupCards] >> index % kGroupCards & 1) != 0;
}

void CardSet::add(AddressRange range) {
  for (uintptr_t card = align_down(range.start, kCardSize); card < range.end(); card += kCardSize) add(card);
}

void CardSet::add(uintptr_t card) {
  const size_t index = (card - start_) / kCardSize;
  add(index / kGroupCards, uint64_t{1} << index % kGroupCards);
}

void CardSet::add(const CardSet& other) {
  if (other.is_empty()) return;
  cover(other.first_, other.end_);
  std::transform(&other.groups_[other.first_], other.groups_.data() + other.end_, &groups_[other.first_],
                 &groups_[other.first_], std::bit_or());
}

// Few groups have cards, in no order that a processor could predict, so those are first picked out with no branch.
std::span<const uintptr_t> CardSet::take(std::span<uintptr_t> buffer) {
  size_t count = 0;
  while (!is_empty()) {
    const size_t first = first_;
    const size_t end = std::min(first + kGroupsAtATime, end_);
    uint64_t not_empty = 0;
    for (size_t group = end; group-- > first;) not_empty = not_empty * 2 + (groups_[group] != 0 ? 1 : 0);
    for (; not_empty != 0; not_empty &= not_empty - 1) {
      const size_t group = first + std::countr_zero(not_empty);
      uint64_t cards = groups_[group];
      for (; cards != 0 && count != buffer.size(); cards &= cards - 1)
        buffer[count++] = start_ + group * kGroupBytes + std::countr_zero(cards) * kCardSize;
      groups_[group] = cards;
      if (cards == 0) continue;
      first_ = group;
      return buffer;
    }
    first_ = end;
  }
  return buffer.first(count);
}

void CardSet::clear() {
  if (!is_empty()) groups_.discard_from(0);
  first_ = end_ = 0;
}

}  // namespace minispot
