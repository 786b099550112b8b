#include <doctest/doctest.h>

#include <random>

#include "heap/root_group.h"
#include "heap/tests/shuffler.h"
#include "heap/tests/test_heap.h"

using namespace minispot;

namespace {

void begin_marking(TestHeap& test) {
  test.promote_all();
  REQUIRE_FALSE(test.pause(Collection::Mark));
}

void mark_all_that_is_known(TestHeap& test) {
  for (int i = 0; i < 1000; i++) test.heap->step_in_background();
}

void end_marking(TestHeap& test) {
  test.pause(Collection::Young);
  REQUIRE(test.pause(Collection::MarkToEnd));
}

}  // namespace

TEST_CASE("no interleaving of the marker, the cleaner of cards and the program loses an object") {
  for (uint32_t seed = 0; seed < 12; seed++) {
    CAPTURE(seed);
    TestHeap test(kUnhurriedHeap);
    Shuffler shuffler(test, seed);
    for (int turn = 0; turn < 1500; turn++) {
      for (uint32_t acts = shuffler.below(100); acts != 0; acts--) shuffler.act();
      if (shuffler.below(3) == 0) test.heap->sweep_cards_soon();
      for (uint32_t steps = shuffler.below(2 + seed); steps != 0; steps--) test.heap->step_in_background();
      const uint32_t choice = shuffler.below(200);
      if (choice < 20) test.pause(Collection::Young);
      if (choice < 8) test.pause(choice < 3 ? Collection::MarkToEnd : Collection::Mark);
      if (choice == 20 && seed % 2 == 0) test.pause(Collection::Full);
    }
    CHECK(test.heap->major_totals().count > 10);
    shuffler.compare_with_model();
  }
}

TEST_CASE("with threads to mark and to copy, no object is lost or copied twice") {
  TestHeap test({.limit = 64 * kMiB, .young = 4 * kMiB}, ConcurrentMarkings::Always);
  Shuffler shuffler(test, 1);
  while (test.heap->major_totals().count < 10) shuffler.act();
  shuffler.compare_with_model();
}

TEST_CASE("a marking that has run out of work ends in a pause that has no time") {
  TestHeap test(kUnhurriedHeap);
  const Handle<Object> parent = test.keep(test.new_node(1));
  const Object* child = test.new_node(2);
  parent->put_ref(Node::kLeft, child);
  begin_marking(test);
  CHECK_FALSE(test.pause(Collection::Mark));
  mark_all_that_is_known(test);
  CHECK(test.pause(Collection::Mark));
}

TEST_CASE("a referent lives if the program takes it while the marking goes on, and else does not") {
  for (const bool takes : {false, true}) {
    TestHeap test(kUnhurriedHeap);
    const Handle<Object> holder = test.keep(test.new_node(1));
    const Object* child = test.new_node(3);
    holder->put_ref(Node::kRight, child);  // So that the first pause leaves some work.
    const Handle<Object> referent = test.keep(test.new_node(2));
    const Handle<Object> weak = test.keep(test.new_reference(ReferenceKind::Weak, referent));
    test.promote_all();
    referent.set(nullptr);
    REQUIRE_FALSE(test.pause(Collection::Mark));
    mark_all_that_is_known(test);
    mark_card(weak->address_at<Ref>(Node::kLeft));
    if (takes) holder->put_ref(Node::kLeft, weak->get_ref(Node::kLeft));
    end_marking(test);
    CHECK(label_of(weak->get_ref(Node::kLeft)) == (takes ? 2 : 0));
  }
}

TEST_CASE("a reference that gets its referent only after it was marked is settled too, and just once") {
  TestHeap test(kUnhurriedHeap);
  const Handle<Object> keeper = test.keep(test.new_node(1));
  const Object* child = test.new_node(2);
  keeper->put_ref(Node::kLeft, child);
  const Handle<Object> finalizer = test.keep(test.new_reference(ReferenceKind::Final, {}));
  begin_marking(test);
  mark_all_that_is_known(test);
  const Handle<Object> late = test.keep(test.new_node(3));
  finalizer->put_ref(Node::kLeft, late.get());
  test.promote_all();
  late.set(nullptr);
  for (int i = 0; i < 2; i++) {
    mark_card(finalizer->address_at<Ref>(Node::kLeft));
    test.pause(Collection::Young);
    mark_all_that_is_known(test);
  }
  end_marking(test);
  CHECK(decode(test.heap->references().pending_list()) == finalizer.get());
  CHECK(finalizer->get_ref(Node::kRight) == nullptr);
  CHECK(label_of(finalizer->get_ref(Node::kLeft)) == 3);
}

TEST_CASE("an object that the program moves into a root group, or into a young object, lives") {
  TestHeap test(kUnhurriedHeap);
  RootGroup group;
  Ref* slot = group.add(nullptr);
  const Handle<Object> list = test.keep<Object>(nullptr);
  for (int32_t label = 1; label <= 4; label++) {
    Object* node = test.new_node(label);
    node->put_ref(Node::kLeft, list.get());
    list.set(node);
  }
  begin_marking(test);
  Object* third = list->get_ref(Node::kLeft);
  Object* second = third->get_ref(Node::kLeft);
  *slot = encode(second->get_ref(Node::kLeft));
  const Handle<Object> young = test.keep(test.new_node(5));
  young->put_ref(Node::kLeft, second);
  for (Object* node : {third, second}) node->put<Ref>(Node::kLeft, 0);
  end_marking(test);
  CHECK(label_of(decode(*slot)) == 1);
  CHECK(label_of(young->get_ref(Node::kLeft)) == 2);
  group.release();
}

TEST_CASE("objects of mixed sizes that die at random make room for others, and nothing has to move") {
  constexpr int32_t kSlots = 5000;
  TestHeap test({.limit = 24 * kMiB, .young = kMiB, .pause_goal = kNoTime});
  const Handle<RefArray> table = test.keep(test.new_array(kSlots));
  std::mt19937 random(1);
  size_t settled_extent = 0;
  for (int round = 0; round < 40; round++) {
    for (int i = 0; i < kSlots / 4; i++) {
      const Array* bytes = test.new_bytes(static_cast<int32_t>(random() % (size_t{8} << random() % 12)));
      table->store(static_cast<int32_t>(random() % kSlots), bytes);
    }
    test.collect(Collection::MarkToEnd);
    if (round == 20) settled_extent = test.heap->old_objects().size;
  }
  size_t walked = 0;
  test.heap->for_each_object([&](const Object* object) { walked += object->size(); });
  CHECK(walked == test.heap->usage().used);
  CHECK(test.heap->old_objects().size < settled_extent * 11 / 10);
  CHECK(test.heap->old_objects().size < 2 * walked);
}

TEST_CASE("a pause that suddenly meets small gaps leaves some of them, and later pauses fill as many as they need") {
  constexpr int32_t kGaps = 100'000;
  constexpr int32_t kNewInRound = 8000;
  TestHeap test({.limit = 64 * kMiB, .young = 2 * kMiB, .pause_goal = kNoTime});
  const Handle<RefArray> table = test.keep(test.new_array(2 * kGaps));
  const auto fill = [&](int32_t slot) {
    const Array* bytes = test.new_bytes(80);
    table->store(slot, bytes);
  };
  for (int32_t slot = 0; slot < 2 * kGaps; slot++) fill(slot);
  test.collect(Collection::Full);
  for (int32_t gap = 0; gap < kGaps; gap++) table->store(2 * gap, nullptr);
  test.collect(Collection::MarkToEnd);
  std::vector<size_t> rises;
  for (int32_t gap = 0; gap + kNewInRound < kGaps / 2;) {
    const size_t extent = test.heap->old_objects().size;
    for (int32_t i = 0; i < kNewInRound; i++) fill(2 * gap++);
    test.collect(Collection::Young);
    rises.push_back(test.heap->old_objects().size - extent);
  }
  CHECK(rises.front() > 100 * kKiB);
  CHECK(rises.back() == 0);
}

TEST_CASE("a large array takes the place of a dead one, and is zero") {
  TestHeap test(kUnhurriedHeap);
  const Handle<Array> first = test.keep(test.new_bytes(5 * kMiB));
  std::ranges::fill(first->elements<uint8_t>(), 0xff);
  const Array* place = first.get();
  test.keep(test.new_bytes(5 * kMiB));
  first.set(nullptr);
  test.collect(Collection::MarkToEnd);
  const Array* third = test.new_bytes(5 * kMiB);
  CHECK(third == place);
  CHECK(std::ranges::count(third->elements<uint8_t>(), 0) == third->length());
}

TEST_CASE("an idle soft reference is cleared, unless it is read while the marking goes on") {
  for (const bool reads : {false, true}) {
    TestHeap test(kUnhurriedHeap);
    const Handle<Object> holder = test.keep(test.new_node(1));
    const Object* child = test.new_node(3);
    holder->put_ref(Node::kRight, child);
    const Handle<Object> referent = test.keep(test.new_node(2));
    const Handle<Object> soft = test.keep(test.new_reference(ReferenceKind::Soft, referent));
    soft->put<int64_t>(Node::kTimestamp, -1'000'000);
    referent.set(nullptr);
    begin_marking(test);
    if (reads) soft->put<int64_t>(Node::kTimestamp, 0);
    end_marking(test);
    CHECK(label_of(soft->get_ref(Node::kLeft)) == (reads ? 2 : 0));
  }
}

TEST_CASE("the little that is left of a peak is compacted when the old space is next due") {
  TestHeap test({.limit = 256 * kMiB, .young = kMiB});
  const Handle<Array> peak = test.keep(test.new_bytes(200 * kMiB));
  const Handle<Array> last = test.keep(test.new_bytes(kMiB));
  peak.set(nullptr);
  test.collect(Collection::MarkToEnd);
  REQUIRE(test.heap->old_objects().size > 200 * kMiB);
  for (int i = 0; i < 40; i++) test.new_bytes(kMiB);
  CHECK(test.heap->old_objects().size < 50 * kMiB);
  CHECK(last->length() == kMiB);
}
