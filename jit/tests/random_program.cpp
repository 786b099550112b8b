#include "jit/tests/random_program.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "jit/lir/builder.h"
#include "jit/tests/test_machine.h"
#include "x64/cpu_features.h"

namespace minispot::lir {
namespace {

constexpr Type kTypes[] = {Type::Int, Type::Long, Type::Float, Type::Double, Type::Ref};
// clang-format off
constexpr int64_t kEdgeIntegers[] = {0, 1, -1, 2, 3, 5, 8, 9, 31, 32, 63, 255, 65535, INT32_MIN, INT32_MAX, UINT32_MAX,
                                     INT64_MIN, INT64_MAX};
// clang-format on
constexpr double kEdgeDoubles[] = {0.0, -0.0, 1.0, -1.5, 2.5, 3e9, -3e9, 1e19, -1e19, INFINITY, -INFINITY, NAN};
constexpr int kFuel = 40;

class Dice {
 public:
  explicit Dice(uint64_t seed) : random_(seed) {}

  int below(size_t limit) { return static_cast<int>(random_() % limit); }
  bool one_in(int chances) { return below(chances) == 0; }
  template <typename T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  int64_t integer() { return one_in(2) ? kEdgeIntegers[below(std::size(kEdgeIntegers))] : random_() >> below(64); }
  double real() { return one_in(4) ? kEdgeDoubles[below(std::size(kEdgeDoubles))] : (below(2000) - 1000) / 8.0; }

 private:
  std::mt19937_64 random_;
};

BasicType element_of(Type type) {
  switch (type) {
    case Type::Int: return BasicType::Int;
    case Type::Long: return BasicType::Long;
    case Type::Float: return BasicType::Float;
    case Type::Double: return BasicType::Double;
    default: return BasicType::Reference;
  }
}

int32_t array_offset_of(Type type) {
  switch (type) {
    case Type::Int: return offsetof(ProgramMemory, ints);
    case Type::Long: return offsetof(ProgramMemory, longs);
    case Type::Float: return offsetof(ProgramMemory, floats);
    case Type::Double: return offsetof(ProgramMemory, doubles);
    default: return offsetof(ProgramMemory, references);
  }
}

// Builds SSA the naive way, with a phi for every variable in every region.
class Generator {
 public:
  Generator(Graph& graph, uint64_t seed) : lir_(graph), dice_(seed) {}

  void run() {
    memory_ = lir_.parameter(Type::Long);
    for (Type type : kTypes) {
      for (int i = 1 + dice_.below(dice_.one_in(2) ? 4 : 18); i > 0; i--) {
        variables_.push_back(dice_.one_in(4) ? lir_.materialize(constant(type))
                                             : lir_.load(element_of(type), fixed_element(type)));
      }
    }
    variables_.push_back(lir_.int_constant(kFuel));
    regions_.resize(2 + dice_.below(10));
    for (Region& region : regions_) {
      region.block = lir_.new_block(dice_.one_of({1e-4, 0.5, 1.0, 10.0, 1000.0}));
      for (Value variable : variables_) region.phis.push_back(lir_.phi(region.block, variable->type));
    }
    jump(0);
    for (size_t i = 0; i < regions_.size(); i++) fill_region(i);
  }

 private:
  struct Region {
    Block* block;
    std::vector<Value> phis;
  };

  Value& fuel() { return variables_.back(); }

  Value& variable(Type type) {
    while (true) {
      Value& candidate = variables_[dice_.below(variables_.size() - 1)];
      if (candidate->type == type) return candidate;
    }
  }

  Value constant(Type type) {
    if (type == Type::Float) return lir_.float_constant(static_cast<float>(dice_.real()));
    if (type == Type::Double) return lir_.double_constant(dice_.real());
    return type == Type::Ref ? lir_.null_constant() : lir_.constant(type, dice_.integer());
  }

  Address fixed_element(Type type) {
    return {memory_, array_offset_of(type) + size_of(element_of(type)) * dice_.below(ProgramMemory::kLength)};
  }

  Address element(Type type) {
    if (dice_.one_in(2)) return fixed_element(type);
    Value index = lir_.binary(Op::And, variable(Type::Int), lir_.int_constant(ProgramMemory::kLength - 1));
    return {memory_, array_offset_of(type), index, static_cast<uint8_t>(size_of(element_of(type)))};
  }

  BasicType access_type(Type type) {
    using enum BasicType;
    return type == Type::Int ? dice_.one_of({Int, Int, Int, Byte, Char, Short}) : element_of(type);
  }

  Value load(Type type) { return lir_.load(access_type(type), element(type)); }

  Value operand(Type type) {
    switch (dice_.below(8)) {
      case 0: return constant(type);
      case 1: return load(type);
      case 2: return expression(type);
      default: return variable(type);
    }
  }

  Value binary(Op op, Type type) {
    Value left = operand(type);
    return lir_.binary(op, left, operand(type));
  }

  Value test() {
    using enum Condition;
    Type type = kTypes[dice_.below(std::size(kTypes))];
    Value left = is_floating(type) || type == Type::Ref || !dice_.one_in(3)
                     ? operand(type)
                     : binary(dice_.one_of({Op::And, Op::Sub, Op::Xor}), type);
    Value right = dice_.one_in(4) ? lir_.constant(type, 0) : operand(type);
    if (type == Type::Ref) return lir_.compare(dice_.one_of({Equal, NotEqual}), left, right);
    if (is_floating(type)) {
      Condition ordered = dice_.one_of({Equal, Less, LessEqual, Greater, GreaterEqual});
      return lir_.compare(dice_.one_in(2) ? ordered : negate(ordered, type), left, right);
    }
    if (dice_.one_in(8)) return lir_.overflows(dice_.one_of({Op::Add, Op::Sub, Op::Mul}), left, right);
    return lir_.compare(static_cast<Condition>(dice_.below(static_cast<int>(Above) + 1)), left, right);
  }

  Value expression(Type type) {
    if (type == Type::Ref || dice_.one_in(8)) {
      Value condition = test();
      Value if_true = operand(type);
      return lir_.select(condition, if_true, operand(type));
    }
    if (dice_.one_in(8)) return lir_.convert(type, operand(kTypes[dice_.below(4)]));
    return is_floating(type) ? float_expression(type) : integer_expression(type);
  }

  Value float_expression(Type type) {
    using enum Op;
    if (dice_.one_in(4)) return lir_.unary(dice_.one_of({Neg, Abs, Sqrt, Floor, Ceil, Rint}), operand(type));
    return binary(dice_.one_of({Add, Add, Sub, Sub, Mul, Mul, Div, Min, Max, Rem}), type);
  }

  Value integer_expression(Type type) {
    using enum Op;
    Value left = operand(type);
    switch (dice_.below(12)) {
      case 0:
        return lir_.unary(dice_.one_of({Neg, Not, Abs, ReverseBytes, cpu_features().gfni ? ReverseBits : Not}), left);
      case 1: return lir_.binary(dice_.one_of({Shl, Shr, UnsignedShr, RotateLeft}), left, operand(Type::Int));
      case 2: {
        Value divisor = lir_.binary(Or, operand(type), lir_.constant(type, 1));
        return lir_.binary(dice_.one_of({Div, Rem}), left, divisor);
      }
      case 3: return lir_.binary(Add, left, lir_.binary(Shl, variable(type), lir_.int_constant(dice_.below(5))));
      case 4: return type == Type::Int ? small_expression() : lir_.zero_extend(operand(Type::Int));
      case 5: {
        Value mask = dice_.one_in(2) ? lir_.unary(dice_.one_of({Neg, Not}), dice_.one_in(2) ? left : operand(type))
                                     : lir_.binary(Add, left, lir_.constant(type, -1));
        return lir_.binary(And, left, mask);
      }
      case 6: return lir_.binary(And, left, lir_.constant(type, dice_.one_of({UINT8_MAX, UINT16_MAX})));
      default:
        return lir_.binary(dice_.one_of({Add, Add, Sub, Mul, And, Or, Xor, Min, Max, MulHigh, UnsignedMulHigh}), left,
                           operand(type));
    }
  }

  Value small_expression() {
    Value number = operand(kTypes[dice_.below(4)]);
    if (dice_.one_in(3)) return test();
    if (is_floating(number->type) || dice_.one_in(3)) {
      Value right = operand(number->type);
      return lir_.three_way_compare(number, right, dice_.one_of({-1, 1}));
    }
    if (number->type == Type::Int && dice_.one_in(2)) {
      return lir_.narrow(dice_.one_of({BasicType::Byte, BasicType::Char, BasicType::Short}), number);
    }
    return lir_.unary(dice_.one_of({Op::BitCount, Op::LeadingZeros, Op::TrailingZeros}), number);
  }

  const State* state() {
    std::span<Value> locals = lir_.arena().copy<Value>(variables_);
    for (Value& local : locals) local = dice_.one_in(2) ? local : nullptr;
    return lir_.state({.body = &callee_.body(), .resume = Resume::Reexecute, .locals = locals});
  }

  void modify(Type type) {
    Address address = element(type);
    Value change = operand(type);
    if (dice_.one_in(3)) {
      variable(type) = dice_.one_in(2) ? lir_.exchange(element_of(type), address, change)
                                       : lir_.fetch_and_add(element_of(type), address, change);
    } else if (dice_.one_in(3)) {
      variable(type) = lir_.compare_and_exchange(element_of(type), address, variable(type), change);
    } else {
      Value old = lir_.load(element_of(type), address);
      lir_.store(element_of(type), address, lir_.binary(dice_.one_of({Op::Add, Op::Sub, Op::Xor}), old, change));
    }
  }

  void call() {
    std::array<Value, kCalleeArgumentCount> arguments;
    for (Value& argument : arguments) argument = operand(Type::Int);
    Block* handler = dice_.one_in(2) ? lir_.new_block(1e-3) : nullptr;
    if (handler != nullptr) handlers_.emplace_back(handler, variables_);
    variable(Type::Int) = lir_.call_method(lir_.metadata_constant(&callee_), Type::Int, arguments, state(), handler);
  }

  void statement() {
    Type type = kTypes[dice_.below(std::size(kTypes))];
    switch (dice_.below(16)) {
      case 0: return dice_.one_in(2) ? call() : lir_.poll(state());
      case 1: return lir_.exit_if(lir_.compare(Condition::Greater, fuel(), lir_.int_constant(kFuel)), kTrap, state());
      case 2: return modify(dice_.one_of({Type::Int, Type::Long}));
      case 3: {
        Value value = operand(type);
        return lir_.store(access_type(type), element(type), value, Barrier::None);
      }
      case 4: return std::swap(variable(type), variable(type));
      case 5: lir_.null_check(memory_, kTrap, state()); [[fallthrough]];
      default: {
        Value value = dice_.one_in(4) ? operand(type) : expression(type);
        variable(type) = value;
      }
    }
  }

  void connect(Block* from) {
    for (Region& region : regions_) {
      if (std::ranges::find(from->successors, region.block) == from->successors.end()) continue;
      for (size_t i = 0; i < variables_.size(); i++) lir_.set_phi_input(region.phis[i], from, variables_[i]);
    }
  }

  void jump(size_t region) {
    Block* from = lir_.current();
    lir_.jump(regions_[region].block);
    connect(from);
  }

  Block* any_region() { return regions_[dice_.below(regions_.size())].block; }

  // Each region leads at least to the next, so all are reachable.
  void end_region(size_t index) {
    Block* next = regions_[index + 1].block;
    Block* onward = lir_.new_block(lir_.current()->frequency);
    Block* from = lir_.current();
    fuel() = lir_.binary(Op::Sub, fuel(), lir_.int_constant(1));
    lir_.branch(lir_.compare(Condition::Less, fuel(), lir_.int_constant(0)), next, onward);
    connect(from);
    lir_.start(onward);
    if (dice_.one_in(4)) {
      std::array targets = {any_region(), any_region(), any_region(), any_region()};
      lir_.table_switch(lir_.binary(Op::And, operand(Type::Int), lir_.int_constant(targets.size() - 1)), targets);
    } else {
      Value condition = test();
      Block* if_true = any_region();
      lir_.branch(condition, if_true, any_region());
    }
    connect(onward);
  }

  void end_program() {
    int next_index[std::size(kTypes) + 2] = {};
    for (Value value : variables_) {
      BasicType element = element_of(value->type);
      int offset = array_offset_of(value->type) + size_of(element) * next_index[static_cast<int>(value->type)]++;
      if (!dice_.one_in(4)) lir_.store(element, {memory_, offset}, value, Barrier::None);
    }
    lir_.return_value(nullptr);
  }

  void fill_region(size_t index) {
    lir_.start(regions_[index].block);
    variables_ = regions_[index].phis;
    for (int i = dice_.below(dice_.one_in(2) ? 3 : 14); i > 0; i--) statement();
    index + 1 < regions_.size() ? end_region(index) : end_program();
    for (auto& [handler, variables] : std::exchange(handlers_, {})) {
      lir_.start(handler);
      variables_ = variables;
      variable(Type::Ref) = lir_.caught_exception();
      jump(dice_.below(regions_.size()));
    }
  }

  static constexpr Exit kTrap = {};

  Builder lir_;
  Dice dice_;
  Method& callee_ = test_callee();
  Value memory_ = nullptr;
  std::vector<Value> variables_;  // and last the fuel, which bounds the loops
  std::vector<Region> regions_;
  std::vector<std::pair<Block*, std::vector<Value>>> handlers_;
};

}  // namespace

ProgramMemory ProgramMemory::random(uint64_t seed) {
  Dice dice(seed);
  ProgramMemory memory;
  for (int i = 0; i < kLength; i++) {
    memory.ints[i] = static_cast<int32_t>(dice.integer());
    memory.longs[i] = dice.integer();
    memory.floats[i] = static_cast<float>(dice.real());
    memory.doubles[i] = dice.real();
    memory.references[i] = static_cast<uint32_t>(dice.integer());
  }
  return memory;
}

bool ProgramMemory::has_same_values(const ProgramMemory& other) const {
  auto is_same = [](double a, double b) {
    return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
  };
  return ints == other.ints && longs == other.longs && references == other.references &&
         std::ranges::equal(floats, other.floats, is_same) && std::ranges::equal(doubles, other.doubles, is_same);
}

void build_random_program(Graph& graph, uint64_t seed) { Generator(graph, seed).run(); }

}  // namespace minispot::lir
