#include "heap/handles.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <map>
#include <memory>
#include <mutex>

namespace minispot {
namespace {

// A free slot holds null, so visitors need not tell it from one in use.
class HandleBlock {
 public:
  bool is_empty() const { return count_ == 0; }
  bool is_full() const { return count_ == slots_.size(); }
  const Ref* first_slot() const { return slots_.data(); }

  Ref* take_slot() {
    uint64_t& word = *std::ranges::find_if(used_, [](uint64_t bits) { return bits != UINT64_MAX; });
    const int bit = std::countr_one(word);
    word |= uint64_t{1} << bit;
    count_++;
    return &slots_[(&word - used_.data()) * kBitsPerWord + bit];
  }

  bool is_in_use(const Ref* slot) const {
    const size_t index = index_of(slot);
    return index < slots_.size() && (used_[index / kBitsPerWord] >> index % kBitsPerWord & 1) != 0;
  }

  void free_slot(Ref* slot) {
    const size_t index = index_of(slot);
    used_[index / kBitsPerWord] &= ~(uint64_t{1} << index % kBitsPerWord);
    count_--;
    *slot = 0;
  }

  void visit(RefVisitor visitor) {
    for (Ref& slot : slots_) {
      if (slot != 0) visitor(slot);
    }
  }

 private:
  static constexpr size_t kBitsPerWord = std::numeric_limits<uint64_t>::digits;
  static constexpr size_t kWords = 16;

  size_t index_of(const Ref* slot) const {
    return (reinterpret_cast<uintptr_t>(slot) - reinterpret_cast<uintptr_t>(first_slot())) / sizeof(Ref);
  }

  std::array<Ref, kWords * kBitsPerWord> slots_{};
  std::array<uint64_t, kWords> used_{};
  size_t count_ = 0;
};

// Fills the lowest block that has room, so that the others drain and are freed.
class HandlePool {
 public:
  Ref* add(const Object* object) {
    const std::lock_guard lock(mutex_);
    if (open_.empty()) {
      auto fresh = std::make_unique<HandleBlock>();
      open_.emplace(fresh->first_slot(), std::move(fresh));
    }
    HandleBlock& block = *open_.begin()->second;
    Ref* slot = block.take_slot();
    if (block.is_full()) full_.insert(open_.extract(open_.begin()));
    *slot = encode(object);
    return slot;
  }

  // False if the slot is not in use here.
  bool remove(Ref* slot) {
    const std::lock_guard lock(mutex_);
    if (const auto full = block_using(full_, slot); full != full_.end()) open_.insert(full_.extract(full));
    const auto block = block_using(open_, slot);
    if (block == open_.end()) return false;
    block->second->free_slot(slot);
    if (block->second->is_empty() && open_.size() > 1) open_.erase(block);
    return true;
  }

  bool contains(const Ref* slot) {
    const std::lock_guard lock(mutex_);
    return block_using(open_, slot) != open_.end() || block_using(full_, slot) != full_.end();
  }

  void visit(RefVisitor visitor) {
    for (Blocks* blocks : {&open_, &full_}) {
      for (auto& [first_slot, block] : *blocks) block->visit(visitor);
    }
  }

 private:
  using Blocks = std::map<const Ref*, std::unique_ptr<HandleBlock>>;  // by their first slots

  static Blocks::iterator block_using(Blocks& blocks, const Ref* slot) {
    const auto after = blocks.upper_bound(slot);
    return after != blocks.begin() && std::prev(after)->second->is_in_use(slot) ? std::prev(after) : blocks.end();
  }

  std::mutex mutex_;
  Blocks open_;
  Blocks full_;
};

HandlePool strong_pool;
HandlePool weak_pool;

}  // namespace

Ref* new_global_handle(const Object* object) { return strong_pool.add(object); }
Ref* new_weak_handle(const Object* object) { return weak_pool.add(object); }

void delete_global_handle(Ref* slot) {
  if (!strong_pool.remove(slot)) weak_pool.remove(slot);
}

bool is_global_handle(const Ref* slot) { return strong_pool.contains(slot); }
bool is_weak_handle(const Ref* slot) { return weak_pool.contains(slot); }

void visit_global_handles(RefVisitor visitor) { strong_pool.visit(visitor); }
void visit_weak_handles(RefVisitor visitor) { weak_pool.visit(visitor); }

}  // namespace minispot
