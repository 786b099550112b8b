// The methods of Math and of the number classes that are one operation of the graph.
#include "c2/intrinsics/intrinsics.h"
#include "runtime/classes/intrinsics.h"
#include "x64/cpu_features.h"
#include "x64/kernels/math_functions.h"

namespace minispot::c2 {
namespace {

std::optional<Op> operation_of(const Method& method) {
  using enum Intrinsic;
  const bool is_real = is_floating(method.signature.result);
  // clang-format off
  switch (method.intrinsic) {
    case MathSqrt: case StrictMathSqrt: return Op::Sqrt;
    case MathAbs: return Op::Abs;
    case MathMin: return is_real ? Op::RealMin : Op::Min;
    case MathMax: return is_real ? Op::RealMax : Op::Max;
    case MathFloor: return Op::Floor;
    case MathCeil: return Op::Ceil;
    case MathRint: return Op::Rint;
    case MathFma: return cpu_features().fma ? std::optional(Op::Fma) : std::nullopt;
    case MathMultiplyHigh: return Op::MulHigh;
    case MathUnsignedMultiplyHigh: return Op::UnsignedMulHigh;
    case IntegerCompress: case LongCompress: return cpu_features().bmi2 ? std::optional(Op::CompressBits) : std::nullopt;
    case IntegerExpand: case LongExpand: return cpu_features().bmi2 ? std::optional(Op::ExpandBits) : std::nullopt;
    case IntegerBitCount: case LongBitCount: return Op::BitCount;
    case IntegerLeadingZeros: case LongLeadingZeros: return Op::LeadingZeros;
    case IntegerTrailingZeros: case LongTrailingZeros: return Op::TrailingZeros;
    case IntegerReverse: case LongReverse: return cpu_features().gfni ? std::optional(Op::ReverseBits) : std::nullopt;
    case IntegerReverseBytes: case LongReverseBytes: return Op::ReverseBytes;
    case FloatToRawIntBits: case IntBitsToFloat: case DoubleToRawLongBits: case LongBitsToDouble: return Op::Reinterpret;
    default: return std::nullopt;
  }
  // clang-format on
}

Node* call_math_function(const IntrinsicCall& call, const void* function) {
  const bool squares =
      call.method.intrinsic == Intrinsic::MathPow && call[1] == call.graph.real_constant(Kind::Double, 2);
  if (squares) return call.graph.make(Op::Mul, {call[0], call[0]});
  return call.builder.add(Op::CallLeaf, Type::of(call[0]->kind()), call.arguments,
                          CFunction(function, Location::none()));
}

// One overload multiplies a long by an int.
Built exact_operation(const IntrinsicCall& call, Op op) {
  if (!call.may_guard()) return std::nullopt;
  Node* right = call.graph.convert(call[1], call[0]->kind());
  call.require(call.graph.make(Op::Overflows, {call[0], right}, op), false);
  return call.graph.make(op, {call[0], right});
}

// The processor does not keep a NaN's bits as the library does.
Built convert_half(const IntrinsicCall& call) {
  if (!cpu_features().f16c || !call.may_guard()) return std::nullopt;
  Node* result = call.graph.make(Op::ConvertHalf, call.arguments, call.method.signature.result);
  Node* real = result->kind() == Kind::Float ? result : call[0];
  call.require(call.graph.make(Op::Equal, {real, real}));
  return result;
}

Node* reverse_two_bytes(const IntrinsicCall& call, Op shift) {
  return call.graph.make(shift, {call.graph.make(Op::ReverseBytes, {call[0]}), call.graph.int_constant(16)});
}

}  // namespace

Built build_math(const IntrinsicCall& call) {
  if (call.method.intrinsic == Intrinsic::MathAddExact) return exact_operation(call, Op::Add);
  if (call.method.intrinsic == Intrinsic::MathSubtractExact) return exact_operation(call, Op::Sub);
  if (call.method.intrinsic == Intrinsic::MathMultiplyExact) return exact_operation(call, Op::Mul);
  if (call.method.intrinsic == Intrinsic::ShortReverseBytes) return reverse_two_bytes(call, Op::Shr);
  if (call.method.intrinsic == Intrinsic::CharacterReverseBytes) return reverse_two_bytes(call, Op::UShr);
  if (call.method.intrinsic == Intrinsic::FloatToHalf || call.method.intrinsic == Intrinsic::HalfToFloat)
    return convert_half(call);
  const std::optional<Op> op = operation_of(call.method);
  if (!op) {
    const void* function = math_function_of(call.method);
    return function != nullptr ? Built(call_math_function(call, function)) : std::nullopt;
  }
  if (op == Op::Reinterpret) return call.graph.make(*op, call.arguments, call.method.signature.result);
  return call.graph.make(*op, call.arguments);
}

}  // namespace minispot::c2
