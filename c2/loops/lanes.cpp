#include "c2/loops/lanes.h"

#include <cmath>

#include "c2/lower/selector.h"
#include "jit/vector_support.h"

namespace minispot::c2 {
namespace {

BasicType type_given_by(const Node* fixed) {
  return fixed->is(Op::Phi) ? basic_type_of(fixed->kind()) : fixed->memory().type;
}

// Whether a signed lane holds the whole value.
bool fits(const Node* value, BasicType lane) {
  const IntRange range = Type::of(lane).range;
  return value->kind() == Kind::Int && value->type.range.is_within(range.low, range.high);
}

// Against a constant that is a number, one comparison does. Null for any other.
Node* extreme_by_selection(Graph& graph, const Node* extreme) {
  Node* a = extreme->in(0);
  Node* b = extreme->in(1);
  const bool is_min = extreme->is(Op::RealMin);
  if (a->is_constant()) std::swap(a, b);
  const std::optional<double> bound = b->real();
  if (!bound || std::isnan(*bound)) return nullptr;
  const Op loses = *bound == 0 && std::signbit(*bound) != is_min ? Op::Less : Op::LessEqual;
  return graph.make(Op::Select, {graph.make(loses, {is_min ? b : a, is_min ? a : b}), b, a});
}

}  // namespace

BasicType Lanes::lane_for(BasicType element) {
  if (element == BasicType::Boolean) return BasicType::Byte;
  return element == BasicType::Char ? BasicType::Short : element;
}

void Lanes::set_vector(const Node* fixed, Node* vector) {
  given_[fixed] = vector;
  widest_ = std::max<int>(widest_, size_of(type_given_by(fixed)));
}

void Lanes::place_inductions(Block* header, int trips_at_once, int first_trip) {
  for (const auto& [phi, step, lane] : inductions_) {
    if (first_trip != 0)
      graph_.set_input(phi, 0,
                       apply(Op::Add, lane, {phi->in(0), broadcast(graph_.make(Op::Mul, step, first_trip), lane)}));
    graph_.place_phi(header, phi);
    graph_.add_input(phi, apply(Op::Add, lane, {phi, broadcast(graph_.make(Op::Mul, step, trips_at_once), lane)}));
  }
}

Node* Lanes::of(Node* scalar, BasicType lane) {
  if (scalar->kind() == Kind::Ref) return nullptr;
  widest_ = std::max<int>(widest_, size_of(lane));
  const auto [known, is_new] = known_.try_emplace({scalar->unwrapped(), lane});
  if (is_new) known->second = build(flattened(scalar), lane);
  return known->second;
}

Node* Lanes::flattened(Node* scalar) {
  scalar = scalar->unwrapped();
  const Loop& loop = values_.loop;
  if (!scalar->is(Op::Phi) || scalar->block->is_loop_header() || !loop.contains(scalar->block)) return scalar;
  return flattened(value_reaching(scalar, scalar->block->dominator));
}

// Every path from `block` meets the phi before the end of the trip, or else passes it by and leaves it unused.
Node* Lanes::value_reaching(Node* phi, const Block* block) {
  const Block* next = block->successors[0];
  if (next == phi->block) return phi->in(next->index_of_predecessor(block));
  if (next == values_.loop.header) return graph_.zero(phi->kind());
  if (block->last->is(Op::Goto)) return value_reaching(phi, next);
  return graph_.make(Op::Select,
                     {block->last->in(0), value_reaching(phi, next), value_reaching(phi, block->successors[1])});
}

Node* Lanes::build(Node* scalar, BasicType lane) {
  if (values_.is_invariant(scalar)) return broadcast(scalar, lane);
  if (const auto given = given_.find(scalar); given != given_.end()) {
    const BasicType element = type_given_by(scalar);
    return convert(given->second, lane, element == BasicType::Char ? element : lane_for(element));
  }
  if (const std::optional<Affine> affine = values_.affine(scalar)) {
    if (Node* vector = induction(*affine, lane)) return vector;
  }
  if (scalar->has(kCondition))
    return apply(Op::And, lane, {mask(scalar, lane), broadcast(graph_.int_constant(1), lane)});
  if (scalar->is(Op::Select)) return select(scalar->in(0), lane, of(scalar->in(1), lane), of(scalar->in(2), lane));
  if (!is_subword(lane)) return full_width(scalar, lane);
  Node* narrow = low_bits(scalar, lane);
  return narrow != nullptr ? narrow : convert(of(scalar, BasicType::Int), lane, BasicType::Int);
}

Node* Lanes::induction(const Affine& affine, BasicType lane) {
  Node* offsets = numbers(lane);
  if (!affine.step->is_constant(1) && !lir::supports_vector(lir::Op::Mul, lane)) return nullptr;
  if (!affine.step->is_constant(1)) offsets = apply(Op::Mul, lane, {offsets, broadcast(affine.step, lane)});
  Node* first = apply(Op::Add, lane, {broadcast(affine.first, lane), offsets});
  inductions_.push_back({graph_.create(Op::Phi, first->type, {first}), affine.step, lane});
  return inductions_.back().phi;
}

Node* Lanes::low_bits(Node* scalar, BasicType lane) {
  switch (scalar->op) {
    case Op::Narrow:
      return size_of(scalar->payload.as<BasicType>()) >= size_of(lane) ? of(scalar->in(0), lane) : nullptr;
    case Op::Add:
    case Op::Sub:
    case Op::Mul:
    case Op::Neg:
    case Op::And:
    case Op::Or:
    case Op::Xor: return operation(scalar, lane);
    // The count may exceed the lane's bits, for which only the instruction gives zero.
    case Op::Shl: return lane == BasicType::Short ? operation(scalar, lane) : nullptr;
    case Op::Shr: return lane == BasicType::Short && fits(scalar->in(0), lane) ? operation(scalar, lane) : nullptr;
    case Op::Min:
    case Op::Max: return fits(scalar->in(0), lane) && fits(scalar->in(1), lane) ? operation(scalar, lane) : nullptr;
    default: return nullptr;
  }
}

Node* Lanes::full_width(Node* scalar, BasicType lane) {
  if (scalar->is_fixed() || scalar->input_count() == 0) return nullptr;
  Node* x = scalar->in(0);
  const BasicType from = basic_type_of(x->kind());
  switch (scalar->op) {
    case Op::Convert: return convert(of(x, from), lane, from);
    case Op::Reinterpret: return of(x, from);
    case Op::Narrow: {
      Node* dropped = graph_.int_constant(32 - 8 * size_of(scalar->payload.as<BasicType>()));
      return shift(Op::Shr, lane, shift(Op::Shl, lane, of(x, lane), dropped), dropped);
    }
    case Op::RotateLeft: {
      Node* back = graph_.make(Op::Neg, {scalar->in(1)});
      return apply(Op::Or, lane,
                   {shift(Op::Shl, lane, of(x, lane), scalar->in(1)), shift(Op::UShr, lane, of(x, lane), back)});
    }
    case Op::RealMin:
    case Op::RealMax: {
      Node* selection = extreme_by_selection(graph_, scalar);
      return selection != nullptr ? of(selection, lane)
                                  : apply(scalar->op, lane, {of(x, lane), of(scalar->in(1), lane)});
    }
    case Op::Fma: return apply(Op::Fma, lane, {of(x, lane), of(scalar->in(1), lane), of(scalar->in(2), lane)});
    case Op::BitCount: return convert(apply(Op::BitCount, from, {of(x, from)}), lane, from);
    default: return operation(scalar, lane);
  }
}

Node* Lanes::operation(Node* scalar, BasicType lane) {
  const std::optional<lir::Op> op = lir_op_of(scalar->op);
  // A multiplication that is made of several is no faster than scalar code.
  if (!op || (scalar->is(Op::Mul) && !lir::supports_vector(*op, lane))) return nullptr;
  // These give an int from a long, so their lanes would change in width.
  if (scalar->is(Op::LeadingZeros, Op::TrailingZeros)) return nullptr;
  Node* x = of(scalar->in(0), lane);
  if (scalar->input_count() == 1) return apply(scalar->op, lane, {x});
  if (lir::is_shift(*op)) return shift(scalar->op, lane, x, scalar->in(1));
  return apply(scalar->op, lane, {x, of(scalar->in(1), lane)});
}

Node* Lanes::shift(Op op, BasicType lane, Node* vector, Node* count) {
  count = graph_.make(Op::And, count, bits_of(kind_of(lane)) - 1);
  if (values_.is_invariant(count)) return apply(op, lane, {vector, count});
  return is_subword(lane) ? nullptr
                          : apply(op, lane, {vector, convert(of(count, BasicType::Int), lane, BasicType::Int)});
}

Node* Lanes::select(Node* condition, BasicType lane, Node* if_true, Node* if_false) {
  return blend(mask(condition, integer_as_wide_as(lane)), if_true, if_false);
}

// All bits are set in the lanes where the condition holds.
Node* Lanes::mask(Node* condition, BasicType lane) {
  if (values_.is_invariant(condition))
    return broadcast(graph_.convert(graph_.make(Op::Neg, {condition}), kind_of(lane)), lane);
  if (condition->is(Op::Not)) return inverted(mask(condition->in(0), lane));
  if (!condition->is(Op::Equal, Op::Less, Op::LessEqual, Op::Below)) return nullptr;
  Node* x = condition->in(0);
  Node* y = condition->in(1);
  BasicType compared = basic_type_of(x->kind());
  for (const BasicType narrow : {BasicType::Short, BasicType::Byte}) {
    if (fits(x, narrow) && fits(y, narrow)) compared = narrow;
  }
  return convert(apply(condition->op, compared, {of(x, compared), of(y, compared)}), lane,
                 integer_as_wide_as(compared));
}

}  // namespace minispot::c2
