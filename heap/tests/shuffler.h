#pragma once

#include <doctest/doctest.h>

#include <random>
#include <set>

#include "heap/tests/test_heap.h"

namespace minispot {

// Moves references about at random, and does the same to a model. The heap verifies each marking by itself.
class Shuffler {
 public:
  Shuffler(TestHeap& test, uint32_t seed) : test_(test), random_(seed) {
    for (Handle<Object>& root : roots_) root = test.keep<Object>(nullptr);
  }

  uint32_t below(size_t limit) { return static_cast<uint32_t>(random_() % limit); }

  void act() {
    const size_t root = below(roots_.size());
    switch (below(8)) {
      case 0:
      case 1: insert(); break;
      case 2: roots_[root].set(take(pick())); break;
      case 3: put(pick(), roots_[root].get()); break;
      case 4: test_.new_bytes(static_cast<int32_t>(below(below(500) == 0 ? 300'000 : 200))); break;
      default: {
        Object* moved = take(pick());
        put(pick(), moved);
      }
    }
  }

  void compare_with_model() {
    std::set<const Object*> seen;
    std::vector<const Object*> pending;
    const auto compare = [&](const Object* found, int32_t label) {
      REQUIRE(label_of(found) == label);
      if (found != nullptr && seen.insert(found).second) pending.push_back(found);
    };
    for (int32_t slot = 0; slot < kSlots; slot++) compare(table_->at(slot), table_model_[slot]);
    while (!pending.empty()) {
      const Object* node = pending.back();
      pending.pop_back();
      for (size_t side = 0; side < 2; side++) compare(node->get_ref(kSides[side]), model_[label_of(node)][side]);
    }
  }

 private:
  static constexpr int32_t kSlots = 3000;
  static constexpr uint32_t kSides[] = {Node::kLeft, Node::kRight};

  struct Place {
    Object* holder;
    size_t offset;
    int32_t& label;
  };

  Place pick() {
    const uint32_t slot = below(kSlots);
    Object* node = table_->at(static_cast<int32_t>(slot));
    if (node == nullptr || below(4) == 0)
      return {table_.get(), Array::kElementsOffset + slot * sizeof(Ref), table_model_[slot]};
    while (true) {
      const uint32_t side = below(2);
      Object* next = node->get_ref(kSides[side]);
      if (next == nullptr || below(3) == 0) return {node, kSides[side], model_[label_of(node)][side]};
      node = next;
    }
  }
  static void put(Place place, const Object* value) {
    place.holder->put_ref(place.offset, value);
    place.label = label_of(value);
  }
  // A null needs no barrier.
  static Object* take(Place place) {
    Object* value = place.holder->get_ref(place.offset);
    place.holder->put<Ref>(place.offset, 0);
    place.label = 0;
    return value;
  }
  void insert() {
    Object* node = test_.new_node(static_cast<int32_t>(model_.size()));
    model_.emplace_back();
    const Place place = pick();
    put({node, Node::kLeft, model_.back()[0]}, take(place));
    put(place, node);
  }

  TestHeap& test_;
  std::mt19937 random_;
  const Handle<RefArray> table_ = test_.keep(test_.new_array(kSlots));
  std::array<Handle<Object>, 16> roots_;
  std::vector<int32_t> table_model_ = std::vector<int32_t>(kSlots);
  std::vector<std::array<int32_t, 2>> model_{{}};  // By label, from 1.
};

}  // namespace minispot
