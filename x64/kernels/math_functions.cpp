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
    case Intrinsic::MathSin: return unary<std::sin>();
    case Intrinsic::MathCos: return unary<std::cos>();
    case Intrinsic::MathTan: return unary<std::tan>();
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
