#include "c2/vectors/lane_operations.h"

#include <algorithm>
#include <cmath>

#include "c2/lower/selector.h"
#include "jit/vector_support.h"

namespace minispot::c2 {
namespace {

using enum BasicType;

constexpr int kHalfBytes = 16;

int bits_in(BasicType lane) { return 8 * size_of(lane); }

bool is_one_instruction(Op op, BasicType lane, Inputs operands) {
  if (has_any(op, kCondition)) return op != Op::Below;
  const std::optional<lir::Op> machine = lir_op_of(op);
  if (op == Op::Fma) return lir::supports_vector(lir::Op::MultiplyAdd, lane);
  if (!machine || op == Op::RealMin || op == Op::RealMax) return false;
  if (lir::is_shift(*machine) && operands[1]->kind() == Kind::Vector)
    return lir::supports_shift_by_lanes(*machine, lane);
  return lir::supports_vector(*machine, lane);
}

}  // namespace

BasicType integer_as_wide_as(BasicType lane) {
  if (lane == BasicType::Float) return BasicType::Int;
  return lane == BasicType::Double ? BasicType::Long : lane;
}

Node* LaneOperations::make(Op op, Inputs inputs, const Payload& payload) {
  if (std::ranges::count(inputs, nullptr) != 0) return nullptr;
  return graph_.make_typed(op, type_, inputs, payload);
}

Node* LaneOperations::broadcast(Node* scalar, BasicType lane) {
  if (scalar->is(Op::Reinterpret) && is_floating(scalar->in(0)->kind()) && !is_subword(lane))
    return broadcast(scalar->in(0), basic_type_of(scalar->in(0)->kind()));
  return make(Op::Broadcast, {scalar}, lane);
}

Node* LaneOperations::repeated(int64_t value, BasicType lane) {
  if (value == 0 || value == -1) lane = Int;  // So that all lanes share these.
  return broadcast(graph_.integer_constant(kind_of(lane), value), lane);
}

Node* LaneOperations::apply(Op op, BasicType lane, Inputs operands) {
  if (std::ranges::count(operands, nullptr) != 0) return nullptr;
  if (is_one_instruction(op, lane, operands)) return make(Op::Lanewise, operands, LaneOp{op, lane});
  return compose(op, lane, operands[0], operands.size() > 1 ? operands[1] : nullptr);
}

Node* LaneOperations::compose(Op op, BasicType lane, Node* x, Node* y) {
  if (op == Op::RealMin || op == Op::RealMax) return real_extreme(op, lane, x, y);
  if (is_floating(lane)) return nullptr;
  const auto flipped = [&](Node* vector, Node* bits) { return apply(Op::Xor, lane, {vector, bits}); };
  switch (op) {
    case Op::Below: {
      Node* sign = repeated(INT64_MIN >> (64 - bits_in(lane)), lane);
      return apply(Op::Less, lane, {flipped(x, sign), flipped(y, sign)});
    }
    case Op::Min: return blend(apply(Op::Less, lane, {x, y}), x, y);
    case Op::Max: return blend(apply(Op::Less, lane, {x, y}), y, x);
    case Op::Abs: return apply(Op::Sub, lane, {flipped(x, signs_of(x, lane)), signs_of(x, lane)});
    case Op::Mul: return lane == Byte ? multiply_bytes(x, y) : multiply_longs(x, y);
    case Op::Shl:
    case Op::UShr: return lane == Byte && y->kind() == Kind::Int ? shift_bytes(op, x, y) : nullptr;
    case Op::Shr: return flipped(apply(Op::UShr, lane, {flipped(x, signs_of(x, lane)), y}), signs_of(x, lane));
    case Op::RotateLeft: return rotate_left(lane, x, y);
    case Op::BitCount: return count_bits(lane, x);
    case Op::TrailingZeros:
      return count_bits(lane, apply(Op::And, lane, {inverted(x), apply(Op::Add, lane, {x, repeated(-1, lane)})}));
    case Op::LeadingZeros:
      for (int count = 1; count < bits_in(lane); count *= 2)
        x = apply(Op::Or, lane, {x, shifted(Op::UShr, lane, x, count)});
      return count_bits(lane, inverted(x));
    default: return nullptr;
  }
}

Node* LaneOperations::shifted(Op op, BasicType lane, Node* vector, int count) {
  return apply(op, lane, {vector, graph_.int_constant(count)});
}

Node* LaneOperations::mask_of_first_bytes(int count) {
  return apply(Op::Less, Byte, {numbers(Byte), repeated(count, Byte)});
}

Node* LaneOperations::blend(Node* mask, Node* if_set, Node* if_clear) {
  if (mask != nullptr && mask->is(Op::Lanewise) && mask->input_count() == 2 && mask == inverted(mask->in(0)))
    return blend(mask->in(0), if_clear, if_set);
  if (lir::supports_blend(lir_type_of(type_))) return make(Op::Blend, {mask, if_set, if_clear}, Byte);
  Node* difference = apply(Op::Xor, Int, {if_set, if_clear});
  return apply(Op::Xor, Int, {if_clear, apply(Op::And, Int, {difference, mask})});
}

// As shorts, without the bits that cross into a neighbour.
Node* LaneOperations::shift_bytes(Op op, Node* vector, Node* count) {
  Node* kept = broadcast(graph_.make(op, {graph_.int_constant(UINT8_MAX), count}), Byte);
  return apply(Op::And, Byte, {apply(op, Short, {vector, count}), kept});
}

Node* LaneOperations::opposite_count(BasicType lane, Node* count) {
  const int most = bits_in(lane) - 1;
  if (count->kind() == Kind::Vector) return apply(Op::And, lane, {apply(Op::Neg, lane, {count}), repeated(most, lane)});
  return graph_.make(Op::And, graph_.make(Op::Neg, {count}), most);
}

Node* LaneOperations::rotate_left(BasicType lane, Node* vector, Node* count) {
  Node* back = opposite_count(lane, count);
  return apply(Op::Or, lane, {apply(Op::Shl, lane, {vector, count}), apply(Op::UShr, lane, {vector, back})});
}

Node* LaneOperations::multiply_bytes(Node* x, Node* y) {
  Node* even = apply(Op::And, Short, {apply(Op::Mul, Short, {x, y}), repeated(0x00ff, Short)});
  Node* odd =
      apply(Op::Mul, Short, {shifted(Op::UShr, Short, x, 8), apply(Op::And, Short, {y, repeated(0xff00, Short)})});
  return apply(Op::Or, Short, {even, odd});
}

Node* LaneOperations::multiply_longs(Node* x, Node* y) {
  const auto times = [&](Node* a, Node* b) { return apply(Op::MulLowInts, Long, {a, b}); };
  const auto high = [&](Node* vector) { return shifted(Op::UShr, Long, vector, 32); };
  Node* crossed = apply(Op::Add, Long, {times(high(x), y), times(x, high(y))});
  return apply(Op::Add, Long, {times(x, y), shifted(Op::Shl, Long, crossed, 32)});
}

// Equal operands may be zeros of different signs.
Node* LaneOperations::real_extreme(Op op, BasicType lane, Node* x, Node* y) {
  const bool is_min = op == Op::RealMin;
  Node* chosen = blend(apply(Op::Less, lane, {is_min ? x : y, is_min ? y : x}), x, y);
  chosen = blend(apply(Op::Equal, lane, {x, y}), apply(is_min ? Op::Or : Op::And, Int, {x, y}), chosen);
  return blend(apply(Op::Equal, lane, {x, x}), chosen, x);
}

// Adds up neighbouring fields of 1, 2 and 4 bits, and then the bytes.
Node* LaneOperations::count_bits(BasicType lane, Node* vector) {
  const auto masked = [&](Node* value, uint8_t byte) { return apply(Op::And, Int, {value, repeated(byte, Byte)}); };
  Node* x = apply(Op::Sub, Byte, {vector, masked(shifted(Op::UShr, Int, vector, 1), 0x55)});
  x = apply(Op::Add, Byte, {masked(x, 0x33), masked(shifted(Op::UShr, Int, x, 2), 0x33)});
  x = masked(apply(Op::Add, Byte, {x, shifted(Op::UShr, Int, x, 4)}), 0x0f);
  if (lane == Byte) return x;
  for (int count = 8; count < bits_in(lane); count *= 2)
    x = apply(Op::Add, lane, {x, shifted(Op::UShr, lane, x, count)});
  return apply(Op::And, lane, {x, repeated(0x7f, lane)});
}

Node* LaneOperations::convert(Node* vector, BasicType to, BasicType from) {
  if (vector == nullptr || to == from || (to == Short && from == Char)) return resize(vector);
  if (lir::supports_lane_conversion(to, from)) return make(Op::ConvertLanes, {vector}, LaneCast{to, from});
  if (to == Long || from == Long) return nullptr;
  if (is_floating(to)) return convert(convert(vector, Int, from), to, Int);
  return convert(LaneOperations(graph_, vector->type.vector_bytes).truncate_to_ints(vector, from), to, Int);
}

// The processor gives MIN_VALUE for all that is out of range, and for NaN.
Node* LaneOperations::truncate_to_ints(Node* vector, BasicType from) {
  Node* number = apply(Op::And, Int, {vector, apply(Op::Equal, from, {vector, vector})});
  Node* limit = broadcast(graph_.real_constant(kind_of(from), std::ldexp(1, 31)), from);
  Node* is_too_large = convert(apply(Op::LessEqual, from, {limit, vector}), Int, integer_as_wide_as(from));
  return apply(Op::Xor, Int, {make(Op::ConvertLanes, {number}, LaneCast{Int, from}), is_too_large});
}

Node* LaneOperations::resize(Node* vector) {
  if (vector == nullptr || vector->type == type_) return vector;
  return make(Op::ConvertLanes, {vector}, LaneCast{Byte, Byte});
}

// The processor moves ints anywhere, and bytes within a half.
Node* LaneOperations::rearrange(Node* vector, BasicType lane, Node* indices) {
  lane = integer_as_wide_as(lane);
  if (lane == Int || (lane == Byte && type_.vector_bytes == kHalfBytes))
    return make(Op::Permute, {vector, indices}, lane);
  if (lane == Byte) {
    const auto from_half = [&](Node* ints) { return make(Op::Permute, {rearrange(vector, Int, ints), indices}, Byte); };
    return blend(apply(Op::Less, Byte, {indices, repeated(kHalfBytes, Byte)}),
                 from_half(apply(Op::And, Int, {numbers(Int), repeated(3, Int)})),
                 from_half(apply(Op::Or, Int, {numbers(Int), repeated(4, Int)})));
  }
  const int half_bits = bits_in(lane) / 2;
  Node* low = shifted(Op::Shl, lane, indices, 1);
  Node* high = shifted(Op::Shl, lane, apply(Op::Or, lane, {low, repeated(1, lane)}), half_bits);
  return rearrange(vector, lane == Long ? Int : Byte, apply(Op::Or, lane, {low, high}));
}

Node* LaneOperations::exchange_bytes(Node* vector, int distance) {
  const BasicType unit = distance % size_of(Int) == 0 ? Int : Byte;
  return make(Op::Permute, {vector, apply(Op::Xor, unit, {numbers(unit), repeated(distance / size_of(unit), unit)})},
              unit);
}

Node* LaneOperations::first_lane(Node* vector, BasicType lane) {
  if (vector == nullptr) return nullptr;
  const BasicType whole = size_of(lane) == size_of(Long) ? Long : Int;
  Node* bits = graph_.make_typed(Op::FirstLane, Type::of(whole), {vector}, whole);
  return graph_.convert(is_subword(lane) ? graph_.make(Op::Narrow, {bits}, lane) : bits, Kind::Long);
}

Node* LaneOperations::bits_of_mask(Node* mask, BasicType lane, int count) {
  if (lane == Short) return bits_of_mask(LaneOperations(graph_, kHalfBytes).convert(mask, Byte, Short), Byte, count);
  if (mask == nullptr) return nullptr;
  Node* signs = graph_.make_typed(Op::LaneSigns, Type::of(Int), {mask}, lane);
  return graph_.make(Op::And, graph_.convert(signs, Kind::Long), (int64_t{1} << count) - 1);
}

// Each byte gets the eight bits among which its own is.
Node* LaneOperations::mask_of_bits(Node* bits, BasicType lane) {
  constexpr uint64_t kOwnBits = 0x8040'2010'0804'0201;
  Node* groups = shifted(Op::UShr, Byte, numbers(Byte), 3);
  Node* spread = make(Op::Permute, {broadcast(graph_.convert(bits, Kind::Int), Int), groups}, Byte);
  Node* own = repeated(static_cast<int64_t>(kOwnBits), Long);
  return convert(apply(Op::Equal, Byte, {apply(Op::And, Byte, {spread, own}), own}), lane, Byte);
}

}  // namespace minispot::c2
