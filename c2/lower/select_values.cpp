// What the selector does for pure values and conditions.
#include <algorithm>

#include "base/check.h"
#include "c2/lower/selector.h"

namespace minispot::c2 {
namespace {

bool is_class_load(Node* node) { return node->unwrapped()->is(Op::ClassOf); }

bool only_tests(const Node* user, const Node* condition) {
  if (user->is(Op::Select)) return user->in(1) != condition && user->in(2) != condition;
  return user->is(Op::If) || user->is(Op::Guard) || user->is(Op::Not);
}

bool is_used_as_number(const Node* condition) {
  return !std::ranges::all_of(condition->uses(), [&](const Node* user) { return only_tests(user, condition); });
}

// (long) x & 0xFFFFFFFF
bool is_zero_extension(const Node* node) {
  if (!node->is(Op::And) || node->kind() != Kind::Long || !node->in(1)->is_constant(UINT32_MAX)) return false;
  return node->in(0)->is(Op::Convert) && node->in(0)->in(0)->kind() == Kind::Int;
}

lir::Condition lir_condition_of(Op comparison) {
  switch (comparison) {
    case Op::Equal: return lir::Condition::Equal;
    case Op::Less: return lir::Condition::Less;
    case Op::LessEqual: return lir::Condition::LessEqual;
    default: return lir::Condition::Below;
  }
}

}  // namespace

lir::Type lir_type_of(const Type& type) {
  if (type.kind == Kind::Void) return lir::Type::Void;
  if (type.kind != Kind::Vector) return lir::type_of(basic_type_of(type.kind));
  if (type.vector_bytes == lir::bytes_in(lir::Type::Vector128)) return lir::Type::Vector128;
  return type.vector_bytes == lir::bytes_in(lir::Type::Vector256) ? lir::Type::Vector256 : lir::Type::Vector512;
}

std::optional<lir::Op> lir_op_of(Op op) {
  switch (op) {
    case Op::Add: return lir::Op::Add;
    case Op::Sub: return lir::Op::Sub;
    case Op::Mul: return lir::Op::Mul;
    case Op::Div: return lir::Op::Div;
    case Op::Rem: return lir::Op::Rem;
    case Op::Neg: return lir::Op::Neg;
    case Op::Abs: return lir::Op::Abs;
    case Op::And: return lir::Op::And;
    case Op::Or: return lir::Op::Or;
    case Op::Xor: return lir::Op::Xor;
    case Op::Shl: return lir::Op::Shl;
    case Op::Shr: return lir::Op::Shr;
    case Op::UShr: return lir::Op::UnsignedShr;
    case Op::RotateLeft: return lir::Op::RotateLeft;
    case Op::RealMin:
    case Op::Min: return lir::Op::Min;
    case Op::RealMax:
    case Op::Max: return lir::Op::Max;
    case Op::MulHigh: return lir::Op::MulHigh;
    case Op::UnsignedMulHigh: return lir::Op::UnsignedMulHigh;
    case Op::CompressBits: return lir::Op::CompressBits;
    case Op::ExpandBits: return lir::Op::ExpandBits;
    case Op::BitCount: return lir::Op::BitCount;
    case Op::LeadingZeros: return lir::Op::LeadingZeros;
    case Op::TrailingZeros: return lir::Op::TrailingZeros;
    case Op::ReverseBits: return lir::Op::ReverseBits;
    case Op::ReverseBytes: return lir::Op::ReverseBytes;
    case Op::Sqrt: return lir::Op::Sqrt;
    case Op::Floor: return lir::Op::Floor;
    case Op::Ceil: return lir::Op::Ceil;
    case Op::Rint: return lir::Op::Rint;
    case Op::MulLowInts: return lir::Op::MulLowInts;
    default: return std::nullopt;
  }
}

lir::Value InstructionSelector::value(Node* node) {
  lir::Value& known = values_[node->id];
  if (known != nullptr) return known;
  GUARANTEE(node->is_constant());
  const std::optional<ObjectConstant> object = node->constant_object();
  known = object ? builder_.object_constant(graph_.heap().slot_of(*object))
                 : builder_.constant(lir_type_of(node->type), node->bits());
  return known;
}

std::vector<lir::Value> InstructionSelector::values(std::span<Node* const> nodes) {
  std::vector<lir::Value> selected;
  for (Node* node : nodes) selected.push_back(value(node));
  return selected;
}

lir::Value InstructionSelector::metadata(Node* pointer) {
  lir::Value wide = value(pointer);
  return wide->is(lir::Op::ZeroExtend) ? wide->input(0) : builder_.convert(lir::Type::Int, wide);
}

lir::Value InstructionSelector::select_pure(Node* node) {
  if (node->has(kCondition)) return is_used_as_number(node) ? test(node) : nullptr;
  if (const std::optional<lir::Op> op = lir_op_of(node->op)) return select_arithmetic(node, *op);
  switch (node->op) {
    case Op::Pi: return value(node->in(0));
    case Op::Thread: return builder_.thread();
    case Op::Fma: return builder_.multiply_add(value(node->in(0)), value(node->in(1)), value(node->in(2)));
    case Op::Convert: return select_conversion(node);
    case Op::Narrow: return builder_.narrow(node->payload.as<BasicType>(), value(node->in(0)));
    case Op::ConvertHalf: return builder_.convert_half(value(node->in(0)));
    case Op::Reinterpret: return builder_.reinterpret(lir_type_of(node->type), value(node->in(0)));
    case Op::Select: return builder_.select(test(node->in(0)), value(node->in(1)), value(node->in(2)));
    case Op::Compare:
      return builder_.three_way_compare(value(node->in(0)), value(node->in(1)),
                                        static_cast<int>(node->payload.as<NanIs>()));
    case Op::ArrayLength: return builder_.load_length(value(node->in(0)));
    case Op::ClassOf: return builder_.zero_extend(builder_.load_class(value(node->in(0))));
    case Op::LoadImmutable: return load_immutable(node);
    case Op::Decode: return builder_.decode(value(node->in(0)));
    case Op::InRegister: return builder_.materialize(value(node->in(0)));
    default: return select_vector(node);
  }
}

lir::Value InstructionSelector::select_arithmetic(const Node* node, lir::Op op) {
  lir::Value left = value(node->in(0));
  if (node->input_count() == 1) return builder_.unary(op, left);
  if (node->is(Op::Xor) && node->in(1)->is_constant(-1)) return builder_.unary(lir::Op::Not, left);
  if (is_zero_extension(node)) return builder_.zero_extend(value(node->in(0)->in(0)));
  return builder_.binary(op, left, value(node->in(1)));
}

lir::Value InstructionSelector::select_conversion(const Node* node) {
  Node* input = node->in(0);
  const bool widens = input->kind() == Kind::Int && node->kind() == Kind::Long;
  if (widens && input->type.range.is_non_negative()) return builder_.zero_extend(value(input));
  return builder_.convert(lir_type_of(node->type), value(input));
}

lir::Value InstructionSelector::select_vector(const Node* node) {
  const lir::Type type = lir_type_of(node->type);
  if (const auto* cast = std::get_if<LaneCast>(&node->payload))
    return builder_.convert_lanes(type, cast->to, cast->from, value(node->in(0)));
  if (std::holds_alternative<LaneOp>(node->payload)) return select_lanewise(node);
  const auto lane = [&] { return node->payload.as<BasicType>(); };
  switch (node->op) {
    case Op::Broadcast: return builder_.broadcast(type, lane(), value(node->in(0)));
    case Op::LaneNumbers: return builder_.lane_numbers(type, lane());
    case Op::Blend: return builder_.blend(value(node->in(0)), value(node->in(1)), value(node->in(2)));
    case Op::Permute: return builder_.permute(lane(), value(node->in(0)), value(node->in(1)));
    case Op::FirstLane: return builder_.first_lane(lane(), value(node->in(0)));
    case Op::LaneSigns: return builder_.lane_signs(lane(), value(node->in(0)));
    case Op::AddInOrder: return builder_.add_in_order(lane(), value(node->in(0)), value(node->in(1)));
    default: fatal("C2 cannot select instructions for {}", name_of(node->op));
  }
}

lir::Value InstructionSelector::select_lanewise(const Node* node) {
  const auto [op, lane] = node->payload.as<LaneOp>();
  lir::Value left = value(node->in(0));
  if (node->is(Op::Reduce)) return builder_.reduce(*lir_op_of(op), lane, left);
  if (node->input_count() == 1) return builder_.vector_unary(*lir_op_of(op), lane, left);
  lir::Value right = value(node->in(1));
  if (op == Op::Fma) return builder_.vector_multiply_add(lane, left, right, value(node->in(2)));
  if (has_any(op, kCondition)) return builder_.vector_compare(lir_condition_of(op), lane, left, right);
  return builder_.vector_binary(*lir_op_of(op), lane, left, right);
}

lir::Value InstructionSelector::test(Node* condition) {
  switch (condition->op) {
    case Op::Equal:
    case Op::Less:
    case Op::LessEqual:
    case Op::Below: return compare(lir_condition_of(condition->op), condition);
    case Op::Not: return builder_.compare(lir::Condition::Equal, test(condition->in(0)), builder_.int_constant(0));
    case Op::Overflows:
      return builder_.overflows(*lir_op_of(condition->payload.as<Op>()), value(condition->in(0)),
                                value(condition->in(1)));
    case Op::IsSubclass: return builder_.is_subtype(metadata(condition->in(0)), metadata(condition->in(1)));
    case Op::HasType: return needs_branches(condition) ? type_test_by_branches(condition) : class_test(condition);
    default: return value(condition);
  }
}

lir::Value InstructionSelector::compare(lir::Condition condition, const Node* node) {
  Node* left = node->in(0);
  Node* right = node->in(1);
  if (is_class_load(left) || is_class_load(right)) return builder_.compare(condition, metadata(left), metadata(right));
  return builder_.compare(condition, value(left), value(right));
}

lir::Value InstructionSelector::null_test(Node* object) {
  return builder_.compare(lir::Condition::Equal, value(object), builder_.null_constant());
}

// The object is not null here.
lir::Value InstructionSelector::class_test(const Node* has_type) {
  const Type& type = has_type->tested_type();
  if (type.klass == nullptr) return builder_.int_constant(type.may_be_object ? 1 : 0);
  lir::Value klass = load_class(has_type->in(0));
  lir::Value wanted = builder_.metadata_constant(type.klass);
  return type.exact ? builder_.compare(lir::Condition::Equal, klass, wanted) : builder_.is_subtype(klass, wanted);
}

lir::Value InstructionSelector::type_test_by_branches(Node* has_type) {
  lir::Block* from = builder_.current();
  lir::Block* not_null = new_local_block();
  lir::Block* done = new_local_block();
  lir::Value result = builder_.phi(done, lir::Type::Int);
  builder_.branch(null_test(has_type->in(0)), done, not_null);
  builder_.set_phi_input(result, from, builder_.int_constant(has_type->tested_type().may_be_null ? 1 : 0));
  builder_.start(not_null);
  lir::Value outcome = class_test(has_type);
  builder_.jump(done);
  builder_.set_phi_input(result, not_null, outcome);
  builder_.start(done);
  return result;
}

bool InstructionSelector::needs_branches(const Node* condition) {
  return condition->is(Op::HasType) && !condition->in(0)->type.is_non_null();
}

}  // namespace minispot::c2
