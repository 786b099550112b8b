#include <doctest/doctest.h>

#include <algorithm>
#include <random>
#include <unordered_set>

#include "heap/root_group.h"
#include "heap/tests/test_heap.h"

using namespace minispot;

namespace {

bool is_zero(const Array* bytes) {
  return std::ranges::all_of(bytes->elements<uint8_t>(), [](uint8_t byte) { return byte == 0; });
}

}  // namespace

TEST_CASE("a graph that is changed at random keeps its shape through both collections") {
  constexpr int kSlots = 3000;
  struct Expected {
    int32_t label = 0;
    int32_t left = 0;
  };
  TestHeap test({.limit = 4 * kMiB, .young = 256 * kKiB});
  const Handle<RefArray> table = test.keep(test.new_array(kSlots));
  std::vector<Expected> model(kSlots);
  std::mt19937 random(1);

  for (int32_t label = 1; label <= 200'000; label++) {
    const int slot = static_cast<int>(random() % kSlots);
    const int other = static_cast<int>(random() % kSlots);
    const Object* node = test.new_node(label);
    table->store(slot, node);
    model[slot] = {.label = label};
    if (Object* parent = table->at(other)) {
      parent->put_ref(Node::kLeft, node);
      model[other].left = label;
    }
    if (label % 16 == 0) test.new_bytes(static_cast<int32_t>(random() % 3000));
  }

  CHECK(test.heap->young_totals().count > 20);
  CHECK(test.heap->major_totals().count > 0);
  for (int slot = 0; slot < kSlots; slot++) {
    REQUIRE(label_of(table->at(slot)) == model[slot].label);
    REQUIRE(label_of(table->at(slot)->get_ref(Node::kLeft)) == model[slot].left);
  }
}

TEST_CASE("a card's mark finds a field of an instance that starts on the card before") {
  TestHeap test;
  const Handle<RefArray> nodes = test.keep(test.new_array(104));
  for (int i = 0; i < nodes->length(); i++) nodes->store(i, test.new_node(i));
  test.collect(Collection::Full);

  int straddling = 0;
  for (int i = 0; i < nodes->length(); i++) {
    const uintptr_t address = address_of(nodes->at(i));
    if (card_of(address) == card_of(address + Node::kThird)) continue;
    straddling++;
    const Object* young = test.new_node(-i);
    nodes->at(i)->put_ref(Node::kThird, young);
    test.collect(Collection::Young);
    test.collect(Collection::Young);
    CHECK(label_of(nodes->at(i)->get_ref(Node::kThird)) == -i);
  }
  CHECK(straddling > 0);
}

TEST_CASE("a number on a dirty card stays as it is, though it looks like a young reference") {
  TestHeap test;
  const Handle<Object> old = test.keep(test.new_node(0));
  test.collect(Collection::Full);
  const Object* young = test.new_node(1);
  const auto number = static_cast<int32_t>(encode(young));
  old->put(Node::kLabel, number);
  old->put_ref(Node::kLeft, young);
  test.collect(Collection::Young);
  CHECK(label_of(old.get()) == number);
  CHECK(label_of(old->get_ref(Node::kLeft)) == 1);
}

TEST_CASE("a large array goes to the old space, and its first stores need no barrier") {
  TestHeap test;
  const Handle<Object> young = test.keep(test.new_node(7));
  const Handle<RefArray> array = test.keep(test.new_array(500'000));
  REQUIRE(test.heap->is_old(array.get()));
  array->data<Ref>()[400'000] = encode(young.get());
  young.set(nullptr);
  test.collect(Collection::Young);
  CHECK(label_of(array->at(400'000)) == 7);
}

TEST_CASE("memory that is used again is zero") {
  TestHeap test({.limit = 4 * kMiB, .young = kMiB});
  for (const int32_t length : {100, 20'000, 700'000}) {
    for (int32_t total = 0; total < 10'000'000; total += length) {
      Array* bytes = test.new_bytes(length);
      REQUIRE(is_zero(bytes));
      std::ranges::fill(bytes->elements<uint8_t>(), 0xff);
    }
  }
}

TEST_CASE("an identity hash and a lock bit move with the object") {
  TestHeap test;
  const Handle<Object> node = test.keep(test.new_node(1));
  const int32_t hash = test.mutator.identity_hash(node.get());
  node->status().fetch_or(Status::kLocked);
  for (int i = 0; i < 20; i++) test.collect(i == 10 ? Collection::Full : Collection::Young);
  CHECK(hash > 0);
  CHECK(test.mutator.identity_hash(node.get()) == hash);
  CHECK((node->status() & (Status::kLocked | Status::kContended)) == Status::kLocked);
}

TEST_CASE("a mirror's statics are traced") {
  for (const Collection kind : kEveryWayToCollect) {
    TestHeap test;
    const uint32_t size = Node::kSize + 16;
    const Handle<Object> mirror = test.keep(test.allocate(test.new_shape(ShapeKind::Mirror), size));
    mirror->put(MirrorLayout::kSizeOffset, size);
    mirror->put(MirrorLayout::kStaticReferenceCountOffset, 2);
    mirror->put_ref(Node::kSize + sizeof(Ref), test.new_node(5));
    mirror->put<int64_t>(Node::kSize + 2 * sizeof(Ref), -1);
    test.collect(kind);
    CHECK(label_of(mirror->get_ref(Node::kSize + sizeof(Ref))) == 5);
    CHECK(mirror->get<int64_t>(Node::kSize + 2 * sizeof(Ref)) == -1);
  }
}

TEST_CASE("one long list can fill nearly the whole heap, which recovers once it is dropped") {
  constexpr size_t kLimit = 8 * kMiB;
  TestHeap test({.limit = kLimit});
  const Handle<Object> list = test.keep<Object>(nullptr);
  size_t length = 0;
  while (Object* node = test.new_node(0)) {
    node->put_ref(Node::kRight, list.get());
    list.set(node);
    length++;
  }
  CHECK(length * Node::kSize <= kLimit);
  CHECK(length * Node::kSize > kLimit * 95 / 100);
  list.set(nullptr);
  CHECK(test.new_bytes(7 * kMiB) != nullptr);
}

TEST_CASE("usage follows allocation to the byte, but for what aligns a large array") {
  TestHeap test;
  const auto used = [&] { return test.heap->usage().used - test.mutator.tlab.remaining(); };
  for (const int32_t length : {1, 300, 5000, 8, 90'000, 400, 600'000, 1900, 1900}) {
    const size_t before = used();
    test.new_bytes(length);
    const size_t size = Array::size_for(length, 0);
    CHECK(used() - before - size <= most_padding_for(size));
  }
}

TEST_CASE("a TLAB keeps room for the zeroing that overshoots its last object") {
  TestHeap test;
  const Tlab& tlab = test.mutator.tlab;
  for (int32_t i = 0; i < 20'000; i++) {
    test.new_bytes(i % 200);
    REQUIRE(tlab.top <= tlab.end);
    REQUIRE(tlab.end + Tlab::kOvershoot <= tlab.limit);
  }
}

TEST_CASE("a root group lives while its holder or one of its instances does") {
  for (const Collection kind : {Collection::Full, Collection::MarkToEnd}) {
    TestHeap test;
    RootGroup group;
    ClassShape* shape = test.new_shape(ShapeKind::Instance);
    shape->root_group = &group;
    const Handle<Object> holder = test.keep(test.new_node(1));
    const Handle<Object> instance = test.keep<Object>(nullptr);
    group.set_holder(holder.get());
    const Ref* slot = group.add(test.new_node(2));

    test.collect(kind);
    CHECK(label_of(decode(*slot)) == 2);

    holder.set(nullptr);
    test.collect(Collection::Young);
    instance.set(test.allocate(shape, Node::kSize));
    test.collect(kind);
    CHECK(label_of(decode(group.holder())) == 1);
    CHECK(label_of(decode(*slot)) == 2);

    instance.set(nullptr);
    test.collect(kind);
    CHECK_FALSE(group.is_reached());
    CHECK(*slot == 0);
    group.release();
  }
}

TEST_CASE("a root group uses removed slots again") {
  RootGroup group;
  std::vector<Ref*> slots(200);
  std::ranges::generate(slots, [&] { return group.add(nullptr); });
  for (Ref* slot : slots) group.remove(slot);
  std::unordered_set<Ref*> reused;
  for (size_t i = 0; i < 2 * slots.size(); i++) REQUIRE(reused.insert(group.add(nullptr)).second);
  CHECK(std::ranges::all_of(slots, [&](Ref* slot) { return reused.contains(slot); }));
  group.release();
}
