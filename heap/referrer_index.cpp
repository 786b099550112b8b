#include "heap/referrer_index.h"

#include "heap/card_scan.h"

namespace minispot {
namespace {

// Of all chunks. So the lists take at most 3% of the heap's size.
constexpr size_t kIndexedFraction = 8;

// Few words of primitive data that look like a reference pass this too.
bool may_be_object(Ref ref) { return kMetadataRange.contains(decode(ref)->shape()); }

}  // namespace

ReferrerIndex::ReferrerIndex(const OldSpace& old)
    : old_(old),
      unread_cards_(old.range()),
      list_numbers_(old.chunk_number(old.range().end())),
      most_chunks_(old.chunk_number(old.range().end()) / kIndexedFraction),
      counts_(most_chunks_),
      lists_(most_chunks_) {}

void ReferrerIndex::add_chunk(uintptr_t chunk) {
  counts_[lists_used_] = 0;
  list_numbers_[old_.chunk_number(chunk)] = ++lists_used_;
}

void ReferrerIndex::read_card(uintptr_t card) {
  const OccupiedWords occupied = old_.occupied_words();
  if (occupied.next_set(card, card + kCardSize) == card + kCardSize) return;
  for (const Ref& slot : std::span(object_at(card)->address_at<const Ref>(0), kCardSize / sizeof(Ref))) {
    const Ref ref = read_once(slot);
    const uint32_t number = list_number_of(ref);
    if (number == 0 || !occupied.has(word_at(address_of(&slot)))) continue;
    uint32_t& count = counts_[number - 1];
    std::array<Ref, kMostCards>& list = lists_[number - 1];
    if (count > kMostCards || (count != 0 && list[count - 1] == word_at(card)) || !may_be_object(ref)) continue;
    if (count++ < kMostCards) list[count - 1] = word_at(card);
  }
}

void ReferrerIndex::read(AddressRange cards) {
  for (uintptr_t card = cards.start; card < cards.end(); card += kCardSize) read_card(card);
}

void ReferrerIndex::read_some_cards() {
  CardScan::Batch batch;
  read_cards(unread_cards_.take(batch), [this](uintptr_t card) { read_card(card); });
}

void ReferrerIndex::for_cards_of(uintptr_t chunk, FunctionRef<void(std::span<const uintptr_t>)> visit) const {
  const uint32_t number = list_number_of(word_at(chunk));
  CardScan::Batch batch;
  for (std::span<const Ref> rest(lists_[number - 1].data(), counts_[number - 1]); !rest.empty();) {
    const size_t count = std::min(rest.size(), batch.size());
    std::ranges::transform(rest.first(count), batch.begin(), [](Ref card) { return address_of(card); });
    visit(std::span(batch).first(count));
    rest = rest.subspan(count);
  }
}

void ReferrerIndex::clear() {
  unread_cards_.clear();
  if (std::exchange(lists_used_, 0) != 0) lists_.discard_from(0);
}

}  // namespace minispot
