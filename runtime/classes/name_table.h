// A hash table in metadata, from a name to an entry that has a `name` member.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "runtime/classes/metadata_arena.h"

namespace minispot {

inline uint32_t hash_name(std::string_view name) { return static_cast<uint32_t>(std::hash<std::string_view>{}(name)); }

// Readers need no lock; writers must exclude each other. Entries are never removed.
template <typename Entry>
class NameTable {
 public:
  Entry* find(std::string_view name) const {
    const Slots* slots = slots_.load(std::memory_order_acquire);
    if (slots == nullptr) return nullptr;
    for (size_t index = hash_name(name);; index++) {
      Entry* entry = (*slots)[index & (slots->size() - 1)].load(std::memory_order_acquire);
      if (entry == nullptr || entry->name == name) return entry;
    }
  }

  // The table has no entry of this name.
  void add(MetadataArena& arena, Entry* entry) {
    const Slots* slots = slots_.load(std::memory_order_relaxed);
    if (slots == nullptr || count_ * 2 >= slots->size()) slots = grow(arena);
    count_++;
    free_slot_for(*slots, entry->name).store(entry, std::memory_order_release);
  }

  template <typename Visit>
  void for_each(Visit visit) const {
    const Slots* slots = slots_.load(std::memory_order_acquire);
    if (slots == nullptr) return;
    for (const Slot& slot : *slots) {
      if (Entry* entry = slot.load(std::memory_order_acquire)) visit(*entry);
    }
  }

 private:
  using Slot = std::atomic<Entry*>;
  using Slots = std::span<Slot>;
  static constexpr size_t kFirstSize = 4;

  static Slot& free_slot_for(const Slots& slots, std::string_view name) {
    for (size_t index = hash_name(name);; index++) {
      Slot& slot = slots[index & (slots.size() - 1)];
      if (slot.load(std::memory_order_relaxed) == nullptr) return slot;
    }
  }

  const Slots* grow(MetadataArena& arena) {
    const Slots* old = slots_.load(std::memory_order_relaxed);
    const Slots* larger = arena.make<Slots>(arena.make_array<Slot>(old == nullptr ? kFirstSize : old->size() * 4));
    for_each([&](Entry& entry) { free_slot_for(*larger, entry.name).store(&entry, std::memory_order_relaxed); });
    slots_.store(larger, std::memory_order_release);
    return larger;
  }

  std::atomic<const Slots*> slots_ = nullptr;
  size_t count_ = 0;
};

}  // namespace minispot
