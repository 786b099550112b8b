// The builder also settles a few canonical forms that later steps rely on: a constant is on the right of a test or a
// commutative operation; an ordering of floats is Greater, GreaterEqual or their opposites, as `ucomisd` decides them;
// and a test's user always has a test as its input.
#include "jit/lir/builder.h"

#include <algorithm>
#include <bit>

#include "base/address_space.h"
#include "base/check.h"
#include "heap/object.h"
#include "jit/lir/operands.h"
#include "runtime/classes/class.h"
#include "x64/runtime_entries.h"

namespace minispot::lir {
namespace {

bool fits_displacement(int64_t value) { return value == static_cast<int32_t>(value); }

bool is_less_form(Condition condition) {
  using enum Condition;
  return condition == Less || condition == LessEqual || condition == UnorderedOrGreater ||
         condition == UnorderedOrGreaterEqual;
}

// The condition between the operands of `three_way` that holds when its result compares so with zero.
Condition condition_of_three_way(const Instruction& three_way, Condition condition) {
  using enum Condition;
  if (!is_floating(three_way.input(0)->type)) return condition;
  bool unordered_is_less = three_way.immediate < 0;
  switch (condition) {
    case Less: return unordered_is_less ? UnorderedOrLess : Less;
    case LessEqual: return unordered_is_less ? UnorderedOrLessEqual : LessEqual;
    case Greater: return unordered_is_less ? Greater : UnorderedOrGreater;
    case GreaterEqual: return unordered_is_less ? GreaterEqual : UnorderedOrGreaterEqual;
    default: return condition;
  }
}

Instruction* with_element(Instruction* instruction, BasicType element) {
  instruction->element = element;
  return instruction;
}

Instruction* with_register(Instruction* instruction, Gpr gpr) {
  instruction->detail = static_cast<uint8_t>(gpr);
  return instruction;
}

Instruction* with_pointer(Instruction* instruction, const void* pointer) {
  instruction->immediate = reinterpret_cast<intptr_t>(pointer);
  return instruction;
}

}  // namespace

Builder::Builder(Graph& graph) : graph_(graph) { start(new_block(1.0)); }

Block* Builder::new_block(double frequency) { return graph_.make_block(frequency); }

void Builder::start(Block* block) {
  ASSERT(current_ == nullptr && block->first == nullptr);
  graph_.blocks.push_back(block);
  current_ = block;
}

Value Builder::phi(Block* block, Type type) {
  Instruction* phi = graph_.make(Op::Phi, type, {});
  phi->block = block;
  block->phis.push_back(phi);
  return phi;
}

void Builder::set_phi_input(Value phi, Block* predecessor, Value input) {
  const auto& edges = phi->block->predecessors;
  auto edge = std::find(edges.rbegin(), edges.rend(), predecessor);
  ASSERT(edge != edges.rend() && input->type == phi->type);
  // The inputs have room up to the next power of two.
  if (phi->inputs.empty() || edges.size() > std::bit_ceil(phi->inputs.size())) {
    std::span<Value> larger = arena().make_array<Value>(std::bit_ceil(edges.size()));
    std::copy(phi->inputs.begin(), phi->inputs.end(), larger.begin());
    phi->inputs = larger;
  }
  phi->inputs = {phi->inputs.data(), edges.size()};
  phi->inputs[edges.rend() - edge - 1] = input;
}

Instruction* Builder::append(Op op, Type type, std::span<const Value> inputs) {
  ASSERT(current_ != nullptr);
  Instruction* instruction = graph_.make(op, type, inputs);
  instruction->position = position_;
  current_->append(instruction);
  return instruction;
}

Instruction* Builder::append(Op op, Type type, std::initializer_list<Value> inputs) {
  return append(op, type, std::span(inputs.begin(), inputs.size()));
}

Value Builder::constant(Type type, int64_t bits) {
  Instruction* constant = graph_.make(Op::Constant, type, {});
  constant->immediate = type == Type::Int || type == Type::Float ? static_cast<int32_t>(bits) : bits;
  return constant;
}

Value Builder::float_constant(float value) { return constant(Type::Float, std::bit_cast<int32_t>(value)); }
Value Builder::double_constant(double value) { return constant(Type::Double, std::bit_cast<int64_t>(value)); }
Value Builder::metadata_constant(const void* low_pointer) { return constant(Type::Int, low_address(low_pointer)); }

Value Builder::object_constant(const uint32_t* slot) {
  return with_pointer(graph_.make(Op::ObjectConstant, Type::Ref, {}), slot);
}

Value Builder::materialize(Value constant) {
  ASSERT(constant->is_constant());
  return append(Op::Materialize, constant->type, {constant});
}

Value Builder::parameter(Type type) {
  Instruction* parameter = append(Op::Parameter, type, {});
  return with_pointer(parameter, arena().make<Location>(parameters_.next(passed_as(type))));
}

Value Builder::thread() { return with_register(graph_.make(Op::ReservedRegister, Type::Long, {}), kThreadGpr); }

Value Builder::frame_pointer(int32_t least_frame_bytes) {
  graph_.least_frame_bytes = std::max(graph_.least_frame_bytes, least_frame_bytes);
  return with_register(graph_.make(Op::ReservedRegister, Type::Long, {}), Gpr::Rbp);
}

Value Builder::scalar_object(const ScalarShape& shape) {
  Instruction* object = with_pointer(graph_.make(Op::ScalarObject, Type::Ref, {}), arena().make<ScalarShape>(shape));
  object->inputs = arena().make_array<Value>(shape.fields.size());
  return object;
}

Value Builder::binary(Op op, Value left, Value right) {
  if (op == Op::Rem && is_floating(left->type)) {
    const void* target = left->type == Type::Float ? reinterpret_cast<const void*>(entries::float_remainder)
                                                   : reinterpret_cast<const void*>(entries::double_remainder);
    return call_leaf(target, left->type, {left, right});
  }
  if (has_any(op, Commutes) && left->is_constant()) std::swap(left, right);
  return append(op, left->type, {left, right});
}

Value Builder::unary(Op op, Value input) {
  bool counts_bits = op == Op::BitCount || op == Op::LeadingZeros || op == Op::TrailingZeros;
  return append(op, counts_bits ? Type::Int : input->type, {input});
}

Value Builder::multiply_add(Value a, Value b, Value addend) { return append(Op::MultiplyAdd, a->type, {addend, a, b}); }

Value Builder::convert(Type to, Value input) {
  if (input->type == to) return input;
  bool is_integral = !is_floating(to) && !is_floating(input->type);
  if (is_integral && input->is(Op::Constant)) return constant(to, input->immediate);
  return append(Op::Convert, to, {input});
}

Value Builder::convert_half(Value input) {
  return append(Op::ConvertHalf, input->type == Type::Float ? Type::Int : Type::Float, {input});
}

Value Builder::zero_extend(Value input) { return append(Op::ZeroExtend, Type::Long, {input}); }
Value Builder::narrow(BasicType to, Value input) { return with_element(append(Op::Narrow, Type::Int, {input}), to); }
Value Builder::reinterpret(Type to, Value input) { return append(Op::Reinterpret, to, {input}); }

Value Builder::decode(Value ref) {
  return ref->is_constant(0) ? constant(Type::Pointer, 0) : append(Op::Decode, Type::Pointer, {ref});
}

Value Builder::address_of(const Address& address, Type type) { return append(Op::Lea, type, {make_address(address)}); }

Value Builder::make_address(Address address) {
  auto absorb_constant = [&](Value& part, int scale) {
    if (part == nullptr || !part->is_immediate() || is_reference(part->type)) return;
    int64_t displacement = address.displacement + part->immediate * scale;
    if (!fits_displacement(displacement)) return;
    address.displacement = static_cast<int32_t>(displacement);
    part = nullptr;
  };
  absorb_constant(address.index, address.scale);
  absorb_constant(address.base, 1);
  bool needs_two_scales = address.index != nullptr && address.scale != 1;
  if (address.base != nullptr && address.base->type == Type::Ref && needs_two_scales) {
    address.base = decode(address.base);
  }
  return graph_.make_address(address.base, address.index, address.scale, address.displacement);
}

Value Builder::compare(Condition condition, Value left, Value right) {
  bool orders_floats = is_floating(left->type) && !is_equality(condition);
  if (orders_floats ? is_less_form(condition) : left->is_constant() && !right->is(Op::Constant)) {
    std::swap(left, right);
    condition = mirror(condition);
  }
  if (right->is_constant(0) && left->type == Type::Int) {
    if (left->is_test() && condition == Condition::NotEqual) return left;
    if (left->is_test() && condition == Condition::Equal) return negation_of(left);
    if (left->is(Op::ThreeWayCompare) && condition <= Condition::Greater) {
      return compare(condition_of_three_way(*left, condition), left->input(0), left->input(1));
    }
  }
  Instruction* test = append(Op::Compare, Type::Int, {left, right});
  test->condition = condition;
  return test;
}

// A test other than Compare holds when its condition is NotEqual, and is negated by Equal.
Value Builder::negation_of(Value test) {
  Instruction* opposite = graph_.copy(*test);
  opposite->condition = negate(test->condition, test->input(0)->type);
  current_->append(opposite);
  return opposite;
}

Value Builder::as_test(Value test) {
  return test->is_test() ? test : compare(Condition::NotEqual, test, int_constant(0));
}

Value Builder::overflows(Op add_sub_or_mul, Value left, Value right) {
  Instruction* test = append(Op::Overflows, Type::Int, {left, right});
  test->inner = add_sub_or_mul;
  test->condition = Condition::NotEqual;
  return test;
}

Value Builder::is_subtype(Value subclass, Value superclass) {
  Instruction* test = append(Op::IsSubtype, Type::Int, {subclass, superclass});
  test->condition = Condition::NotEqual;
  return test;
}

Value Builder::three_way_compare(Value left, Value right, int if_unordered) {
  Instruction* result = append(Op::ThreeWayCompare, Type::Int, {left, right});
  result->immediate = if_unordered;
  return result;
}

Value Builder::select(Value test, Value if_true, Value if_false) {
  if (if_true->type == Type::Int) {
    if (if_true->is_constant(1) && if_false->is_constant(0)) return as_test(test);
    if (if_true->is_constant(0) && if_false->is_constant(1)) return negation_of(as_test(test));
  }
  return append(Op::Select, if_true->type, {as_test(test), if_true, if_false});
}

Value Builder::vector_binary(Op op, BasicType lane, Value left, Value right) {
  return with_element(append(op, left->type, {left, right}), lane);
}

Value Builder::vector_unary(Op op, BasicType lane, Value input) {
  return with_element(append(op, input->type, {input}), lane);
}

Value Builder::vector_multiply_add(BasicType lane, Value a, Value b, Value addend) {
  return with_element(multiply_add(a, b, addend), lane);
}

Value Builder::blend(Value mask, Value if_set, Value if_clear) {
  return append(Op::Blend, mask->type, {mask, if_set, if_clear});
}

Value Builder::permute(BasicType lane, Value vector, Value indices) {
  return with_element(append(Op::Permute, vector->type, {vector, indices}), lane);
}

Value Builder::first_lane(BasicType lane, Value vector) { return append(Op::FirstLane, type_of(lane), {vector}); }

Value Builder::lane_signs(BasicType lane, Value vector) {
  return with_element(append(Op::LaneSigns, Type::Int, {vector}), lane);
}

Value Builder::load_masked(BasicType lane, const Address& address, Value mask) {
  return access(Op::LoadMasked, mask->type, lane, address, {mask});
}

void Builder::store_masked(BasicType lane, const Address& address, Value mask, Value vector) {
  access(Op::StoreMasked, Type::Void, lane, address, {mask, vector});
}

Value Builder::broadcast(Type vector, BasicType lane, Value scalar) {
  if (scalar->is_constant(0)) return materialize(constant(vector, 0));
  return with_element(append(Op::Broadcast, vector, {scalar}), lane);
}

Value Builder::lane_numbers(Type vector, BasicType lane) {
  return with_element(append(Op::LaneNumbers, vector, {}), lane);
}

Value Builder::vector_compare(Condition condition, BasicType lane, Value left, Value right) {
  // For integers, the processor has only "greater".
  if (!minispot::is_floating(lane) && condition == Condition::Less) {
    return vector_compare(Condition::Greater, lane, right, left);
  }
  Instruction* mask = with_element(append(Op::CompareLanes, left->type, {left, right}), lane);
  mask->condition = condition;
  return mask;
}

Value Builder::add_in_order(BasicType lane, Value scalar, Value vector) {
  return with_element(append(Op::AddInOrder, scalar->type, {scalar, vector}), lane);
}

Value Builder::reduce(Op op, BasicType lane, Value vector) {
  Instruction* result = with_element(append(Op::Reduce, type_of(lane), {vector}), lane);
  result->inner = op;
  return result;
}

Value Builder::convert_lanes(Type vector, BasicType to, BasicType from, Value input) {
  Instruction* result = with_element(append(Op::ConvertLanes, vector, {input}), to);
  result->detail = static_cast<uint8_t>(from);
  return result;
}

Value Builder::load_vector(Type vector, const Address& address, int bytes) {
  Instruction* load = access(Op::Load, vector, BasicType::Void, address, {});
  load->detail = bytes != 0 ? bytes : bytes_in(vector);
  return load;
}

void Builder::store_vector(const Address& address, Value vector, int bytes) {
  access(Op::Store, Type::Void, BasicType::Void, address, {vector})->detail =
      bytes != 0 ? bytes : bytes_in(vector->type);
}

Instruction* Builder::access(Op op, Type type, BasicType element, const Address& address,
                             std::initializer_list<Value> rest) {
  std::array<Value, 3> inputs = {make_address(address)};
  std::copy(rest.begin(), rest.end(), inputs.begin() + 1);
  return with_element(append(op, type, std::span(inputs).first(1 + rest.size())), element);
}

Value Builder::load(BasicType element, const Address& address) {
  return access(Op::Load, type_of(element), element, address, {});
}

Value Builder::load_class(Value object) { return load(BasicType::Int, {object, Object::kClassOffset}); }
Value Builder::load_length(Value array) { return load(BasicType::Int, {array, Array::kLengthOffset}); }

void Builder::store(BasicType element, const Address& address, Value value, Barrier barrier) {
  if (value->is(Op::Narrow) && size_of(value->element) >= size_of(element)) value = value->input(0);
  ASSERT(value->type != Type::Pointer);
  if (value->is(Op::Constant) && is_floating(value->type)) {
    element = value->type == Type::Float ? BasicType::Int : BasicType::Long;
    value = constant(type_of(element), value->immediate);
  }
  access(Op::Store, Type::Void, element, address, {value});
  if (barrier != Barrier::None) add_barrier(element, address, value);
}

void Builder::add_barrier(BasicType element, const Address& address, Value stored) {
  if (element == BasicType::Reference && !stored->is_constant(0)) mark_card(address);
}

void Builder::mark_card(const Address& address) { access(Op::MarkCard, Type::Void, BasicType::Reference, address, {}); }

void Builder::copy_few_bytes(Value to, Value from, Value count) {
  append(Op::CopyFewBytes, Type::Void, {to, from, count});
}

void Builder::increment(const Address& counter, int32_t step) {
  access(Op::Modify, Type::Void, BasicType::Int, counter, {int_constant(step)})->inner = Op::Add;
}

Value Builder::compare_and_swap(BasicType element, const Address& address, Value expected, Value value) {
  Value result = access(Op::CompareAndSwap, Type::Int, element, address, {expected, value});
  add_barrier(element, address, value);
  return result;
}

Value Builder::compare_and_exchange(BasicType element, const Address& address, Value expected, Value value) {
  Value result = access(Op::CompareAndExchange, type_of(element), element, address, {expected, value});
  add_barrier(element, address, value);
  return result;
}

Value Builder::exchange(BasicType element, const Address& address, Value value) {
  Value result = access(Op::Exchange, type_of(element), element, address, {value});
  add_barrier(element, address, value);
  return result;
}

Value Builder::fetch_and_add(BasicType element, const Address& address, Value step) {
  return access(Op::FetchAndAdd, type_of(element), element, address, {step});
}

void Builder::full_fence() { append(Op::FullFence, Type::Void, {}); }
void Builder::compiler_fence() { append(Op::CompilerFence, Type::Void, {}); }
void Builder::pause() { append(Op::Pause, Type::Void, {}); }
void Builder::keep_alive(Value value) { append(Op::KeepAlive, Type::Void, {value}); }

void Builder::exit_if(Value test, const Exit& exit, const State* state) {
  Instruction* guard = append(Op::Guard, Type::Void, {as_test(test)});
  guard->exit = arena().make<Exit>(exit);
  guard->state = state;
}

void Builder::exit_unless(Value test, const Exit& exit, const State* state) {
  exit_if(negation_of(as_test(test)), exit, state);
}

void Builder::null_check(Value object, const Exit& exit, const State* state) {
  Instruction* check = append(Op::NullCheck, Type::Void, {object});
  check->exit = arena().make<Exit>(exit);
  check->state = state;
}

void Builder::poll(const State* state) { append(Op::Poll, Type::Void, {})->state = state; }

Value Builder::may_throw(Instruction* instruction, const State* state, Block* handler) {
  instruction->state = state;
  if (handler != nullptr) {
    Block* normal = new_block(current_->frequency);
    end(append(Op::Catch, Type::Void, {}), {normal, handler});
    start(normal);
  }
  return instruction;
}

Value Builder::caught_exception() {
  ASSERT(current_->first == nullptr);
  return append(Op::CaughtException, Type::Ref, {});
}

Value Builder::new_instance(Class* klass, const State* state, Block* handler) {
  return may_throw(with_pointer(append(Op::NewInstance, Type::Ref, {}), klass), state, handler);
}

Value Builder::new_array(Class* array_class, Value length, const State* state, Block* handler) {
  return may_throw(with_pointer(append(Op::NewArray, Type::Ref, {length}), array_class), state, handler);
}

Value Builder::new_array_of_class(Value array_class, Value length, const State* state) {
  return may_throw(append(Op::NewArrayOfClass, Type::Ref, {array_class, length}), state, nullptr);
}

Value Builder::new_multi_array(Class* array_class, std::span<const Value> lengths, const State* state, Block* handler) {
  return may_throw(with_pointer(append(Op::NewMultiArray, Type::Ref, lengths), array_class), state, handler);
}

void Builder::lock(Value object, const State* state) { append(Op::Lock, Type::Void, {object})->state = state; }
void Builder::unlock(Value object) { append(Op::Unlock, Type::Void, {object}); }

Value Builder::find_virtual(Value klass, int vtable_index) {
  return load(BasicType::Int, {klass, Class::vtable_offset(vtable_index)});
}

Value Builder::find_interface(Value klass, const Selector& selector) {
  return with_pointer(append(Op::FindMethod, Type::Int, {klass}), &selector);
}

Value Builder::call_direct(Method* callee, Type result, std::span<const Value> arguments, const State* state,
                           Block* handler) {
  return may_throw(with_pointer(append(Op::CallDirect, result, arguments), callee), state, handler);
}

// The callee is the last input.
Value Builder::call_method(Value callee, Type result, std::span<const Value> arguments, const State* state,
                           Block* handler) {
  Instruction* call = append(Op::CallMethod, result, {});
  call->inputs = arena().make_array<Value>(arguments.size() + 1);
  *std::copy(arguments.begin(), arguments.end(), call->inputs.begin()) = callee;
  return may_throw(call, state, handler);
}

Value Builder::call_runtime(RuntimeFunction function, Type result, Values arguments, const State* state,
                            Block* handler) {
  return may_throw(with_pointer(append(Op::CallRuntime, result, arguments), arena().make<RuntimeFunction>(function)),
                   state, handler);
}

Value Builder::call_leaf(const void* target, Type result, Values arguments) {
  return with_pointer(append(Op::CallLeaf, result, arguments), target);
}

void Builder::raise(const Exit& fault, const State* state, Block* handler) {
  const size_t count = std::ranges::count_if(fault.arguments, [](Value argument) { return argument != nullptr; });
  call_runtime(thrower_of(fault.fault), Type::Void, Values(&fault.arguments[0], count), state, handler);
  unreachable();
}

void Builder::count_invocation(const void* countdown, const State* state) {
  with_pointer(append(Op::CountInvocation, Type::Void, {}), countdown)->state = state;
}

void Builder::count_back_edge(const void* countdown, const State* state) {
  with_pointer(append(Op::CountBackEdge, Type::Void, {}), countdown)->state = state;
}

void Builder::profile_type(const void* site, Value object, bool may_be_null) {
  with_pointer(append(Op::ProfileType, Type::Void, {object}), site)->detail = may_be_null;
}

void Builder::profile_seen_type(const void* site, Value object) {
  with_pointer(append(Op::ProfileSeenType, Type::Void, {object}), site);
}

void Builder::end(Instruction* last, std::initializer_list<Block*> successors) {
  for (Block* successor : successors) {
    last->block->successors.push_back(successor);
    successor->predecessors.push_back(last->block);
  }
  current_ = nullptr;
}

void Builder::jump(Block* target) { end(append(Op::Jump, Type::Void, {}), {target}); }

void Builder::branch(Value test, Block* if_true, Block* if_false) {
  if (if_true == if_false) return jump(if_true);
  end(append(Op::Branch, Type::Void, {as_test(test)}), {if_true, if_false});
}

void Builder::table_switch(Value index, std::span<Block* const> targets) {
  Block* from = current_;
  SwitchCases cases = arena().make_array<uint32_t>(targets.size());
  Instruction* last = with_pointer(append(Op::TableSwitch, Type::Void, {index}), arena().make<SwitchCases>(cases));
  for (size_t i = 0; i < targets.size(); i++) {
    auto known = std::find(from->successors.begin(), from->successors.end(), targets[i]);
    cases[i] = known - from->successors.begin();
    if (known == from->successors.end()) end(last, {targets[i]});
  }
}

void Builder::return_value(Value result) {
  end(result != nullptr ? append(Op::Return, Type::Void, {result}) : append(Op::Return, Type::Void, {}), {});
}

void Builder::throw_exception(Value exception, const State* state) {
  Instruction* last = append(Op::Throw, Type::Void, {exception});
  last->state = state;
  end(last, {});
}

void Builder::unwind(Value exception) { end(append(Op::Unwind, Type::Void, {exception}), {}); }

void Builder::leave(const Exit& exit, const State* state) {
  Instruction* last = append(Op::Leave, Type::Void, {});
  last->exit = arena().make<Exit>(exit);
  last->state = state;
  end(last, {});
}

void Builder::unreachable() { end(append(Op::Unreachable, Type::Void, {}), {}); }

}  // namespace minispot::lir
