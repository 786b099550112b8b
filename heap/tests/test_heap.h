// A heap with one mutator and a few made-up classes. It verifies itself around every collection.
#pragma once

#include "heap/handles.h"
#include "heap/heap.h"
#include "runtime/classes/metadata_arena.h"

namespace minispot {

inline constexpr Collection kYoungAndFull[] = {Collection::Young, Collection::Full};
inline constexpr Collection kEveryWayToCollect[] = {Collection::Young, Collection::Full, Collection::MarkToEnd};
// No pause has time to mark, so only `step_in_background` and MarkToEnd do.
inline constexpr Seconds kNoTime = std::chrono::nanoseconds(1);
inline constexpr HeapSizes kUnhurriedHeap{.limit = 16 * kMiB, .young = 256 * kKiB, .pause_goal = kNoTime};

// The offsets of a node, which is also the layout of a Reference.
struct Node {
  static constexpr uint32_t kLeft = 8;  // A Reference's referent.
  static constexpr uint32_t kRight = 12;
  static constexpr uint32_t kThird = 16;
  static constexpr uint32_t kLabel = 20;
  static constexpr uint32_t kTimestamp = 24;
  static constexpr uint32_t kSize = 32;
};

class TestHeap : public RootSet {
 public:
  explicit TestHeap(HeapSizes sizes = {.limit = 16 * kMiB, .young = kMiB},
                    ConcurrentMarkings markings = ConcurrentMarkings::ByHand)
      : heap(Heap::create({.sizes = sizes,
                           .verifies_before = true,
                           .verifies_after = true,
                           .most_threads = 4,
                           .markings = markings})) {
    heap->references().set_layout({.referent = Node::kLeft,
                                   .discovered = Node::kRight,
                                   .next = Node::kThird,
                                   .soft_timestamp = Node::kTimestamp});
  }
  ~TestHeap() override {
    heap.reset();
    arena_.release();
  }

  ClassShape* new_shape(ShapeKind kind, ReferenceKind reference_kind = ReferenceKind::None) {
    auto* shape = arena_.make<ClassShape>();
    shape->kind = kind;
    shape->reference_kind = reference_kind;
    shape->instance_size = Node::kSize;
    shape->element_shift = kind == ShapeKind::RefArray ? RefArray::kElementShift : 0;
    for (const uint32_t offset : {Node::kLeft, Node::kRight, Node::kThird}) {
      if (kind != ShapeKind::Mirror) shape->near_references |= ClassShape::near_bit(offset);
    }
    return shape;
  }

  // Null if the heap is exhausted.
  Object* allocate(const ClassShape* shape, size_t size) {
    Object* object = mutator.tlab.allocate(size);
    if (object == nullptr) object = heap->try_allocate(mutator, size);
    if (object == nullptr) object = heap->collect_and_allocate(mutator, size, [this](Collection kind) { pause(kind); });
    if (object == nullptr) return nullptr;
    std::memset(object->address_at<char>(0), 0, std::exchange(mutator.unzeroed_bytes, 0));
    object->set_shape(shape);
    heap->note_new(object, size);
    return object;
  }

  Object* new_node(int32_t label) {
    Object* node = allocate(node_shape_, Node::kSize);
    if (node != nullptr) node->put(Node::kLabel, label);
    return node;
  }
  RefArray* new_array(int32_t length) { return static_cast<RefArray*>(new_array(ref_array_shape_, length)); }
  Array* new_bytes(int32_t length) { return new_array(byte_array_shape_, length); }

  Object* new_reference(ReferenceKind kind, Handle<Object> referent) {
    Object* reference = allocate(new_shape(ShapeKind::Reference, kind), Node::kSize);
    reference->put_ref(Node::kLeft, referent.get());
    return reference;
  }

  bool pause(Collection kind) {
    heap->retire_tlab(mutator);
    return heap->collect(kind, *this);
  }
  // Before MarkToEnd, it promotes all that is alive.
  void collect(Collection kind) {
    if (kind == Collection::MarkToEnd) promote_all();
    pause(kind);
  }
  void promote_all() {
    for (uint32_t age = 0; age <= kLongTenuringAge; age++) pause(Collection::Young);
  }

  template <typename T>
  Handle<T> keep(T* object) {
    return Handle<T>(mutator.handles.push(object));
  }

  void visit_strong(RefVisitor visitor) override { mutator.handles.visit(visitor); }
  void visit_weak(RefVisitor /*visitor*/) override {}
  void for_each_group_in_use(FunctionRef<void(RootGroup&)> /*action*/) override {}

  std::unique_ptr<Heap> heap;
  Mutator mutator;

 private:
  Array* new_array(const ClassShape* shape, int32_t length) {
    Object* array = allocate(shape, Array::size_for(length, shape->element_shift));
    if (array != nullptr) array->put(Array::kLengthOffset, length);
    return static_cast<Array*>(array);
  }

  MetadataArena arena_;
  ClassShape* node_shape_ = new_shape(ShapeKind::Instance);
  ClassShape* ref_array_shape_ = new_shape(ShapeKind::RefArray);
  ClassShape* byte_array_shape_ = new_shape(ShapeKind::PrimitiveArray);
};

inline int32_t label_of(const Object* node) { return node == nullptr ? 0 : node->get<int32_t>(Node::kLabel); }

}  // namespace minispot
