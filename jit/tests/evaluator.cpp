#include "jit/tests/evaluator.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "base/check.h"
#include "jit/lir/operands.h"
#include "jit/tests/test_machine.h"

namespace minispot::lir {
namespace {

using Wide = __int128;

// An Int is sign-extended, and a Float is held as the double of the same value.
struct Number {
  int64_t integer = 0;
  double real = 0;
};

int bits_in(Type type) { return is_64_bit(type) ? 64 : 32; }
uint64_t as_unsigned(int64_t value, Type type) { return is_64_bit(type) ? value : static_cast<uint32_t>(value); }

int64_t truncate(double value, Type type) {
  int64_t most = is_64_bit(type) ? INT64_MAX : INT32_MAX;
  if (std::isnan(value)) return 0;
  if (std::abs(value) >= static_cast<double>(most)) return value > 0 ? most : -most - 1;
  return static_cast<int64_t>(value);
}

int64_t narrow(int64_t value, BasicType to) {
  switch (to) {
    case BasicType::Byte: return static_cast<int8_t>(value);
    case BasicType::Char: return static_cast<uint16_t>(value);
    case BasicType::Short: return static_cast<int16_t>(value);
    default: return value;
  }
}

// The result is exact for Add, Sub and Mul.
Wide integer_result(Op op, Type type, Wide a, Wide b) {
  int bits = bits_in(type);
  uint64_t unsigned_a = as_unsigned(a, type);
  uint64_t unsigned_b = as_unsigned(b, type);
  int count = static_cast<int>(b) & (bits - 1);
  switch (op) {
    case Op::Add: return a + b;
    case Op::Sub: return a - b;
    case Op::Mul: return a * b;
    case Op::Div: return a / b;
    case Op::Rem: return a % b;
    case Op::MulHigh: return a * b >> bits;
    case Op::UnsignedMulHigh: return static_cast<unsigned __int128>(unsigned_a) * unsigned_b >> bits;
    case Op::And: return a & b;
    case Op::Or: return a | b;
    case Op::Xor: return a ^ b;
    case Op::Shl: return a << count;
    case Op::Shr: return a >> count;
    case Op::UnsignedShr: return unsigned_a >> count;
    case Op::RotateLeft: return a << count | Wide{unsigned_a} >> (bits - count);
    case Op::Min: return std::min(a, b);
    case Op::Max: return std::max(a, b);
    case Op::Neg: return -a;
    case Op::Not: return ~a;
    case Op::Abs: return a < 0 ? -a : a;
    case Op::BitCount: return std::popcount(unsigned_a);
    case Op::LeadingZeros: return bits - std::bit_width(unsigned_a);
    case Op::TrailingZeros: return std::min(std::countr_zero(unsigned_a), bits);
    case Op::ReverseBits: {
      uint64_t reversed = 0;
      for (int bit = 0; bit < bits; bit++) reversed = reversed << 1 | (unsigned_a >> bit & 1);
      return reversed;
    }
    case Op::ReverseBytes: return __builtin_bswap64(unsigned_a) >> (64 - bits);
    default: fatal("cannot evaluate {}", name_of(op));
  }
}

// Rounding a double's result to a float gives the float's own result, for each of these.
double real_result(Op op, double a, double b) {
  switch (op) {
    case Op::Add: return a + b;
    case Op::Sub: return a - b;
    case Op::Mul: return a * b;
    case Op::Div: return a / b;
    case Op::Min: return std::isunordered(a, b) ? NAN : a < b || (a == b && std::signbit(a)) ? a : b;
    case Op::Max: return -real_result(Op::Min, -a, -b);
    case Op::Neg: return -a;
    case Op::Abs: return std::abs(a);
    case Op::Sqrt: return std::sqrt(a);
    case Op::Floor: return std::floor(a);
    case Op::Ceil: return std::ceil(a);
    case Op::Rint: return std::rint(a);
    case Op::CallLeaf: return std::fmod(a, b);
    default: fatal("cannot evaluate {}", name_of(op));
  }
}

template <typename T>
bool holds(Condition condition, T a, T b) {
  using enum Condition;
  switch (condition) {
    case Equal: return a == b;
    case NotEqual: return a != b;
    case Less:
    case Below: return a < b;
    case LessEqual:
    case BelowEqual: return a <= b;
    case Greater:
    case Above: return a > b;
    case GreaterEqual:
    case AboveEqual: return a >= b;
    default: return !holds(negate(condition, Type::Double), a, b);
  }
}

class Evaluator {
 public:
  Evaluator(const Graph& graph, ProgramMemory& memory) : memory_(memory), values_(graph.value_count) {}

  void run(const Block* block) {
    while (true) {
      for (Instruction* at = block->first; at != block->last; at = at->next) {
        values_[at->id] = normalize(execute(*at), at->type);
      }
      if (block->successors.empty()) return;
      const Block* next = block->successors[successor_index(*block->last)];
      size_t edge = std::ranges::find(next->predecessors, block) - next->predecessors.begin();
      std::vector<Number> inputs;
      for (Value phi : next->phis) inputs.push_back(get(phi->input(edge)));
      for (size_t i = 0; i < inputs.size(); i++) values_[next->phis[i]->id] = inputs[i];
      block = next;
    }
  }

 private:
  static Number normalize(Number number, Type type) {
    if (is_64_bit(type)) return number;
    return {static_cast<int32_t>(number.integer), static_cast<float>(number.real)};
  }

  static Number from_bits(int64_t bits, Type type) {
    if (type == Type::Float) return {.real = std::bit_cast<float>(static_cast<int32_t>(bits))};
    return type == Type::Double ? Number{.real = std::bit_cast<double>(bits)} : normalize({bits}, type);
  }

  Number get(Value value) const {
    return value->is(Op::Constant) ? from_bits(value->immediate, value->type) : values_[value->id];
  }

  size_t successor_index(const Instruction& last) const {
    if (last.is(Op::TableSwitch)) return (*last.pointer<SwitchCases>())[get(last.input(0)).integer];
    return last.is(Op::Branch) && get(last.input(0)).integer == 0 ? 1 : 0;
  }

  void* address_in(const Instruction& access) const {
    const Instruction& address = *access.input(0);
    int64_t index = index_of(address) != nullptr ? get(index_of(address)).integer : 0;
    return reinterpret_cast<void*>(get(base_of(address)).integer + index * scale_of(address) + address.immediate);
  }

  Number load(const Instruction& access) const {
    int64_t bits = 0;
    std::memcpy(&bits, address_in(access), size_of(access.element));
    return from_bits(narrow(bits, access.element), access.type);
  }

  void store(const Instruction& access, Number number) const {
    int64_t bits = number.integer;
    if (access.element == BasicType::Float) bits = std::bit_cast<int32_t>(static_cast<float>(number.real));
    if (access.element == BasicType::Double) bits = std::bit_cast<int64_t>(number.real);
    std::memcpy(address_in(access), &bits, size_of(access.element));
  }

  Number exchange(const Instruction& access) const {
    Number old = load(access);
    int64_t value = get(access.inputs.back()).integer;
    if (access.is(Op::FetchAndAdd)) value = static_cast<int64_t>(Wide{value} + old.integer);
    if (!access.is(Op::CompareAndExchange) || old.integer == get(access.input(1)).integer) store(access, {value});
    return old;
  }

  Number call(const Instruction& call) const {
    int64_t sum = 0;
    for (int i = 0; i < kCalleeArgumentCount; i++) sum += get(call.input(i)).integer * (i + 1);
    return {sum};
  }

  static bool compare(Condition condition, Type type, Number a, Number b) {
    if (is_floating(type)) return holds(condition, a.real, b.real);
    if (condition < Condition::Below) return holds(condition, a.integer, b.integer);
    return holds(condition, as_unsigned(a.integer, type), as_unsigned(b.integer, type));
  }

  static Number convert(Type to, Type from, Number number) {
    if (is_floating(from)) return {truncate(number.real, to), number.real};
    return {number.integer,
            to == Type::Float ? static_cast<float>(number.integer) : static_cast<double>(number.integer)};
  }

  Number execute(const Instruction& at) const {
    if (at.is(Op::Parameter)) return {reinterpret_cast<intptr_t>(&memory_)};
    if (at.is(Op::Poll)) return {};
    Type type = at.input(0)->type;
    Number a = get(at.input(0));
    Number b = at.inputs.size() > 1 ? get(at.input(1)) : Number{};
    switch (at.op) {
      case Op::Guard:
      case Op::NullCheck:
      case Op::Materialize: return a;
      case Op::Load: return load(at);
      case Op::Store: store(at, b); return {};
      case Op::Exchange:
      case Op::FetchAndAdd:
      case Op::CompareAndExchange: return exchange(at);
      case Op::CallMethod: return call(at);
      case Op::Select: return a.integer != 0 ? b : get(at.input(2));
      case Op::Convert: return convert(at.type, type, a);
      case Op::ZeroExtend: return {static_cast<uint32_t>(a.integer)};
      case Op::Narrow: return {narrow(a.integer, at.element)};
      case Op::Decode: return {int64_t{static_cast<uint32_t>(a.integer)} * 8};
      case Op::Compare: return {compare(at.condition, type, a, b)};
      case Op::ThreeWayCompare:
        if (std::isunordered(a.real, b.real) && is_floating(type)) return {at.immediate};
        return {compare(Condition::Greater, type, a, b) - compare(Condition::Less, type, a, b)};
      case Op::Overflows: {
        Wide exact = integer_result(at.inner, type, a.integer, b.integer);
        bool overflows = normalize({static_cast<int64_t>(exact)}, type).integer != exact;
        return {overflows == (at.condition == Condition::NotEqual)};
      }
      default:
        if (is_floating(type)) return {.real = real_result(at.op, a.real, b.real)};
        return {static_cast<int64_t>(integer_result(at.op, type, a.integer, b.integer))};
    }
  }

  ProgramMemory& memory_;
  std::vector<Number> values_;
};

}  // namespace

void evaluate(const Graph& graph, ProgramMemory& memory) { Evaluator(graph, memory).run(graph.blocks.front()); }

}  // namespace minispot::lir
