#include <doctest/doctest.h>

#include "heap/root_group.h"
#include "heap/tests/shuffler.h"

using namespace minispot;

namespace {

// With time for a chunk in each pause, and an old space that is never quick to compact.
constexpr HeapSizes kHeap{.limit = 64 * kMiB, .young = kMiB, .pause_goal = std::chrono::microseconds(400)};

void work_in_background(TestHeap& test) {
  for (int i = 0; i < 2000; i++) test.heap->step_in_background();
}

// What the program's next collection would do.
void collect_as_due(TestHeap& test) {
  work_in_background(test);
  test.heap->collect_young_and_old(0, [&](Collection kind) {
    work_in_background(test);
    test.pause(kind);
  });
}

// A list of `count` nodes, with a dead one between each two. Such gaps are too small to be filled.
Handle<Object> new_sparse_list(TestHeap& test, int32_t count) {
  const Handle<Object> list = test.keep<Object>(nullptr);
  for (int32_t label = 2 * count; label > 0; label--) {
    Object* node = test.new_node((label + 1) / 2);
    node->put_ref(Node::kLeft, list.get());
    list.set(node);
  }
  test.pause(Collection::Full);
  for (Object* node = list.get(); node != nullptr; node = node->get_ref(Node::kLeft))
    node->put_ref(Node::kLeft, node->get_ref(Node::kLeft)->get_ref(Node::kLeft));
  test.collect(Collection::MarkToEnd);
  return list;
}

int32_t labels_in_order(const Object* list) {
  int32_t count = 0;
  for (; label_of(list) == count + 1; list = list->get_ref(Node::kLeft)) count++;
  return count;
}

}  // namespace

TEST_CASE("no interleaving of an evacuation and the program loses an object") {
  for (uint32_t seed = 0; seed < 8; seed++) {
    CAPTURE(seed);
    TestHeap test(
        {.limit = 32 * kMiB, .young = 256 * kKiB, .pause_goal = std::chrono::milliseconds(seed % 2 * 50 + 1)});
    Shuffler shuffler(test, seed);
    int evacuations = 0;
    for (int turn = 0; turn < 1000; turn++) {
      for (uint32_t acts = shuffler.below(100); acts != 0; acts--) shuffler.act();
      if (shuffler.below(3) == 0) test.heap->sweep_cards_soon();
      for (uint32_t steps = shuffler.below(2 + 4 * seed); steps != 0; steps--) test.heap->step_in_background();
      const uint32_t choice = shuffler.below(200);
      if (choice < 30) test.pause(Collection::Young);
      if (choice < 2) test.pause(Collection::MarkToEnd);
      if (choice >= 2 && choice < 20 && !test.heap->is_marking()) {
        test.pause(Collection::Evacuate);
        evacuations += test.heap->is_evacuating() ? 0 : 1;
      }
    }
    CHECK(evacuations > 5);
    shuffler.compare_with_model();
  }
}

TEST_CASE("gaps that are too small are emptied out, so that the top stops rising") {
  constexpr int32_t kNodes = 250'000;
  constexpr int32_t kArrays = 200;
  TestHeap test(kHeap);
  const Handle<RefArray> arrays = test.keep(test.new_array(kArrays));
  const Handle<Object> list = new_sparse_list(test, kNodes);
  const size_t extent = test.heap->old_objects().size;
  const uint64_t full_collections = test.heap->full_totals().count;
  REQUIRE(test.heap->usage().used < extent * 6 / 10);
  for (int32_t i = 0; i < kArrays; i++) {
    const Array* bytes = test.new_bytes(20 * kKiB);
    arrays->store(i, bytes);
    collect_as_due(test);
  }
  CHECK(test.heap->old_objects().size < extent + kArrays * 20 * kKiB / 2);
  CHECK(test.heap->full_totals().count == full_collections);
  CHECK(labels_in_order(list.get()) == kNodes);
}

TEST_CASE("what is left of a peak moves down, for every kind of root, and keeps its hash") {
  TestHeap test({.limit = 256 * kMiB, .young = kMiB, .pause_goal = kHeap.pause_goal});
  const Handle<Array> peak = test.keep(test.new_bytes(200 * kMiB));
  test.keep(test.new_bytes(12 * kMiB));
  const Handle<Object> node = test.keep(test.new_node(1));
  test.pause(Collection::Full);
  const int32_t hash = test.mutator.identity_hash(node.get());
  RootGroup group;
  const Ref* in_group = group.add(node.get());
  Ref* weak = new_weak_handle(node.get());
  peak.set(nullptr);
  test.collect(Collection::MarkToEnd);
  const Object* old_place = node.get();
  const Handle<Object> young = test.keep(test.new_node(2));
  young->put_ref(Node::kLeft, node.get());
  node->put_ref(Node::kLeft, young.get());
  for (int i = 0; i < 40 && node.get() == old_place; i++) {
    for (int round = 0; round < 5; round++) work_in_background(test);
    collect_as_due(test);
  }
  CHECK(address_of(node.get()) < address_of(old_place) - 100 * kMiB);
  CHECK(decode(*in_group) == node.get());
  CHECK(decode(*weak) == node.get());
  CHECK(young->get_ref(Node::kLeft) == node.get());
  CHECK(node->get_ref(Node::kLeft) == young.get());
  CHECK(test.mutator.identity_hash(node.get()) == hash);
  delete_global_handle(weak);
  group.release();
}

TEST_CASE("an object that very many cards refer to stays where it is") {
  constexpr int32_t kSlotsInCard = kCardSize / sizeof(Ref);
  for (const int32_t cards : {1'030, 20'000}) {
    TestHeap test(kHeap);
    const Handle<RefArray> fans = test.keep(test.new_array(cards * kSlotsInCard));
    const Handle<Object> star = test.keep(test.new_node(1));
    for (int32_t card = 0; card < cards; card++) fans->store(card * kSlotsInCard, star.get());
    test.promote_all();
    const Object* old_place = star.get();
    do {
      work_in_background(test);
      test.pause(Collection::Young);
      work_in_background(test);
      test.pause(Collection::Evacuate);
    } while (test.heap->is_evacuating());
    CHECK((star.get() == old_place) == (cards == 20'000));
    CHECK(std::ranges::count(fans->elements<Ref>(), encode(star.get())) == cards);
  }
}
