#include "x64/kernels/math_functions.h"

#include <cmath>
#include <limits>

#include "runtime/classes/intrinsics.h"
#include "runtime/classes/method.h"
#include "x64/macro_assembler.h"

namespace minispot {
namespace {

double power(double base, double exponent) {
  if (exponent == 2) return base * base;
  // C gives NaN if the base is a signalling one.
  if (exponent == 0) return 1;
  // C gives 1 for these.
  if (std::fabs(base) == 1 && !std::isfinite(exponent)) return std::numeric_limits<double>::quiet_NaN();
  return std::pow(base, exponent);
}

// Close to a multiple of a right angle, taking that multiple off cancels nearly all bits, and the C library's functions
// on doubles keep too few for one ulp. The result shows it, by being next to zero or to a pole. Those on long doubles
// reduce exactly, but are several times slower.
template <double (*quick)(double), long double (*exact)(long double)>
double trigonometric(double angle) {
  constexpr double kNearZero = 0x1p-20;
  const double result = quick(angle);
  const bool has_cancelled = std::fabs(result) < kNearZero || std::fabs(result) > 1 / kNearZero;
  return has_cancelled && std::fabs(angle) > 1 ? static_cast<double>(exact(angle)) : result;
}

// Generated code may be saved in an image, and so calls only functions of the VM itself.
template <double (*function)(double)>
const void* unary() {
  return reinterpret_cast<const void*>(+[](double argument) { return function(argument); });
}

template <typename Real>
const void* fused() {
  return reinterpret_cast<const void*>(+[](Real a, Real b, Real addend) { return std::fma(a, b, addend); });
}

}  // namespace

// Java wants log10 exact at the powers of ten, which C does not promise, so that one stays StrictMath's.
const void* math_function_of(const Method& method) {
  switch (method.intrinsic) {
    case Intrinsic::MathSin: return unary<trigonometric<std::sin, std::sin>>();
    case Intrinsic::MathCos: return unary<trigonometric<std::cos, std::cos>>();
    case Intrinsic::MathTan: return unary<trigonometric<std::tan, std::tan>>();
    case Intrinsic::MathLog: return unary<std::log>();
    case Intrinsic::MathExp: return unary<std::exp>();
    case Intrinsic::MathPow: return reinterpret_cast<const void*>(power);
    case Intrinsic::MathFma: return method.signature.result == BasicType::Float ? fused<float>() : fused<double>();
    default: return nullptr;
  }
}

// Floats and doubles are passed and returned as in C.
CodeAddress generate_math_entry(const Method& method) {
  MacroAssembler masm;
  masm.enter_frame(0);
  masm.call_leaf(LeafFunction(math_function_of(method)));
  masm.leave();
  masm.ret();
  return masm.install(method.log_name() + " [kernel]");
}

}  // namespace minispot
