#include <doctest/doctest.h>

#include "heap/tests/test_heap.h"

using namespace minispot;

namespace {

int32_t referent_label(Handle<Object> reference) { return label_of(reference->get_ref(Node::kLeft)); }

std::vector<Object*> take_pending(TestHeap& test) {
  std::vector<Object*> pending;
  Object* reference = decode(std::exchange(test.heap->references().pending_list(), 0));
  for (; reference != nullptr; reference = reference->get_ref(Node::kRight)) pending.push_back(reference);
  return pending;
}

}  // namespace

TEST_CASE("a weak reference follows its referent, and is cleared and made pending when that dies") {
  for (const Collection kind : kEveryWayToCollect) {
    TestHeap test;
    const Handle<Object> referent = test.keep(test.new_node(3));
    const Handle<Object> weak = test.keep(test.new_reference(ReferenceKind::Weak, referent));
    test.collect(kind);
    CHECK(weak->get_ref(Node::kLeft) == referent.get());
    CHECK(take_pending(test).empty());

    referent.set(nullptr);
    test.collect(kind);
    CHECK(referent_label(weak) == 0);
    CHECK(take_pending(test) == std::vector{weak.get()});
  }
}

TEST_CASE("a soft reference lasts until memory runs out") {
  TestHeap test;
  const Handle<Object> referent = test.keep(test.new_node(3));
  const Handle<Object> soft = test.keep(test.new_reference(ReferenceKind::Soft, referent));
  referent.set(nullptr);
  for (const Collection kind : kYoungAndFull) test.collect(kind);
  CHECK(referent_label(soft) == 3);
  CHECK(test.new_bytes(16 * kMiB) == nullptr);
  CHECK(referent_label(soft) == 0);
}

TEST_CASE("a finalizable object loses its weak references first, and its phantom ones once it is finalized") {
  for (const Collection kind : kEveryWayToCollect) {
    TestHeap test;
    const Handle<Object> referent = test.keep(test.new_node(3));
    const Handle<Object> weak = test.keep(test.new_reference(ReferenceKind::Weak, referent));
    const Handle<Object> finalizer = test.keep(test.new_reference(ReferenceKind::Final, referent));
    const Handle<Object> phantom = test.keep(test.new_reference(ReferenceKind::Phantom, referent));
    Ref* weak_handle = new_weak_handle(referent.get());
    if (kind == Collection::MarkToEnd) test.promote_all();
    referent.set(nullptr);

    test.collect(kind);
    CHECK(take_pending(test) == std::vector{finalizer.get(), weak.get()});
    CHECK(referent_label(weak) == 0);
    CHECK(referent_label(finalizer) == 3);
    CHECK(referent_label(phantom) == 3);
    CHECK(label_of(decode(*weak_handle)) == 3);

    test.collect(kind);
    CHECK(take_pending(test).empty());

    finalizer->put_ref(Node::kLeft, nullptr);
    test.collect(kind);
    CHECK(take_pending(test) == std::vector{phantom.get()});
    CHECK(*weak_handle == 0);
    delete_global_handle(weak_handle);
  }
}
