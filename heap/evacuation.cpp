#include "heap/evacuation.h"

#include <cstring>

#include "heap/card_scan.h"
#include "heap/copy_rooms.h"
#include "heap/forwarding.h"
#include "heap/root_group.h"

namespace minispot {
namespace {

constexpr size_t kChunkBytes = OldSpace::kChunkBytes;
constexpr size_t kLargestMovedObject = kChunkBytes;
// With this many, the program stores faster than the index can follow.
constexpr uint32_t kMostFruitlessPauses = 8;

}  // namespace

Evacuation::Evacuation(Generations& generations)
    : generations_(generations), old_(generations.old), index_(generations.old) {}

void Evacuation::begin(const EvacuationPlan& plan) {
  fruitless_pauses_ = 0;
  old_.add_gap_at_top(0);
  const size_t most_chunks = std::min(plan.most_chunks, index_.most_chunks());
  for (uintptr_t chunk = align_up(old_.top(), kChunkBytes); chunk != old_.start() && chunks_.size() < most_chunks;) {
    chunk -= kChunkBytes;
    const size_t occupied_bytes = old_.occupied_bytes_in(chunk);
    if (occupied_bytes == 0 || occupied_bytes > plan.most_occupied_bytes) continue;
    chunks_.push_back(chunk);
    old_.close(chunk);
    index_.add_chunk(chunk);
  }
  std::ranges::reverse(chunks_);
  if (is_active()) first_pass_ = old_.used_range();
}

// Cards that wait are read last, and so once for many stores.
void Evacuation::step() {
  if (is_in_first_pass()) {
    constexpr size_t kBytesInStep = std::tuple_size_v<CardScan::Batch> * kCardSize;
    const size_t bytes = std::min(kBytesInStep, first_pass_.size);
    index_.read({first_pass_.start, bytes});
    first_pass_ = {first_pass_.start + bytes, first_pass_.size - bytes};
  } else {
    index_.read_some_cards();
  }
}

void Evacuation::note_stores(const CardSet& dirty_cards) {
  if (is_active()) index_.unread_cards().add(dirty_cards);
}

void Evacuation::note_filled(AddressRange range) {
  if (is_active()) index_.unread_cards().add(range);
}

bool Evacuation::complete_index(Moment deadline) {
  for (; has_work(); step()) {
    if (has_passed(deadline)) return false;
  }
  return true;
}

// The forwarding headers last until the chunks are opened. No copy goes into a chunk that is still to come, since those
// are closed, and lie below the top.
void Evacuation::evacuate_some(RootSet& roots, Seconds budget, size_t most_extent) {
  ASSERT(generations_.eden.used() == 0);
  const Moment deadline = moment_in(budget);
  const auto has_room = [&] { return old_.used() + kChunkBytes + kLargestMovedObject <= most_extent; };
  old_.add_gap_at_top(0);
  size_t left = chunks_.size();
  while (left != 0 && has_room() && complete_index(deadline)) {
    if (const uintptr_t chunk = chunks_[--left]; !index_.is_popular(chunk)) {
      moved_ = {chunk, chunks_.back() + kChunkBytes - chunk};
      copy_objects_of(chunk);
      update_referrers_of(chunk);
    }
    if (has_passed(deadline)) break;
  }
  fruitless_pauses_ = left == chunks_.size() ? fruitless_pauses_ + 1 : 0;
  if (moved_.size != 0) update_roots(roots);
  moved_ = {};
  release_chunks_from(fruitless_pauses_ < kMostFruitlessPauses ? left : 0);
  old_.lower_top();
}

// An object belongs to the chunk that it starts in.
void Evacuation::copy_objects_of(uintptr_t chunk) {
  const OccupiedWords occupied = old_.occupied_words();
  const uintptr_t end = chunk + kChunkBytes;
  const auto note_copies = [this](AddressRange range) { note_filled(range); };
  CopyRooms rooms(generations_, 0, 1, note_copies);
  Room room;
  copies_.clear();
  uintptr_t address = occupied.has(word_at(chunk)) ? old_.starts.covering(chunk) : chunk;
  for (size_t size = 0; (address = occupied.next_set(address + size, end)) != end;) {
    Object* object = object_at(address);
    size = object->size();
    if (address < chunk || size > kLargestMovedObject) continue;
    if (size > room.left()) rooms.next_old_room(room, size);
    Object* copy = object_at(std::exchange(room.top, room.top + size));
    std::memcpy(copy->address_at<char>(0), object, size);
    old_.starts.record(address_of(copy), size);
    Forwarding::to(copy).store_in(object);
    old_.vacate({address, size});
    copies_.push_back(copy);
  }
  Room none;
  rooms.close(none, room);
}

void Evacuation::update_referrers_of(uintptr_t chunk) {
  const AddressRange young = generations_.young_range();
  for (const Object* copy : copies_) {
    for_each_reference(copy, *copy->shape(), [&](Ref& slot) {
      update(slot);
      if (young.contains(address_of(slot))) mark_card(&slot);
    });
  }
  CardScan scan(old_.starts, {chunk, kChunkBytes});
  index_.for_cards_of(chunk, [&](std::span<const uintptr_t> cards) {
    scan.visit_slots(scan.find_suspects(cards), old_.occupied_words(),
                     [this](const Object* /*owner*/, Ref& slot) { update(slot); });
  });
}

void Evacuation::update_roots(RootSet& roots) {
  const auto update_slot = [this](Ref& slot) { update(slot); };
  roots.visit_strong(update_slot);
  roots.visit_weak(update_slot);
  RootGroup::for_each([&](RootGroup& group) { group.visit(update_slot); });
  generations_.survivors().for_each_object(
      [&](const Object* object) { for_each_reference(object, *object->shape(), update_slot); });
}

void Evacuation::update(Ref& slot) const {
  if (!moved_.contains(address_of(slot)) || !index_.has_chunk_of(slot)) return;
  if (const Forwarding header = Forwarding::of(decode(slot)); header.is_forwarded()) slot = header.forwardee();
}

void Evacuation::release_chunks_from(size_t first) {
  for (; chunks_.size() > first; chunks_.pop_back()) {
    index_.remove_chunk(chunks_.back());
    old_.open(chunks_.back());
  }
  if (is_active()) return;
  index_.clear();
  first_pass_ = {};
}

void Evacuation::abandon() { release_chunks_from(0); }

}  // namespace minispot
