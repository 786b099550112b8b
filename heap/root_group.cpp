#include "heap/root_group.h"

#include <bit>
#include <mutex>

#include "base/growing_range.h"
#include "base/image_data.h"

namespace minispot {

// Small, because a hidden class has a group to itself.
struct RootGroup::Block {
  static constexpr size_t kSlots = 28;
  static constexpr uint32_t kAllUsed = (1U << kSlots) - 1;
  static constexpr size_t kSize = 128;

  static Block* allocate();
  static Block* containing(Ref* slot) {
    return reinterpret_cast<Block*>(align_down(reinterpret_cast<uintptr_t>(slot), kSize));
  }

  bool is_full() const { return used == kAllUsed; }

  static Block* free_list;

  Block* next;
  uint32_t used;            // A bit for each slot.
  uint32_t next_with_room;  // A low address: the group's blocks that are not full form a second list.
  Ref slots[kSlots];
};

IN_IMAGE RootGroup::Block* RootGroup::Block::free_list = nullptr;

namespace {

std::mutex groups_mutex;
IN_IMAGE RootGroup* first_group = nullptr;
IN_IMAGE size_t ever_allocated = 0;  // Blocks, from the start of kRootSlotRange.
IN_IMAGE size_t free_block_count = 0;
constinit GrowingRange slot_memory(kRootSlotRange);

}  // namespace

RootGroup::Block* RootGroup::Block::allocate() {
  static_assert(sizeof(Block) == kSize);
  if (free_list != nullptr) {
    free_block_count--;
    return new (std::exchange(free_list, free_list->next)) Block{};
  }
  if (!slot_memory.grow_to(used_bytes() + kSize)) report_refused_memory();
  return reinterpret_cast<Block*>(kRootSlotRange.start) + ever_allocated++;
}

bool RootGroup::reserve_slots() { return slot_memory.reserve(); }

bool RootGroup::has_room_for(size_t slots) {
  const std::lock_guard lock(groups_mutex);
  const size_t blocks = slots / Block::kSlots;
  return blocks <= free_block_count || slot_memory.grow_to(used_bytes() + (blocks - free_block_count) * Block::kSize);
}

// The second list starts in the newest block, which is also the first to be filled.
RootGroup::Block* RootGroup::block_with_room() {
  if (blocks_ == nullptr) {
    blocks_ = Block::allocate();
    next_ = std::exchange(first_group, this);
    if (next_ != nullptr) next_->previous_ = this;
  }
  if (!blocks_->is_full()) return blocks_;
  if (blocks_->next_with_room != 0) return from_low_address<Block>(blocks_->next_with_room);
  Block* fresh = Block::allocate();
  fresh->next = std::exchange(blocks_, fresh);
  return fresh;
}

Ref* RootGroup::add_locked(const Object* object) {
  Block* block = block_with_room();
  const int index = std::countr_one(block->used);
  block->used |= 1U << index;
  if (block != blocks_ && block->is_full()) {
    blocks_->next_with_room = std::exchange(block->next_with_room, 0);
  }
  block->slots[index] = encode(object);
  return &block->slots[index];
}

Ref* RootGroup::add(const Object* object) {
  const std::lock_guard lock(groups_mutex);
  return add_locked(object);
}

void RootGroup::remove(Ref* slot) {
  const std::lock_guard lock(groups_mutex);
  Block* block = Block::containing(slot);
  if (block != blocks_ && block->is_full()) {
    block->next_with_room = std::exchange(blocks_->next_with_room, low_address(block));
  }
  block->used &= ~(1U << (slot - block->slots));
  *slot = 0;
}

void RootGroup::set_holder(const Object* holder) {
  const std::lock_guard lock(groups_mutex);
  holder_ = add_locked(holder);
}

void RootGroup::release() {
  const std::lock_guard lock(groups_mutex);
  if (blocks_ == nullptr) return;
  while (blocks_ != nullptr) {
    Block* block = std::exchange(blocks_, blocks_->next);
    block->next = std::exchange(Block::free_list, block);
    free_block_count++;
  }
  (previous_ != nullptr ? previous_->next_ : first_group) = next_;
  if (next_ != nullptr) next_->previous_ = previous_;
  *this = RootGroup();
}

void RootGroup::visit(RefVisitor visitor) const {
  for (Block* block = blocks_; block != nullptr; block = block->next) {
    for (Ref& slot : block->slots) {
      if (slot != 0) visitor(slot);
    }
  }
}

size_t RootGroup::used_bytes() { return ever_allocated * Block::kSize; }

void RootGroup::for_each(FunctionRef<void(RootGroup&)> action) {
  for (RootGroup* group = first_group; group != nullptr;) action(*std::exchange(group, group->next_));
}

}  // namespace minispot
