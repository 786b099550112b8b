#include "heap/card_cleaner.h"

#include <doctest/doctest.h>

#include "heap/tests/test_heap.h"

using namespace minispot;

namespace {

void sweep(TestHeap& test) {
  test.heap->sweep_cards_soon();
  for (int i = 0; i < 100; i++) test.heap->step_in_background();
}

}  // namespace

TEST_CASE("a sweep cleans all cards, and the young objects that they refer to still live") {
  constexpr int32_t kSlots = 10'000;
  TestHeap test;
  const Handle<RefArray> table = test.keep(test.new_array(kSlots));
  test.promote_all();
  for (int32_t slot = 0; slot < kSlots; slot += 200)
    table->store(slot, slot % 400 == 0 ? test.new_node(slot + 1) : table.get());
  sweep(test);
  CHECK(std::count(card_of(address_of(table.get())), card_of(address_of(table.get()) + table->size()), kDirtyCard) ==
        0);
  test.pause(Collection::Young);
  for (int32_t slot = 0; slot < kSlots; slot += 400) CHECK(label_of(table->at(slot)) == slot + 1);
}

TEST_CASE("a store with no barrier into a new large array counts, though a sweep came before it") {
  TestHeap test;
  const Handle<Object> node = test.keep(test.new_node(7));
  const Handle<RefArray> large = test.keep(test.new_array(200'000));
  REQUIRE(test.heap->is_old(large.get()));
  sweep(test);
  large->elements<Ref>()[100'000] = encode(node.get());
  test.pause(Collection::Young);
  CHECK(large->at(100'000) == node.get());
}
