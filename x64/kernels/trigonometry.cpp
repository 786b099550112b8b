// With angle = step * k + rest, a table has the sine S and the cosine C of the first term, and short series give those
// of the rest:
//
//     sin(angle) = S + C * rest + S * (cos(rest) - 1) + C * (sin(rest) - rest)
//
// Only the first two terms are large. C is split into its nearest integer and a remainder, so that they add up with an
// error that is known, and then only the last rounding matters. No branch depends on the quadrant.
#include "x64/kernels/trigonometry.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace minispot {
namespace {

constexpr unsigned kStepsInTurn = 256;
constexpr unsigned kRightAngle = kStepsInTurn / 4;
// The step, in three parts. The first two are so short that a multiple for an angle below kLargestAngle is exact.
constexpr double kStep[] = {0x1.921fb54p-6, 0x1.10b4611p-36, 0x1.4c4c6628b80dcp-65};
constexpr double kLargestAngle = 0x1p16;
// Below this, neighbouring angles lie so close that the small errors could put their cosines out of order.
constexpr double kSmallestAngle = 0.5;

constexpr long double sine_of_steps(unsigned steps) {
  steps %= kStepsInTurn;
  if (steps > 2 * kRightAngle) return -sine_of_steps(steps - 2 * kRightAngle);
  if (steps >= kRightAngle) return steps == kRightAngle ? 1 : sine_of_steps(2 * kRightAngle - steps);
  const long double angle = 2 * std::numbers::pi_v<long double> * steps / kStepsInTurn;
  long double series = 1;
  for (int odd = 27; odd > 1; odd -= 2) series = 1 - series * angle * angle / (odd * (odd - 1));
  return angle * series;
}

struct Point {
  double sine;
  double sine_left;
  double whole_cosine;
  double cosine_left;
};

constexpr auto kPoints = [] {
  std::array<Point, kStepsInTurn> points = {};
  for (unsigned k = 0; k < kStepsInTurn; k++) {
    const long double sine = sine_of_steps(k);
    const long double cosine = sine_of_steps(k + kRightAngle);
    const auto whole = static_cast<double>(static_cast<int>(cosine + 1.5L) - 1);
    points[k] = {static_cast<double>(sine), static_cast<double>(sine - static_cast<double>(sine)), whole,
                 static_cast<double>(cosine - whole)};
  }
  return points;
}();

bool suits_table(double angle) { return std::fabs(angle) < kLargestAngle && std::fabs(angle) > kSmallestAngle; }

template <unsigned kStepsAhead>
double sine_by_table(double angle) {
  constexpr double kRounder = 0x1.8p52;  // Adding it leaves the nearest integer in the low bits.
  const double rounded = angle * (kStepsInTurn / (2 * std::numbers::pi)) + kRounder;
  const double k = rounded - kRounder;
  const Point& point = kPoints[(std::bit_cast<uint64_t>(rounded) + kStepsAhead) % kStepsInTurn];
  const double roughly = angle - k * kStep[0];
  const double closely = roughly - k * kStep[1];
  const double missed = roughly - closely - k * kStep[1] - k * kStep[2];
  const double rest = closely + missed;
  const double rest_left = closely - rest + missed;
  const double square = rest * rest;
  const double cosine_less_one = square * -0.5 + square * square * (1. / 24 - square * (1. / 720));
  const double sine_less_rest = rest * square * (square * (1. / 120 - square * (1. / 5040)) - 1. / 6);
  const double rise = point.whole_cosine * rest;
  const double sum = point.sine + rise;
  const double small = point.sine - sum + rise + point.sine_left +
                       (point.whole_cosine + point.cosine_left) * (sine_less_rest + rest_left);
  return sum + (small + point.sine * cosine_less_one + point.cosine_left * rest);
}

}  // namespace

double table_sine(double angle) { return suits_table(angle) ? sine_by_table<0>(angle) : std::sin(angle); }
double table_cosine(double angle) { return suits_table(angle) ? sine_by_table<kRightAngle>(angle) : std::cos(angle); }

}  // namespace minispot
