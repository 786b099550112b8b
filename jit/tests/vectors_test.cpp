// Each vector operation, at each width, against the same scalar operation on each lane.
#include <doctest/doctest.h>

#include <cstring>
#include <random>

#include "jit/lir/builder.h"
#include "jit/tests/test_machine.h"
#include "jit/vector_support.h"

namespace minispot::lir {
namespace {

using enum BasicType;

constexpr BasicType kLanes[] = {Byte, Char, Short, Int, Long, Float, Double};
constexpr int kRowBytes = bytes_in(Type::Vector512);
enum Row : uint8_t { Left, Right, ByVector, ByScalar, RowCount };

// Builds one program that computes its result both ways.
class Comparison {
 public:
  Comparison(Type vector, BasicType input_lane) : vector_(vector), input_lane_(input_lane) {}

  TestProgram program;
  Builder lir{program.graph};

  int lane_count() const { return bytes_in(vector_) / size_of(input_lane_); }
  Value vector(Row row) { return lir.load_vector(vector_, at(row, Byte, 0)); }
  Value lane(Row row, int index) { return lir.load(input_lane_, at(row, input_lane_, index)); }

  void check_lanes(Value result, BasicType lane, int count, FunctionRef<Value(int)> expected) {
    lir.store_vector(at(ByVector, Byte, 0), result);
    for (int i = 0; i < count; i++) lir.store(lane, at(ByScalar, lane, i), expected(i));
    run(count * size_of(lane));
  }

  void check_scalar(Value result, Value expected) {
    lir.store(input_lane_, at(ByVector, Byte, 0), result);
    lir.store(input_lane_, at(ByScalar, Byte, 0), expected);
    run(size_of(input_lane_));
  }

 private:
  Address at(Row row, BasicType lane, int index) const { return {memory_, row * kRowBytes + index * size_of(lane)}; }

  // Floats are positive, so that no result is NaN. Some lanes are equal.
  void run(int result_bytes) {
    static std::mt19937_64 random;
    std::byte rows[RowCount][kRowBytes] = {};
    for (int at = 0; at < kRowBytes; at += size_of(input_lane_)) {
      uint64_t bits = 0;
      for (Row row : {Left, Right}) {
        if (row == Left || random() % 4 != 0) bits = random();
        double real = static_cast<double>(bits % 9999 + 1) / 7;
        uint64_t value = input_lane_ == Float ? std::bit_cast<uint32_t>(static_cast<float>(real)) : bits;
        if (input_lane_ == Double) value = std::bit_cast<uint64_t>(real);
        std::memcpy(&rows[row][at], &value, size_of(input_lane_));
      }
    }
    lir.return_value(nullptr);
    program.run(program.allocate(), rows);
    CHECK(std::memcmp(rows[ByVector], rows[ByScalar], result_bytes) == 0);
  }

  Type vector_;
  BasicType input_lane_;
  Value memory_ = lir.parameter(Type::Long);
};

void for_each_shape(FunctionRef<void(Type, BasicType)> check) {
  for (CpuFeatures features : {cpu_features(), CpuFeatures{}}) {
    ScopedCpuFeatures narrowed(features);
    for (Type vector : {Type::Vector128, Type::Vector256, Type::Vector512}) {
      for (BasicType lane : kLanes) {
        INFO(bytes_in(vector), " bytes of ", std::string(name_of(lane)), ", AVX ", features.avx);
        if (vector <= widest_vector()) check(vector, lane);
      }
    }
  }
}

TEST_CASE("binary vector operations") {
  for_each_shape([](Type vector, BasicType lane) {
    for (Op op : {Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Min, Op::Max, Op::And, Op::Or, Op::Xor}) {
      bool is_bitwise = op >= Op::And && op <= Op::Xor;
      if (!supports_vector(op, lane) || (is_bitwise && minispot::is_floating(lane))) continue;
      INFO(std::string(name_of(op)));
      Comparison c(vector, lane);
      c.check_lanes(c.lir.vector_binary(op, lane, c.vector(Left), c.vector(Right)), lane, c.lane_count(),
                    [&](int i) { return c.lir.binary(op, c.lane(Left, i), c.lane(Right, i)); });
    }
  });
}

TEST_CASE("unary vector operations and shifts") {
  for_each_shape([](Type vector, BasicType lane) {
    for (Op op : {Op::Neg, Op::Not, Op::Abs, Op::Sqrt, Op::BitCount, Op::Shl, Op::Shr, Op::UnsignedShr}) {
      if (!supports_vector(op, lane) || (op == Op::UnsignedShr && lane == Short)) continue;
      INFO(std::string(name_of(op)));
      Comparison c(vector, lane);
      Value count = op >= Op::Shl && op <= Op::UnsignedShr ? c.lir.int_constant(3) : nullptr;
      Value input = c.vector(Left);
      Value result =
          count != nullptr ? c.lir.vector_binary(op, lane, input, count) : c.lir.vector_unary(op, lane, input);
      c.check_lanes(result, lane, c.lane_count(), [&](int i) {
        return count != nullptr ? c.lir.binary(op, c.lane(Left, i), count) : c.lir.unary(op, c.lane(Left, i));
      });
    }
  });
}

TEST_CASE("broadcasts and lane numbers") {
  for_each_shape([](Type vector, BasicType lane) {
    Comparison same(vector, lane);
    same.check_lanes(same.lir.broadcast(vector, lane, same.lane(Left, 0)), lane, same.lane_count(),
                     [&](int) { return same.lane(Left, 0); });
    if (minispot::is_floating(lane)) return;
    Comparison numbers(vector, lane);
    numbers.check_lanes(numbers.lir.lane_numbers(vector, lane), lane, numbers.lane_count(),
                        [&](int i) { return numbers.lir.constant(type_of(lane), i); });
  });
}

TEST_CASE("lane comparisons") {
  for_each_shape([](Type vector, BasicType lane) {
    for (Condition condition : {Condition::Equal, Condition::Less, Condition::LessEqual}) {
      if (lane == Char || (condition == Condition::LessEqual && !minispot::is_floating(lane))) continue;
      Comparison c(vector, lane);
      BasicType mask = lane == Float ? Int : lane == Double ? Long : lane;
      c.check_lanes(c.lir.vector_compare(condition, lane, c.vector(Left), c.vector(Right)), mask, c.lane_count(),
                    [&](int i) {
                      Value holds = c.lir.compare(condition, c.lane(Left, i), c.lane(Right, i));
                      return c.lir.unary(Op::Neg, c.lir.convert(type_of(mask), holds));
                    });
    }
  });
}

TEST_CASE("reductions") {
  for_each_shape([](Type vector, BasicType lane) {
    for (Op op : {Op::Add, Op::Mul, Op::Min, Op::Max, Op::And, Op::Or, Op::Xor}) {
      bool is_ordered = op == Op::Add && minispot::is_floating(lane);
      if (!is_ordered && !supports_reduction(op, lane)) continue;
      Comparison c(vector, lane);
      Value expected = is_ordered ? c.lir.binary(op, c.lane(Right, 0), c.lane(Left, 0)) : c.lane(Left, 0);
      for (int i = 1; i < c.lane_count(); i++) expected = c.lir.binary(op, expected, c.lane(Left, i));
      Value input = c.vector(Left);
      c.check_scalar(is_ordered ? c.lir.add_in_order(lane, c.lane(Right, 0), input) : c.lir.reduce(op, lane, input),
                     expected);
    }
  });
}

TEST_CASE("lane conversions") {
  for_each_shape([](Type vector, BasicType from) {
    for (BasicType to : kLanes) {
      if (!supports_lane_conversion(to, from)) continue;
      INFO("to ", std::string(name_of(to)));
      Comparison c(vector, from);
      c.check_lanes(c.lir.convert_lanes(vector, to, from, c.vector(Left)), to,
                    bytes_in(vector) / std::max(size_of(to), size_of(from)),
                    [&](int i) { return c.lir.convert(type_of(to), c.lane(Left, i)); });
    }
  });
}

}  // namespace
}  // namespace minispot::lir
