#include "x64/kernels/math_functions.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "runtime/classes/intrinsics.h"
#include "runtime/classes/method.h"
#include "x64/kernels/trigonometry.h"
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

// Close to a multiple of a right angle, taking that multiple off cancels nearly all bits, and the functions
// on doubles keep too few for one ulp. The result shows it, by being next to zero or to a pole. The library's on long
// doubles reduce exactly, but are several times slower.
template <double (*quick)(double), long double (*exact)(long double)>
double trigonometric(double angle) {
  constexpr double kNearZero = 0x1p-20;
  const double result = quick(angle);
  const bool has_cancelled = std::fabs(result) < kNearZero || std::fabs(result) > 1 / kNearZero;
  return has_cancelled && std::fabs(angle) > 1 ? static_cast<double>(exact(angle)) : result;
}

// Away from zero, the subtraction loses too little to matter for Java's 2.5 ulps, and `exp` is quicker than `expm1`.
double hyperbolic_tangent(double x) {
  constexpr double kWhereItIsOne = 22;
  if (!(std::fabs(x) > 0.625)) return std::tanh(x);
  return std::copysign(1 - 2 / (std::exp(2 * std::min(std::fabs(x), kWhereItIsOne)) + 1), x);
}

// A number as a sum, whose high part is a multiple of `unit`: so short that its products and sums below are exact.
struct SplitNumber {
  SplitNumber() = default;
  constexpr explicit SplitNumber(long double whole, double unit = 0x1p-32)
      : high(static_cast<double>(static_cast<int64_t>(whole / unit)) * unit), low(static_cast<double>(whole - high)) {}

  double high = 0;
  double low = 0;
};

constexpr int kFractionBits = 52;
constexpr int kCentreCount = 128;
constexpr int64_t kCentreSpacing = (int64_t{1} << kFractionBits) / kCentreCount;
constexpr int64_t kFirstCentre = std::bit_cast<int64_t>(0.75);
constexpr long double kLog10OfE = std::numbers::log10e_v<long double>;

constexpr double centre_at(int64_t index) { return std::bit_cast<double>(kFirstCentre + index * kCentreSpacing); }

// A positive finite number as (centre + excess) * 2^exponent, by the nearest centre.
struct NearCentre {
  explicit NearCentre(double x) {
    const bool is_subnormal = x < std::numeric_limits<double>::min();
    const int64_t bits =
        is_subnormal ? std::bit_cast<int64_t>(x * 0x1p52) - (int64_t{52} << kFractionBits) : std::bit_cast<int64_t>(x);
    const int64_t distance = bits - kFirstCentre + kCentreSpacing / 2;
    exponent = distance >> kFractionBits;
    index = static_cast<int64_t>(static_cast<uint64_t>(distance) / kCentreSpacing % kCentreCount);
    excess = std::bit_cast<double>(bits - (exponent << kFractionBits)) - centre_at(index);
  }

  int64_t exponent;
  int64_t index;
  double excess;
};

// To the decimal logarithm, at each centre c from 0.75 up to 1.5. The natural one is 2 atanh((c - 1) / (c + 1)).
constexpr auto kTangents = [] {
  std::array<std::pair<SplitNumber, SplitNumber>, kCentreCount> tangents;
  for (int i = 0; i < kCentreCount; i++) {
    const long double ratio = (centre_at(i) - 1.L) / (centre_at(i) + 1);
    long double series = 0;
    for (int odd = 31; odd > 0; odd -= 2) series = series * ratio * ratio + 1.L / odd;
    tangents[i] = {SplitNumber(2 * kLog10OfE * ratio * series), SplitNumber(kLog10OfE / centre_at(i), 0x1p-9)};
  }
  return tangents;
}();

// StrictMath's and the C library's multiply a logarithm that is already rounded, and so miss Java's bound of one ulp.
// Here only the last rounding matters, which also makes it monotonic, and exact at the powers of ten.
// It follows the tangent from the nearest centre, and a series gives the rest.
double decimal_logarithm(double x) {
  constexpr SplitNumber kOfTwo(std::numbers::ln2_v<long double> * kLog10OfE);
  constexpr double kLn10 = std::numbers::ln10;
  if (!(x > 0 && x <= std::numeric_limits<double>::max())) [[unlikely]]
    return std::log10(x);
  const auto [exponent, index, excess] = NearCentre(x);
  const auto& [height, slope] = kTangents[index];
  const double base = static_cast<double>(exponent) * kOfTwo.high + height.high;
  const double rise = excess * slope.high;
  const double rise_left = excess * slope.low;
  const double ratio = (rise + rise_left) * kLn10;  // excess / centre
  const double square = ratio * ratio;
  const auto two_terms = [ratio](int power) { return ratio * (1 / kLn10 / (power + 1)) - 1 / kLn10 / power; };
  const double bend = square * two_terms(2) + square * square * (two_terms(4) + square * two_terms(6));
  const double sum = base + rise;
  return sum + (base - sum + rise + (static_cast<double>(exponent) * kOfTwo.low + height.low + rise_left) + bend);
}

// Of each centre times 1, 2 and 4, by Newton's method.
constexpr auto kCubeRoots = [] {
  std::array<std::array<SplitNumber, 3>, kCentreCount> roots;
  for (int i = 0; i < 3 * kCentreCount; i++) {
    const long double cube = centre_at(i / 3) * (1 << i % 3);
    long double root = 1.25;
    for (int round = 0; round < 8; round++) root += (cube / (root * root) - root) / 3;
    roots[i / 3][i % 3] = SplitNumber(root, 0x1p-52);
  }
  return roots;
}();

// The nearest centre's root, times a binomial series. Only the last rounding matters, so the root of a cube is exact.
double cube_root(double x) {
  constexpr int kBias = 3 * 1023;  // makes the exponent positive, and a third of it a double's own
  if (x == 0 || !std::isfinite(x)) [[unlikely]]
    return x + x;
  const auto [exponent, index, excess] = NearCentre(std::fabs(x));
  const auto biased = static_cast<uint32_t>(exponent + kBias);
  const SplitNumber& root = kCubeRoots[index][biased % 3];
  const double ratio = excess / centre_at(index);
  const double square = ratio * ratio;
  const double last_terms = 5. / 81 - ratio * (10. / 243) + square * (22. / 729 - ratio * (154. / 6561));
  const double growth = ratio * (1. / 3) + square * (ratio * last_terms - 1. / 9);
  const auto scale = std::bit_cast<double>(uint64_t{biased / 3} << kFractionBits);
  return (root.high + (root.low + root.high * growth)) * std::copysign(scale, x);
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

const void* math_function_of(const Method& method) {
  switch (method.intrinsic) {
    case Intrinsic::MathSin: return unary<trigonometric<table_sine, std::sin>>();
    case Intrinsic::MathCos: return unary<trigonometric<table_cosine, std::cos>>();
    case Intrinsic::MathTan: return unary<trigonometric<std::tan, std::tan>>();
    case Intrinsic::MathTanh: return unary<hyperbolic_tangent>();
    case Intrinsic::MathCbrt: return unary<cube_root>();
    case Intrinsic::MathLog: return unary<std::log>();
    case Intrinsic::MathLog10: return unary<decimal_logarithm>();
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
