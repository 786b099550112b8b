// What the selector does for loads, stores and allocation.
#include "base/check.h"
#include "c2/lower/addressing.h"
#include "c2/lower/selector.h"
#include "heap/element_copy.h"
#include "runtime/classes/class.h"
#include "runtime/threads/java_thread.h"
#include "runtime/threads/monitors.h"
#include "x64/allocation.h"
#include "x64/cpu_features.h"
#include "x64/mapped_file_faults.h"

namespace minispot::c2 {
namespace {

// Constants up to this size go into the displacement, whatever the scale.
constexpr int64_t kMaxFoldedIndex = 1 << 24;
constexpr double kRarely = 0.001;

std::optional<int32_t> small_constant(const Node* node) {
  const std::optional<int64_t> value = node->integer();
  if (!value || *value < -kMaxFoldedIndex || *value > kMaxFoldedIndex) return std::nullopt;
  return static_cast<int32_t>(*value);
}

// Of `base`, given that `base + offset` is a valid index.
bool is_non_negative_given_index(const IntRange& base, int32_t offset) {
  return base.is_non_negative() || (offset < 0 && base.low + offset >= INT32_MIN);
}

// For an index or an offset into a new object: the longest copy that starts there needs no barrier.
bool is_near_start(const Node* place) {
  return place->type.range.high < static_cast<int64_t>((kUnmarkedBytes - kLongestUnstoppableBytes) / kObjectAlignment);
}

// By a copy from another array, with no check in between, whose failure would show the array to the interpreter.
bool is_filled_at_once(const Node* array) {
  using namespace copy_input;
  const Node* copy = array->next;
  return copy != nullptr && copy->is(Op::ArrayCopy) && copy->in(kTarget)->unwrapped() == array &&
         copy->in(kSource)->unwrapped() != array && copy->in(kCount)->unwrapped() == array->in(1)->unwrapped();
}

int vector_bytes_of(const Node* access) { return access->memory().lanes * size_of(access->memory().type); }

// A leaf that compiled code calls.
void lock_unshared(JavaThread& thread, Ref object) { GUARANTEE(try_monitor_enter(thread, decode(object))); }

}  // namespace

lir::Address InstructionSelector::address_of(const Node* access) {
  if (access->is(Op::LoadField) || access->is(Op::StoreField))
    return {value(access->in(0)), access->memory().field->offset};
  if (is_raw(access)) return raw_address(access->in(0), access->in(1));
  return element_address(access->in(0), access->in(1), access->memory().type);
}

lir::Address InstructionSelector::element_address(Node* array, Node* index, BasicType element) {
  lir::Address address = {value(array), Array::kElementsOffset, value(index), static_cast<uint8_t>(size_of(element))};
  // a[i + c] is c elements on from a[i], if the upper half of i's register agrees with its sign.
  const Node* sum = index->unwrapped();
  const std::optional<int32_t> offset = sum->is(Op::Add) ? small_constant(sum->in(1)) : std::nullopt;
  if (offset && is_non_negative_given_index(sum->in(0)->type.range, *offset)) {
    address.index = value(sum->in(0));
    address.displacement += *offset * size_of(element);
  }
  return address;
}

lir::Address InstructionSelector::raw_address(Node* base, Node* offset) {
  lir::Address address = {.base = base->type.is_null() ? nullptr : value(base), .index = value(offset)};
  if (const std::optional<int32_t> constant = offset->is(Op::Add) ? small_constant(offset->in(1)) : std::nullopt) {
    offset = offset->in(0);
    address.index = value(offset);
    address.displacement = *constant;
  }
  if (base->is(Op::Decode) && scaled_part_of(offset) == offset) {
    address.index = value(offset->in(0));
    address.scale = 1 << *offset->in(1)->integer();
  }
  if (address.base == nullptr) std::swap(address.base, address.index);
  return address;
}

lir::Value InstructionSelector::load_class(Node* object) { return builder_.load_class(value(object)); }

lir::Value InstructionSelector::load_immutable(const Node* load) {
  const ImmutableLoad& loaded = load->payload.as<ImmutableLoad>();
  return builder_.load(loaded.type, {value(load->in(0)), static_cast<int32_t>(loaded.offset)});
}

lir::Value InstructionSelector::select_load(const Node* load) {
  const lir::Address address = address_of(load);
  if (load->is(Op::LoadVector)) return builder_.load_vector(lir_type_of(load->type), address, vector_bytes_of(load));
  if (load->is(Op::LoadMasked)) return builder_.load_masked(load->memory().type, address, value(load->in(2)));
  lir::Value loaded = builder_.load(load->memory().type, address);
  if (load->is_ordered()) builder_.compiler_fence();
  return loaded;
}

void InstructionSelector::select_store(const Node* store) {
  const lir::Address address = address_of(store);
  Node* stored = store->inputs().back();
  if (store->is(Op::StoreVector)) return builder_.store_vector(address, value(stored), vector_bytes_of(store));
  if (store->is(Op::StoreMasked))
    return builder_.store_masked(store->memory().type, address, value(store->in(2)), value(stored));
  const Node* object = store->in(0)->is(Op::Decode) ? store->in(0)->in(0) : store->in(0)->unwrapped();
  const bool is_initializing = object == newest_object_ && (store->is(Op::StoreField) || is_near_start(store->in(1)));
  builder_.store(store->memory().type, address, value(stored),
                 is_initializing || stored->type.is_null() ? lir::Barrier::None : lir::Barrier::IfReference);
}

lir::Value InstructionSelector::select_atomic(const Node* node) {
  const lir::Address address = address_of(node);
  const BasicType type = node->memory().type;
  Node* stored = node->inputs().back();
  switch (node->op) {
    case Op::CompareAndSwap: return builder_.compare_and_swap(type, address, value(node->in(2)), value(stored));
    case Op::CompareAndExchange: return builder_.compare_and_exchange(type, address, value(node->in(2)), value(stored));
    case Op::GetAndAdd: return builder_.fetch_and_add(type, address, value(stored));
    default: return builder_.exchange(type, address, value(stored));
  }
}

void InstructionSelector::select_array_copy(const Node* copy) {
  using namespace copy_input;
  const BasicType element = copy->memory().type;
  lir::Value from = builder_.address_of(element_address(copy->in(kSource), copy->in(kSourceStart), element));
  lir::Value to = builder_.address_of(element_address(copy->in(kTarget), copy->in(kTargetStart), element));
  lir::Value bytes = builder_.zero_extend(value(copy->in(kCount)));
  if (const int shift = std::countr_zero(static_cast<unsigned>(size_of(element))); shift != 0) {
    bytes = builder_.binary(lir::Op::Shl, bytes, builder_.int_constant(shift));
  }
  const bool is_initializing =
      copy->in(kTarget)->unwrapped() == newest_object_ && is_near_start(copy->in(kTargetStart));
  const bool marks_cards = element == BasicType::Reference && !is_initializing;
  const auto call = [&] {
    const auto function = marks_cards ? copy_references : copy_whole_elements;
    builder_.call_leaf(reinterpret_cast<const void*>(function), lir::Type::Void, {to, from, bytes});
  };
  if (!cpu_features().avx512 || copy->in(kCount)->type.range.low * size_of(element) > kFewBytes) return call();

  // Most copies are short. Theirs are the card of the last element, and that of the word before the first, which lies
  // within the array even if there is no element.
  lir::Block* few = new_local_block();
  lir::Block* many = builder_.new_block(block_->frequency * kRarely);
  lir::Block* done = new_local_block();
  builder_.branch(builder_.compare(lir::Condition::Below, bytes, builder_.long_constant(kFewBytes + 1)), few, many);
  builder_.start(few);
  builder_.copy_few_bytes(to, from, bytes);
  if (marks_cards) {
    builder_.mark_card({to, -int32_t{sizeof(Ref)}});
    builder_.mark_card({to, -int32_t{sizeof(Ref)}, bytes});
  }
  builder_.jump(done);
  builder_.start(many);
  call();
  builder_.jump(done);
  builder_.start(done);
}

lir::Value InstructionSelector::select_allocation(Node* allocation) {
  newest_object_ = allocation;
  return allocate_in_heap(allocation);
}

lir::Value InstructionSelector::allocate_in_heap(const Node* allocation) {
  const lir::State* state = state_of(allocation);
  Class* klass = allocation->in(0)->constant_class();
  if (klass != nullptr && !klass->is_array()) return builder_.new_instance(klass, state);
  lir::Value length = value(allocation->in(1));
  lir::Value array = klass != nullptr ? builder_.new_array(klass, length, state)
                                      : builder_.new_array_of_class(value(allocation->in(0)), length, state);
  if (is_filled_at_once(allocation)) lir::Builder::leave_elements_unset(array);
  return array;
}

// The heap serves a frame that is too deep to have a part of the stack region, and an array too long for its slot.
lir::Value InstructionSelector::select_stack_allocation(Node* allocation) {
  newest_object_ = allocation;
  const StackSlot& slot = *allocation->payload.as<const StackSlot*>();
  lir::Block* in_heap = builder_.new_block(block_->frequency * kRarely);
  lir::Block* done = new_local_block();
  const auto go_on_if = [&](lir::Value test) {
    lir::Block* next = new_local_block();
    builder_.branch(test, next, in_heap);
    builder_.start(next);
  };
  lir::Value object = builder_.phi(done, lir::Type::Ref);
  const auto finish_with = [&](lir::Value made) {
    lir::Block* last = builder_.current();
    builder_.jump(done);
    builder_.set_phi_input(object, last, made);
  };

  lir::Value frame = builder_.frame_pointer(static_cast<int32_t>(slot.frame_size));
  lir::Value limit =
      builder_.load(BasicType::Long, {builder_.thread(), offsetof(JavaThread, stack_region.frame_limit)});
  go_on_if(builder_.compare(lir::Condition::Below, limit, frame));
  if (Node* length = allocation->in(1)) {
    const int32_t capacity =
        (slot.size * kObjectAlignment - Array::kElementsOffset) >> allocation->type.klass->element_shift;
    if (!length->type.range.is_within(0, capacity)) {
      go_on_if(builder_.compare(lir::Condition::Below, value(length), builder_.int_constant(capacity + 1)));
    }
  }
  finish_with(initialize_on_stack(allocation, frame));
  builder_.start(in_heap);
  finish_with(allocate_in_heap(allocation));
  builder_.start(done);
  return object;
}

lir::Value InstructionSelector::initialize_on_stack(const Node* allocation, lir::Value frame) {
  const StackSlot& slot = *allocation->payload.as<const StackSlot*>();
  lir::Value bias = builder_.load(BasicType::Int, {builder_.thread(), offsetof(JavaThread, stack_region.bias)});
  lir::Value top = builder_.binary(lir::Op::Add, bias, builder_.convert(lir::Type::Int, frame));
  lir::Value place = builder_.binary(lir::Op::Sub, top, builder_.int_constant(static_cast<int32_t>(slot.depth)));
  lir::Value object = builder_.reinterpret(lir::Type::Ref, place);

  builder_.store(BasicType::Long, {object, Object::kClassOffset},
                 builder_.long_constant(low_address(allocation->type.klass)));
  int32_t offset = Object::kHeaderSize;
  if (Node* length = allocation->in(1)) {
    lir::Value padded =
        length->is_constant() ? builder_.long_constant(*length->integer()) : builder_.zero_extend(value(length));
    builder_.store(BasicType::Long, {object, Array::kLengthOffset}, padded);
    offset = Array::kElementsOffset;
  }
  const auto end = static_cast<int32_t>(slot.size * kObjectAlignment);
  constexpr int32_t kVectorBytes = lir::bytes_in(lir::Type::Vector128);
  if (end - offset >= kVectorBytes) {
    lir::Value zeros = builder_.materialize(builder_.constant(lir::Type::Vector128, 0));
    for (; end - offset >= kVectorBytes; offset += kVectorBytes) builder_.store_vector({object, offset}, zeros);
  }
  if (offset < end) builder_.store(BasicType::Long, {object, offset}, builder_.long_constant(0));
  return object;
}

void InstructionSelector::relock(Node* object) {
  builder_.call_leaf(reinterpret_cast<const void*>(lock_unshared), lir::Type::Void, {builder_.thread(), value(object)});
}

}  // namespace minispot::c2
