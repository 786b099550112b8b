// The library methods that are a few instructions with no slow path. Those with loops are kernels, reached by a call.
#include "runtime/classes/intrinsics.h"
#include "c1/calls.h"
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

Value arithmetic_intrinsic(Scope& scope, const Call& call) {
  const std::span<Value> in = call.arguments;
  if (const std::optional<Op> op = operation_of(call.callee->intrinsic)) {
    return in.size() == 1 ? scope.lir.unary(*op, in[0]) : scope.lir.binary(*op, in[0], in[1]);
  }
  if (call.callee->intrinsic == MathFma && cpu_features().fma) return scope.lir.multiply_add(in[0], in[1], in[2]);
  if (const void* function = math_function_of(*call.callee)) return scope.lir.call_leaf(function, in[0]->type, in);
  switch (call.callee->intrinsic) {
    case FloatToRawIntBits:
    case IntBitsToFloat:
    case DoubleToRawLongBits:
    case LongBitsToDouble: return scope.lir.reinterpret(lir::type_of(call.result), in[0]);
    default: return nullptr;
  }
}

Value query_intrinsic(Scope& scope, const Call& call) {
  const std::span<Value> in = call.arguments;
  auto mirrored_class = [&] { return scope.lir.load(BasicType::Int, {in[0], kMirrorClassOffset}); };
  auto in_thread = [&](int32_t offset) { return scope.lir.load(BasicType::Reference, {scope.lir.thread(), offset}); };
  auto class_byte = [&](int32_t offset) { return scope.lir.load(BasicType::Byte, {mirrored_class(), offset}); };
  switch (call.callee->intrinsic) {
    case ObjectGetClass: {
      Value mirror = scope.fold.load_root({scope.fold.class_of(in[0]), offsetof(Class, mirror_slot)});
      scope.facts.note_non_null(mirror);
      return mirror;
    }
    case CurrentThread: return in_thread(offsetof(JavaThread, running_thread));
    case CurrentCarrierThread: return in_thread(offsetof(JavaThread, thread_object));
    case ScopedValueCache: return in_thread(offsetof(JavaThread, scoped_value_cache));
    case ReferenceGet: return scope.fold.load_in_order(BasicType::Reference, {in[0], known_fields.Reference_referent});
    case ClassIsInstance:
      return scope.paths.unless_null(in[1], scope.fold.int_constant(0),
                                     [&] { return scope.fold.is_instance(in[1], mirrored_class()); });
    case ClassIsPrimitive:
      return scope.lir.compare(Condition::NotEqual, class_byte(offsetof(Class, type)),
                               scope.fold.int_constant(static_cast<int>(BasicType::Reference)));
    case ClassIsArray:
      return scope.lir.compare(Condition::GreaterEqual, class_byte(offsetof(ClassShape, kind)),
                               scope.fold.int_constant(static_cast<int>(ShapeKind::PrimitiveArray)));
    case Utf16GetChar: return scope.lir.load(BasicType::Char, char_address(call));
    default: return nullptr;
  }
}

// All that Object.<init> does is register an object that has a finalizer.
bool skip_object_constructor(Scope& scope, const Call& call) {
  Value object = call.arguments[0];
  if (const Class* exact = scope.facts.exact_class_of(object)) return !exact->has_finalizer;
  scope.paths.rarely(scope.lir.load(BasicType::Boolean, {scope.fold.class_of(object), offsetof(Class, has_finalizer)}),
                     [&] { call_directly(scope, call); });
  return true;
}

// (Unsafe, base, offset, values...). With a null base, the offset is an address.
void access_unsafely(Scope& scope, const Call& call) {
  enum { kBase = 1, kOffset, kFirstValue };
  using Operation = minispot::UnsafeAccess::Operation;
  const auto [operation, order, type] = unsafe_access_of(*call.callee);
  const std::span<Value> values = call.arguments.subspan(kFirstValue);
  const lir::Address address{call.arguments[kBase], 0, call.arguments[kOffset]};
  lir::Builder& lir = scope.lir;
  switch (operation) {
    case Operation::Get: {
      Value value = scope.fold.load_in_order(type, address);
      if (type == BasicType::Boolean) value = lir.compare(Condition::NotEqual, value, scope.fold.int_constant(0));
      return scope.push(value);
    }
    case Operation::Put: lir.store(type, address, values[0]); break;
    case Operation::CompareAndSet: return scope.push(lir.compare_and_swap(type, address, values[0], values[1]));
    case Operation::CompareAndExchange:
      return scope.push(lir.compare_and_exchange(type, address, values[0], values[1]));
    case Operation::GetAndAdd: return scope.push(lir.fetch_and_add(type, address, values[0]));
    case Operation::GetAndSet: return scope.push(lir.exchange(type, address, values[0]));
  }
  if (order == minispot::UnsafeAccess::Order::Volatile) lir.full_fence();
}

bool effect_intrinsic(Scope& scope, const Call& call) {
  switch (call.callee->intrinsic) {
    case ObjectInit: return skip_object_constructor(scope, call);
    case NotifyJvmti: return true;
    case NotifyThreadStart:
    case NotifyThreadEnd:
      if (are_virtual_threads_observed()) return false;
      scope.compilation.assumptions.push_back(Assumption::unobserved_threads());
      return true;
    case EnsureMaterialized:
    case MaterializeBindings:
    case ReachabilityFence: scope.lir.keep_alive(call.arguments[0]); return true;
    case OnSpinWait: scope.lir.pause(); break;
    case LoadFence:
    case StoreFence: scope.lir.compiler_fence(); break;
    case FullFence: scope.lir.full_fence(); break;
    case Utf16PutChar: scope.lir.store(BasicType::Char, char_address(call), call.arguments[2]); break;
    case Intrinsic::UnsafeAccess: access_unsafely(scope, call); break;
    default: return false;
  }
  scope.table.note_any_write();
  return true;
}

}  // namespace

bool try_intrinsic(Scope& scope, const Call& call) {
  const MethodBody& body = call.callee->body();
  if (is_left_to_interpreter(body)) return false;
  if (is_blackhole(*call.callee)) {
    scope.heap.depend_on(body);
    for (Value argument : call.arguments) scope.lir.keep_alive(argument);
    report_inlining(scope, *call.callee, true, "intrinsic");
    return true;
  }
  if (call.callee->intrinsic == None || is_tampered_with(body)) return false;
  Value result = arithmetic_intrinsic(scope, call);
  if (result == nullptr) result = query_intrinsic(scope, call);
  if (result == nullptr && !effect_intrinsic(scope, call)) return false;
  if (result != nullptr) scope.push(result);
  scope.heap.depend_on(body);
  report_inlining(scope, *call.callee, true, "intrinsic");
  return true;
}

}  // namespace minispot::c1
