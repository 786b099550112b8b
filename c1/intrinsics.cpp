// The library methods that are a few instructions with no slow path. Those with loops are kernels, reached by a call.
#include "runtime/classes/intrinsics.h"
#include "c1/parser.h"
#include "jit/blackholes.h"
#include "runtime/classes/known_fields.h"
#include "runtime/debugging/breakpoints.h"
#include "runtime/observers.h"
#include "runtime/threads/java_thread.h"
#include "x64/cpu_features.h"
#include "x64/kernels/math_functions.h"

namespace minispot::c1 {
namespace {

using enum Intrinsic;

// The LIR operation that is the whole method, with the same operands.
std::optional<Op> operation_of(Intrinsic intrinsic) {
  switch (intrinsic) {
    case MathSqrt:
    case StrictMathSqrt: return Op::Sqrt;
    case MathAbs: return Op::Abs;
    case MathMin: return Op::Min;
    case MathMax: return Op::Max;
    case MathFloor: return Op::Floor;
    case MathCeil: return Op::Ceil;
    case MathRint: return Op::Rint;
    case MathMultiplyHigh: return Op::MulHigh;
    case IntegerBitCount:
    case LongBitCount: return Op::BitCount;
    case IntegerLeadingZeros:
    case LongLeadingZeros: return Op::LeadingZeros;
    case IntegerTrailingZeros:
    case LongTrailingZeros: return Op::TrailingZeros;
    case IntegerReverseBytes:
    case LongReverseBytes: return Op::ReverseBytes;
    default: return std::nullopt;
  }
}

// Of StringUTF16's byte[], whose callers have checked the index.
lir::Address char_address(const Call& call) {
  return {call.arguments[0], Array::kElementsOffset, call.arguments[1], sizeof(char16_t)};
}

}  // namespace

bool Parser::try_intrinsic(const Call& call) {
  const MethodBody& body = call.callee->body();
  if (is_left_to_interpreter(body)) return false;
  if (is_blackhole(*call.callee)) {
    compilation_.heap.depend_on(body);
    for (Value argument : call.arguments) lir_.keep_alive(argument);
    report_inlining(*call.callee, true, "intrinsic");
    return true;
  }
  if (call.callee->intrinsic == None || is_tampered_with(body)) return false;
  Value result = arithmetic_intrinsic(call);
  if (result == nullptr) result = query_intrinsic(call);
  if (result == nullptr && !effect_intrinsic(call)) return false;
  if (result != nullptr) push(result);
  compilation_.heap.depend_on(body);
  report_inlining(*call.callee, true, "intrinsic");
  return true;
}

Value Parser::arithmetic_intrinsic(const Call& call) {
  const std::span<Value> in = call.arguments;
  if (const std::optional<Op> op = operation_of(call.callee->intrinsic)) {
    return in.size() == 1 ? lir_.unary(*op, in[0]) : lir_.binary(*op, in[0], in[1]);
  }
  if (call.callee->intrinsic == MathFma && cpu_features().fma) return lir_.multiply_add(in[0], in[1], in[2]);
  if (const void* function = math_function_of(*call.callee)) return lir_.call_leaf(function, in[0]->type, in);
  switch (call.callee->intrinsic) {
    case FloatToRawIntBits:
    case IntBitsToFloat:
    case DoubleToRawLongBits:
    case LongBitsToDouble: return lir_.reinterpret(lir::type_of(call.result), in[0]);
    default: return nullptr;
  }
}

Value Parser::query_intrinsic(const Call& call) {
  const std::span<Value> in = call.arguments;
  auto mirrored_class = [&] { return lir_.load(BasicType::Int, {in[0], kMirrorClassOffset}); };
  auto in_thread = [&](int32_t offset) { return lir_.load(BasicType::Reference, {lir_.thread(), offset}); };
  auto class_byte = [&](int32_t offset) { return lir_.load(BasicType::Byte, {mirrored_class(), offset}); };
  switch (call.callee->intrinsic) {
    case ObjectGetClass: {
      Value mirror = load_root({fold_.class_of(in[0]), offsetof(Class, mirror_slot)});
      facts_.note_non_null(mirror);
      return mirror;
    }
    case CurrentThread: return in_thread(offsetof(JavaThread, running_thread));
    case CurrentCarrierThread: return in_thread(offsetof(JavaThread, thread_object));
    case ScopedValueCache: return in_thread(offsetof(JavaThread, scoped_value_cache));
    case ReferenceGet: return load_in_order(BasicType::Reference, {in[0], known_fields.Reference_referent});
    case ClassIsInstance:
      return unless_null(in[1], fold_.int_constant(0), [&] { return is_subtype(in[1], mirrored_class()); });
    case ClassIsPrimitive:
      return lir_.compare(Condition::NotEqual, class_byte(offsetof(Class, type)),
                          fold_.int_constant(static_cast<int>(BasicType::Reference)));
    case ClassIsArray:
      return lir_.compare(Condition::GreaterEqual, class_byte(offsetof(ClassShape, kind)),
                          fold_.int_constant(static_cast<int>(ShapeKind::PrimitiveArray)));
    case Utf16GetChar: return lir_.load(BasicType::Char, char_address(call));
    default: return nullptr;
  }
}

bool Parser::effect_intrinsic(const Call& call) {
  switch (call.callee->intrinsic) {
    case ObjectInit: return skip_object_constructor(call);
    case NotifyJvmti: return true;
    case NotifyThreadStart:
    case NotifyThreadEnd:
      if (are_virtual_threads_observed()) return false;
      compilation_.assumptions.push_back(Assumption::unobserved_threads());
      return true;
    case MaterializeBindings:
    case ReachabilityFence: lir_.keep_alive(call.arguments[0]); return true;
    case OnSpinWait: lir_.pause(); break;
    case LoadFence:
    case StoreFence: lir_.compiler_fence(); break;
    case FullFence: lir_.full_fence(); break;
    case Utf16PutChar: lir_.store(BasicType::Char, char_address(call), call.arguments[2]); break;
    case Intrinsic::UnsafeAccess: access_unsafely(call); break;
    default: return false;
  }
  table_.note_any_write();
  return true;
}

// All that Object.<init> does is register an object that has a finalizer.
bool Parser::skip_object_constructor(const Call& call) {
  Value object = call.arguments[0];
  if (const Class* exact = facts_.exact_class_of(object)) return !exact->has_finalizer;
  rarely(lir_.load(BasicType::Boolean, {fold_.class_of(object), offsetof(Class, has_finalizer)}),
         [&] { call_directly(call); });
  return true;
}

// (Unsafe, base, offset, values...). With a null base, the offset is an address.
void Parser::access_unsafely(const Call& call) {
  enum { kBase = 1, kOffset, kFirstValue };
  using Operation = minispot::UnsafeAccess::Operation;
  const auto [operation, order, type] = unsafe_access_of(*call.callee);
  const std::span<Value> values = call.arguments.subspan(kFirstValue);
  const lir::Address address{call.arguments[kBase], 0, call.arguments[kOffset]};
  switch (operation) {
    case Operation::Get: {
      Value value = load_in_order(type, address);
      return push(type == BasicType::Boolean ? lir_.compare(Condition::NotEqual, value, fold_.int_constant(0)) : value);
    }
    case Operation::Put: lir_.store(type, address, values[0]); break;
    case Operation::CompareAndSet: push(lir_.compare_and_swap(type, address, values[0], values[1])); break;
    case Operation::CompareAndExchange: push(lir_.compare_and_exchange(type, address, values[0], values[1])); break;
    case Operation::GetAndAdd: push(lir_.fetch_and_add(type, address, values[0])); break;
    case Operation::GetAndSet: push(lir_.exchange(type, address, values[0])); break;
  }
  if (operation == Operation::Put && order == minispot::UnsafeAccess::Order::Volatile) lir_.full_fence();
}

}  // namespace minispot::c1
