// The low-level IR that both compilers hand to the back end: blocks of instructions in SSA form, close to x86-64 but
// with no registers, no two-address forms and no condition flags. builder.h makes it.
//
// The back end removes unreachable blocks, unused values and trivial phis. Then it folds, within a block:
//   - a load that has one use into that use, as a memory operand, and load-operate-store into one instruction;
//   - a test into the branches, guards and selects that use it, and `(a & b) == 0` into `test`;
//   - `a + (b << n) + c` into `lea`;
//   - a NullCheck into the memory access that follows it.
// It never moves an instruction to another block, nor a memory access past a write.
#pragma once

#include <cstdint>
#include <span>

#include "base/arena.h"
#include "base/basic_type.h"
#include "jit/lir/ops.h"
#include "runtime/code/debug_info.h"

namespace minispot::lir {

enum class Type : uint8_t {
  Void,
  Int,      // also a pointer to metadata; the upper half of its register is zero
  Long,     // also a raw address, which must not point into the heap across a safepoint
  Ref,      // a reference, as address / 8
  Pointer,  // a decoded reference: the address of an object's start, or null
  Float,
  Double,
  Vector128,  // the operation says what the lanes are
  Vector256,  // needs AVX2
  Vector512,  // needs AVX-512. Slow paths do not save all of it, so it is spilled at each safepoint
};

constexpr bool is_reference(Type type) { return type == Type::Ref || type == Type::Pointer; }
constexpr bool is_floating(Type type) { return type == Type::Float || type == Type::Double; }
constexpr bool is_vector(Type type) { return type >= Type::Vector128; }
constexpr bool lives_in_xmm(Type type) { return type >= Type::Float; }
constexpr bool is_64_bit(Type type) { return type == Type::Long || type == Type::Pointer || type == Type::Double; }
constexpr int bytes_in(Type type) {
  if (is_vector(type)) return 16 << (static_cast<int>(type) - static_cast<int>(Type::Vector128));
  return is_64_bit(type) ? 8 : 4;
}

constexpr Type type_of(BasicType type) {
  switch (type) {
    case BasicType::Long: return Type::Long;
    case BasicType::Float: return Type::Float;
    case BasicType::Double: return Type::Double;
    case BasicType::Reference: return Type::Ref;
    case BasicType::Void: return Type::Void;
    default: return Type::Int;
  }
}

// Each condition stands next to its exact opposite. For integers, Below and Above are unsigned. For floating point,
// Equal, Less, LessEqual, Greater and GreaterEqual are false if an operand is NaN; NotEqual and the Unordered ones
// true.
// clang-format off
enum class Condition : uint8_t {
  Equal,        NotEqual,
  Less,         GreaterEqual,
  LessEqual,    Greater,
  Below,        AboveEqual,
  BelowEqual,   Above,
  UnorderedOrLess, UnorderedOrGreaterEqual, UnorderedOrLessEqual, UnorderedOrGreater,
};
// clang-format on

constexpr bool is_equality(Condition condition) { return condition <= Condition::NotEqual; }
// The condition that holds exactly when `condition` does not, between values of `type`.
Condition negate(Condition condition, Type type);
// The condition that holds of (b, a) when `condition` holds of (a, b).
Condition mirror(Condition condition);

struct Block;
struct Instruction;
// An instruction stands for its result.
using Value = Instruction*;

struct Monitor {
  Value object;
  bool eliminated = false;  // the deoptimizer must take this lock
};

// What a ScalarObject instruction stands for. Its inputs are the values of these fields.
struct ScalarShape {
  struct Field {
    int32_t offset;
    BasicType type;
  };

  ScalarObject::Kind kind;
  Class* klass;
  int32_t length;  // of an array
  std::span<const Field> fields;
};

// One interpreter frame. Values are laid out as its slots: a long or double is followed by a null, and so is a dead
// slot null. They may be constants, scalar objects and Pointers. States are immutable, and may be shared.
struct State {
  const State* caller = nullptr;
  MethodBody* body = nullptr;
  int bci = 0;
  Resume resume = Resume::Never;  // matters in the innermost state only
  std::span<Value> locals = {};
  std::span<Value> stack = {};
  std::span<Monitor> monitors = {};  // outermost first; includes a synchronized method's own

  // The back end's: each run-time value that this state and its callers need, once.
  mutable std::span<Value> needed = {};
  mutable bool is_summarized = false;
};

// The bytecode that an instruction came from, for the disassembly.
struct SourcePosition {
  const MethodBody* body;
  int bci;
  const SourcePosition* caller = nullptr;
};

// The exceptions that the VM makes for a failed check, and the arguments that they need.
enum class Fault : uint8_t {
  None,
  NullPointer,
  DivideByZero,
  IndexOutOfBounds,  // index, length
  ClassCast,         // object, class
  ArrayStore,        // the stored object
};

// A way out of the compiled method: by deoptimizing, or else by throwing `fault` out of this frame.
struct Exit {
  TrapReason reason = TrapReason::None;
  Fault fault = Fault::None;
  Value arguments[2] = {};

  static Exit trap(TrapReason reason) { return {.reason = reason}; }
  static Exit raise(Fault fault, Value first = nullptr, Value second = nullptr) {
    return {.fault = fault, .arguments = {first, second}};
  }
};

// [base + index * scale + displacement]. The base is a Ref, a Pointer, a Long, an Int (a pointer to metadata) or null.
// The index is a Long, an Int that is not negative, or null. A Ref base leaves room only for an index of scale 1;
// for others the builder adds a Decode, which a compiler does better to share or hoist itself.
struct Address {
  Value base = nullptr;
  int32_t displacement = 0;
  Value index = nullptr;
  uint8_t scale = 1;

  static Address absolute(const void* low_pointer) {
    return {.displacement = static_cast<int32_t>(reinterpret_cast<uintptr_t>(low_pointer))};
  }
};

struct Instruction {
  Op op;
  Type type;
  BasicType element = BasicType::Void;  // the type in memory, or of a vector's lanes
  Condition condition = Condition::Equal;
  Op inner = Op::Add;   // what a Modify, an Overflows or a Reduce does
  uint8_t detail = 0;   // a small number whose meaning depends on `op`; the builder sets it
  bool folded = false;  // computed by each user, as part of its own machine code
  uint32_t id = 0;      // dense, for side tables
  uint32_t use_count = 0;
  std::span<Value> inputs = {};
  int64_t immediate = 0;  // a constant's bits, a displacement, or a pointer
  const State* state = nullptr;
  const SourcePosition* position = nullptr;
  Exit* exit = nullptr;    // on a memory access, makes it its base's null check
  Block* block = nullptr;  // null if the operation floats
  Instruction* next = nullptr;
  Instruction* previous = nullptr;

  Value input(size_t index) const { return inputs[index]; }
  bool is(Op other) const { return op == other; }
  bool is_constant() const { return op == Op::Constant || op == Op::ObjectConstant; }
  bool is_constant(int64_t value) const { return op == Op::Constant && immediate == value; }
  bool is_test() const { return op >= Op::Compare && op <= Op::IsSubtype; }
  // A constant that an instruction can hold as 32 sign-extended bits.
  bool is_immediate() const { return op == Op::Constant && !lives_in_xmm(type) && immediate == int32_t(immediate); }
  template <typename T>
  T* pointer() const {
    return reinterpret_cast<T*>(immediate);
  }
};

struct Block {
  Block(Arena& arena, uint32_t number, double runs)
      : id(number), frequency(runs), predecessors(arena), successors(arena), phis(arena) {}

  uint32_t id;
  double frequency;                  // runs for each entry of the method; decides where spills go
  ArenaVector<Block*> predecessors;  // in the order in which the edges were made, which is that of a phi's inputs
  ArenaVector<Block*> successors;
  ArenaVector<Instruction*> phis;
  Instruction* first = nullptr;
  Instruction* last = nullptr;

  void append(Instruction* instruction);
  void remove(Instruction* instruction);
};

inline bool is_phi_of(const Block& block, Value value) { return value->is(Op::Phi) && value->block == &block; }

struct Graph {
  explicit Graph(Arena& owner) : arena(owner), blocks(owner), dependencies(owner) {}

  Arena& arena;
  // In the order of the machine code, the entry first. Builder::start appends; a compiler may then permute the rest.
  // The entry has no predecessor. Critical edges and irreducible loops are allowed. The back end aligns hot loops.
  ArenaVector<Block*> blocks;
  uint32_t block_count = 0;
  uint32_t value_count = 0;
  int32_t least_frame_bytes = -1;  // negative if the code does not ask for the frame pointer
  // Roots that the code lists among its constants even if no instruction uses them.
  ArenaVector<const uint32_t*> dependencies;
  bool has_scoped_access = false;  // see CompiledMethod

  Instruction* make(Op op, Type type, std::span<const Value> inputs);
  Instruction* make_address(Value base, Value index, int scale, int64_t displacement);
  Instruction* copy(const Instruction& original);  // with a new id, no uses and no block
  Block* make_block(double frequency) { return arena.make<Block>(arena, block_count++, frequency); }
};

}  // namespace minispot::lir
