// A set of small integers of fixed capacity, for data-flow analyses.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

#include "base/arena.h"

namespace minispot {

// A view of words in an arena: copying a BitSet shares them, and `assign` copies them.
// Operations on two sets need equal capacities.
class BitSet {
 public:
  BitSet() = default;
  BitSet(Arena& arena, size_t capacity) : words_(arena.make_array<uint64_t>((capacity + kWordBits - 1) / kWordBits)) {}

  bool contains(size_t index) const { return (words_[index / kWordBits] & bit(index)) != 0; }
  void add(size_t index) { words_[index / kWordBits] |= bit(index); }
  void remove(size_t index) { words_[index / kWordBits] &= ~bit(index); }
  void clear() { std::fill(words_.begin(), words_.end(), 0); }
  void assign(const BitSet& other) { std::copy(other.words_.begin(), other.words_.end(), words_.begin()); }

  // Returns whether the set grew.
  bool add_all(const BitSet& other) {
    uint64_t added = 0;
    for (size_t i = 0; i < words_.size(); i++) {
      added |= other.words_[i] & ~words_[i];
      words_[i] |= other.words_[i];
    }
    return added != 0;
  }
  void remove_all(const BitSet& other) {
    for (size_t i = 0; i < words_.size(); i++) words_[i] &= ~other.words_[i];
  }

  bool empty() const {
    return std::all_of(words_.begin(), words_.end(), [](uint64_t word) { return word == 0; });
  }
  bool operator==(const BitSet& other) const { return std::equal(words_.begin(), words_.end(), other.words_.begin()); }

  // Visits the members in increasing order.
  template <typename Visit>
  void for_each(Visit visit) const {
    for (size_t i = 0; i < words_.size(); i++) {
      for (uint64_t rest = words_[i]; rest != 0; rest &= rest - 1) visit(i * kWordBits + std::countr_zero(rest));
    }
  }

 private:
  static constexpr size_t kWordBits = 64;
  static uint64_t bit(size_t index) { return uint64_t{1} << (index % kWordBits); }

  std::span<uint64_t> words_;
};

}  // namespace minispot
