#include "runtime/threads/local_references.h"

#include <algorithm>
#include <bit>

namespace minispot {
namespace {

constexpr size_t kSlotsOfFirstBlock = 64;
constexpr uint32_t kSmallestFrameToSearch = 32;
constexpr uint32_t kMostPushedFrames = (1 << 24) - 1;

size_t block_of_slot(uint32_t number) { return std::bit_width(number / kSlotsOfFirstBlock + 1) - 1; }
size_t slots_of_block(size_t block) { return kSlotsOfFirstBlock << block; }
size_t first_slot_of_block(size_t block) { return slots_of_block(block) - kSlotsOfFirstBlock; }

}  // namespace

Ref& LocalReferences::at(uint32_t number) const {
  const size_t block = block_of_slot(number);
  return blocks_[block][number - first_slot_of_block(block)];
}

std::span<Ref> LocalReferences::used_part_of(size_t block) const {
  return {blocks_[block].get(), std::min(slots_of_block(block), frame.top - first_slot_of_block(block))};
}

Ref* LocalReferences::add(const Object* object) {
  Ref* slot = find_empty_slot();
  if (slot == nullptr && is_worth_searching_again()) {
    frame.reuse = frame.base;
    slot = find_empty_slot();
  }
  if (slot == nullptr) slot = add_slot();
  *slot = encode(object);
  return slot;
}

Ref* LocalReferences::find_empty_slot() {
  for (frame.reuse = std::max(frame.reuse, frame.base); frame.reuse < frame.top;) {
    if (Ref& slot = at(frame.reuse++); slot == 0) return &slot;
  }
  return nullptr;
}

bool LocalReferences::is_worth_searching_again() const {
  const uint32_t size = frame.top - frame.base;
  if (size < kSmallestFrameToSearch || !std::has_single_bit(size)) return false;
  return 3 * (size - count_in_frame()) >= size;
}

size_t LocalReferences::count_in_frame() const {
  size_t count = 0;
  for (uint32_t number = frame.base; number < frame.top; number++) count += at(number) != 0 ? 1 : 0;
  return count;
}

Ref* LocalReferences::add_slot() {
  const size_t block = block_of_slot(frame.top);
  if (block == kBlockCount) report_refused_memory();
  if (blocks_[block] == nullptr) blocks_[block] = std::make_unique_for_overwrite<Ref[]>(slots_of_block(block));
  Ref* slot = &at(frame.top);
  frame.reuse = ++frame.top;
  return slot;
}

void LocalReferences::push_frame(const void* native_call) {
  if (frame.pushed == kMostPushedFrames) report_refused_memory();
  enclosing_.resize(frame.pushed);  // A native method may have returned without popping its frames.
  enclosing_.push_back({frame, native_call});
  frame.base = frame.top;
  frame.pushed++;
}

void LocalReferences::pop_frame(const void* native_call) {
  if (frame.pushed == 0) return;
  const EnclosingFrame& enclosing = enclosing_[frame.pushed - 1];
  if (enclosing.native_call == native_call) frame = enclosing.frame;
}

LocalReferences::Notes& LocalReferences::notes(const void* native_call) {
  notes_.resize(frame.noted);
  const bool is_known =
      !notes_.empty() && notes_.back().native_call == native_call && notes_.back().pushed == frame.pushed;
  if (is_known) return notes_.back();
  if (frame.noted == UINT8_MAX) notes_.pop_back();  // The deepest frames take turns in the last place.
  notes_.push_back({native_call, frame.pushed});
  frame.noted = notes_.size();
  return notes_.back();
}

bool LocalReferences::contains(const Ref* slot) const {
  for (size_t block = 0; first_slot_of_block(block) < frame.top; block++) {
    const std::span<Ref> used = used_part_of(block);
    if (AddressRange{reinterpret_cast<uintptr_t>(used.data()), used.size_bytes()}.contains(slot)) return true;
  }
  return false;
}

void LocalReferences::visit(RefVisitor visitor) {
  for (size_t block = 0; first_slot_of_block(block) < frame.top; block++) {
    for (Ref& slot : used_part_of(block)) visitor(slot);
  }
}

void LocalReferences::trim() {
  for (size_t block = block_of_slot(frame.top) + 1; block < kBlockCount; block++) blocks_[block].reset();
  enclosing_.resize(frame.pushed);
  if (enclosing_.empty()) enclosing_.shrink_to_fit();
}

}  // namespace minispot
