#include "c2/ir/int_range.h"

#include <doctest/doctest.h>

#include <functional>
#include <random>

using namespace minispot::c2;

namespace {

constexpr int kCases = 20'000;

// A value, and a range that holds it.
struct Sample {
  int64_t value;
  IntRange range;
};

int64_t wrap(int bits, uint64_t value) {
  return bits == 32 ? static_cast<int32_t>(value) : static_cast<int64_t>(value);
}
uint64_t as_unsigned(int bits, int64_t value) { return bits == 32 ? static_cast<uint32_t>(value) : value; }

class Sampler {
 public:
  // Mostly near zero, a power of two or an end of the range, where arithmetic wraps.
  int64_t number(int bits) {
    const uint64_t near = random_() % 4 == 0 ? random_() : random_() % 2 << random_() % bits;
    return wrap(bits, (random_() % 2 == 0 ? near : -near) + random_() % 5 - 2);
  }

  Sample sample(int bits) {
    const int64_t value = number(bits);
    IntRange range = IntRange::constant(bits, value);
    for (uint64_t others = random_() % 3; others > 0; others--)
      range = range.unite(IntRange::constant(bits, number(bits)));
    return {value, range};
  }

 private:
  std::mt19937_64 random_{1};
};

using Rule = IntRange (*)(const IntRange&, const IntRange&);
using Java = std::function<std::optional<uint64_t>(int bits, int64_t x, int64_t y)>;

void check_rule(const char* name, Rule rule, const Java& java, bool counts = false) {
  Sampler sampler;
  for (int i = 0; i < kCases; i++) {
    const int bits = i % 2 == 0 ? 32 : 64;
    const Sample x = sampler.sample(bits);
    const Sample y = sampler.sample(counts ? 32 : bits);
    const std::optional<uint64_t> result = java(bits, x.value, y.value);
    if (!result) continue;
    const IntRange range = rule(x.range, y.range);
    const bool must_fold = x.range.is_constant() && y.range.is_constant();
    if (!range.contains(wrap(bits, *result)) || (must_fold && !range.is_constant())) {
      FAIL(std::string(name), " of ", x.value, " and ", y.value, " in ", bits, " bits");
    }
  }
}

}  // namespace

TEST_CASE("a range holds every result of Java's operator, and constants fold") {
  check_rule("add", ranges::add, [](int, uint64_t x, uint64_t y) { return x + y; });
  check_rule("subtract", ranges::subtract, [](int, uint64_t x, uint64_t y) { return x - y; });
  check_rule("multiply", ranges::multiply, [](int, uint64_t x, uint64_t y) { return x * y; });
  check_rule("and", ranges::bit_and, [](int, uint64_t x, uint64_t y) { return x & y; });
  check_rule("or", ranges::bit_or, [](int, uint64_t x, uint64_t y) { return x | y; });
  check_rule("xor", ranges::bit_xor, [](int, uint64_t x, uint64_t y) { return x ^ y; });
  check_rule("min", ranges::min, [](int, int64_t x, int64_t y) { return std::min(x, y); });
  check_rule("max", ranges::max, [](int, int64_t x, int64_t y) { return std::max(x, y); });
  check_rule("divide", ranges::divide, [](int, int64_t x, int64_t y) -> std::optional<uint64_t> {
    if (y == 0) return std::nullopt;
    return y == -1 ? -static_cast<uint64_t>(x) : x / y;
  });
  check_rule("remainder", ranges::remainder, [](int, int64_t x, int64_t y) -> std::optional<uint64_t> {
    if (y == 0) return std::nullopt;
    return y == -1 ? 0 : x % y;
  });
  check_rule(
      "<<", ranges::shift_left, [](int bits, uint64_t x, int64_t y) { return x << (y & (bits - 1)); }, true);
  check_rule(
      ">>", ranges::shift_right, [](int bits, int64_t x, int64_t y) { return x >> (y & (bits - 1)); }, true);
  check_rule(
      ">>>", ranges::shift_right_unsigned,
      [](int bits, int64_t x, int64_t y) { return as_unsigned(bits, x) >> (y & (bits - 1)); }, true);
}

TEST_CASE("a comparison of ranges is decided rightly, and its outcome excludes no operand that gives it") {
  Sampler sampler;
  int decided = 0;
  for (int i = 0; i < kCases; i++) {
    const int bits = i % 2 == 0 ? 32 : 64;
    const Sample x = sampler.sample(bits);
    const Sample y = sampler.sample(bits);
    const auto check = [&](auto compare, auto given, bool outcome) {
      const std::optional<bool> answer = compare(x.range, y.range);
      const ranges::Operands left = given(x.range, y.range, outcome);
      decided += answer.has_value() ? 1 : 0;
      if (answer == !outcome || !left.a.contains(x.value) || !left.b.contains(y.value)) FAIL(x.value, " and ", y.value);
    };
    check(ranges::equal, ranges::given_equal, x.value == y.value);
    check(ranges::less, ranges::given_less, x.value < y.value);
    check(ranges::below, ranges::given_below, as_unsigned(bits, x.value) < as_unsigned(bits, y.value));
  }
  CHECK(decided > kCases / 2);
}
