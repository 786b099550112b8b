// One row for each operation of C2's graph. The enum, the printer, value numbering and the verifier all read it.
//
// A row gives the number of inputs (kMany if it varies) and the traits. Its comment gives the inputs in order, and in
// brackets the members of `Details` that it uses. An input marked ? may be null. A frame state is always the last
// input. A `guard` input is a fixed node (a Guard or an Anchor) above which the operation would be unsafe; null if
// there is none. Arithmetic is Java's, and takes its kind from its first input.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace minispot::c2 {

enum Trait : uint32_t {
  kPure = 0,             // floats: has no block until it is scheduled, and is value-numbered
  kCommutes = 1 << 0,    // canonical form: a constant is on the right
  kCondition = 1 << 1,   // gives 0 or 1. If, Guard, Select and Not take only these, or a constant
  kUnique = 1 << 2,      // floats, but is never value-numbered
  kDebugInfo = 1 << 3,   // is part of a frame state, and makes no code
  kFixed = 1 << 4,       // stands in a block, in order
  kEnds = 1 << 5,        // is the last node of its block
  kReads = 1 << 6,       // memory: see Node::reads
  kWrites = 1 << 7,      // memory: see Node::writes. Such a node cannot be executed a second time
  kHasState = 1 << 8,    // may leave for the interpreter, or shows its state to a stack walk
  kSafepoint = 1 << 9,   // objects may move here
  kRemovable = 1 << 10,  // is fixed, but may be deleted if its value is unused
};

inline constexpr int kMany = -1;

// clang-format off
#define MINISPOT_C2_OPS(OP) \
  /* Leaves. Constants keep no list of uses. */ \
  OP(Constant,      0, kPure)                  /* [number: the bits, or a Ref's ObjectConstant index] */ \
  OP(Parameter,     0, kFixed | kRemovable)    /* [number: its position, receiver first]; first in the entry block */ \
  OP(OsrLocal,      0, kFixed | kRemovable)    /* [number: the slot] of the interpreter's frame; first in the entry block */ \
  OP(OsrStack,      0, kFixed | kRemovable)    /* [number: the slot, from the bottom] of its operand stack; the same */ \
  OP(OsrMonitor,    0, kFixed | kRemovable)    /* [number: the position, oldest first] of an object it has locked; the same */ \
  OP(Thread,        0, kPure)                  /* the JavaThread's address */ \
  OP(Phi,       kMany, kFixed | kRemovable)    /* one value for each predecessor; stands in Block::phis */ \
  OP(Pi,            2, kPure)                  /* value, guard [type, number: any expected Class]: the value, known below `guard` to have that type */ \
  /* Arithmetic runs from Add to Fma. First, that on all four kinds of number */ \
  OP(Add,           2, kCommutes) \
  OP(Sub,           2, kPure) \
  OP(Mul,           2, kCommutes) \
  OP(Div,           3, kPure)                  /* x, y, guard?: an integer y is not 0; MIN_VALUE / -1 wraps */ \
  OP(Rem,           3, kPure)                  /* the same */ \
  OP(Neg,           1, kPure) \
  OP(Abs,           1, kPure) \
  /* On integers. A count is an Int, of which only the low 5 or 6 bits matter. */ \
  OP(And,           2, kCommutes) \
  OP(Or,            2, kCommutes) \
  OP(Xor,           2, kCommutes) \
  OP(Shl,           2, kPure) \
  OP(Shr,           2, kPure)                  /* >> */ \
  OP(UShr,          2, kPure)                  /* >>> */ \
  OP(RotateLeft,    2, kPure) \
  OP(Min,           2, kCommutes) \
  OP(Max,           2, kCommutes) \
  OP(MulHigh,       2, kCommutes)              /* the upper half of the signed product of two Longs */ \
  OP(UnsignedMulHigh, 2, kCommutes) \
  OP(CompressBits,  2, kPure)                  /* value, mask: this and the next are Integer's, and need BMI2 */ \
  OP(ExpandBits,    2, kPure) \
  OP(BitCount,      1, kPure)                  /* this and the next two give an Int */ \
  OP(LeadingZeros,  1, kPure) \
  OP(TrailingZeros, 1, kPure) \
  OP(ReverseBytes,  1, kPure) \
  /* On floats and doubles */ \
  OP(Sqrt,          1, kPure) \
  OP(Floor,         1, kPure) \
  OP(Ceil,          1, kPure) \
  OP(Rint,          1, kPure) \
  OP(RealMin,       2, kPure)                  /* these two are Math's: NaN wins, and -0.0 is below 0.0 */ \
  OP(RealMax,       2, kPure) \
  OP(Fma,           3, kPure)                  /* a * b + c, rounded once */ \
  /* Conversions */ \
  OP(Convert,       1, kPure)                  /* [basic_type]: Java's cast between int, long, float and double */ \
  OP(Narrow,        1, kPure)                  /* [basic_type: Byte or Short]: an Int's low bits, sign-extended */ \
  OP(Reinterpret,   1, kPure)                  /* [basic_type]: the same bits, Int to or from Float, Long to or from Double */ \
  /* Conditions. Those on floating-point numbers are false if either is NaN. */ \
  OP(Equal,         2, kCondition | kCommutes) /* any kind; a null check compares with the null constant */ \
  OP(Less,          2, kCondition) \
  OP(LessEqual,     2, kCondition)             /* floating point only; on integers it is Not(Less(y, x)) */ \
  OP(Below,         2, kCondition)             /* unsigned; a range check is Below(index, ArrayLength) */ \
  OP(Overflows,     2, kCondition)             /* [number: Add, Sub or Mul]: the exact result of two integers does not fit */ \
  OP(Not,           1, kCondition)             /* If, Guard and Select absorb it when they are simplified */ \
  OP(HasType,       1, kCondition)             /* object [type: its klass, exact and may_be_null]: instanceof and its kin */ \
  OP(IsSubclass,    2, kCondition)             /* class, superclass: two Class pointers */ \
  OP(Select,        3, kPure)                  /* condition, value if true, value if false: a conditional move */ \
  OP(Compare,       2, kPure)                  /* [number: the result for NaN]: -1, 0 or 1, as lcmp and fcmp give */ \
  /* Memory that never changes. An object here is non-null by its type. */ \
  OP(ArrayLength,   1, kPure) \
  OP(ClassOf,       1, kPure)                  /* object: its Class pointer */ \
  OP(LoadImmutable, 2, kPure)                  /* Ref or Long, guard? [number: the offset, basic_type, klass?: of a non-null result] */ \
  /* Memory. The object of a static field is the constant mirror. A store truncates; one of a Ref marks the card. */ \
  /* [ordered] keeps every other access on its side; a volatile store is also followed by a Fence. */ \
  OP(LoadField,     1, kFixed | kReads | kRemovable)   /* object [field, basic_type, location, ordered] */ \
  OP(StoreField,    2, kFixed | kWrites)               /* object, value [the same]; the value fits the field */ \
  OP(LoadElement,   3, kFixed | kReads | kRemovable)   /* array, index, guard? [basic_type, location] */ \
  OP(StoreElement,  4, kFixed | kWrites)               /* array, index, guard?, value [the same]; all checks are done */ \
  /* A raw address is a Ref, which may be null, plus a Long. Raw accesses never move above a branch or a guard. */ \
  OP(LoadRaw,       2, kFixed | kReads | kRemovable)   /* base, offset [basic_type, location, ordered] */ \
  OP(StoreRaw,      3, kFixed | kWrites)               /* base, offset, value [the same] */ \
  OP(CompareAndSwap,4, kFixed | kReads | kWrites)      /* base, offset, expected, value [basic_type]: 1 if it stored */ \
  OP(CompareAndExchange, 4, kFixed | kReads | kWrites) /* the same, but gives the old value */ \
  OP(GetAndAdd,     3, kFixed | kReads | kWrites)      /* base, offset, value [basic_type: Int or Long] */ \
  OP(GetAndSet,     3, kFixed | kReads | kWrites)      /* base, offset, value [basic_type: Int, Long or Reference] */ \
  OP(Fence,         0, kFixed | kReads | kWrites)      /* [number: kCompilerFence or kFullFence] */ \
  OP(Pause,         0, kFixed | kReads | kWrites)      /* Thread.onSpinWait, after which memory is read anew */ \
  /* object: the end of a constructor that sets final fields (JLS 17.5.1). Every earlier store is done by here. It */ \
  /* makes no code, since x86-64 keeps stores in order. */ \
  OP(Freeze,        1, kFixed | kReads) \
  /* source, its index, target, its index, count [basic_type, location]: all checks are done; the two may overlap */ \
  OP(ArrayCopy,     5, kFixed | kReads | kWrites) \
  /* Allocation, of zeroed objects. The class is initialized. The state re-executes. */ \
  OP(New,           2, kFixed | kHasState | kSafepoint | kRemovable) /* constant Class pointer, state */ \
  OP(NewArray,      3, kFixed | kHasState | kSafepoint | kRemovable) /* array Class pointer, length >= 0, state */ \
  OP(NewOnStack,    3, kFixed | kHasState | kSafepoint | kRemovable) /* Class pointer, length?, state [stack_slot] */ \
  OP(Box,           2, kFixed | kHasState | kSafepoint | kRemovable) /* value, state [field: `value`, basic_type]: valueOf */ \
  /* Locks. The state of MonitorEnter is that of the next bytecode, with the lock held. */ \
  OP(MonitorEnter,  2, kFixed | kReads | kWrites | kHasState | kSafepoint) /* object, state */ \
  OP(MonitorExit,   1, kFixed | kReads | kWrites)                          /* object */ \
  OP(Relock,        1, kFixed | kReads | kWrites)  /* object, which no other thread has seen: locks it, and cannot wait */ \
  /* Calls. A Call alone can have an exception edge: it then ends its block, whose successors are (normal, exception). */ \
  /* An exception anywhere else leaves the frame, by way of the interpreter if the state has a handler or a lock. */ \
  OP(Call,      kMany, kFixed | kReads | kWrites | kHasState | kSafepoint) /* arguments, state [call] */ \
  OP(CallRuntime, kMany, kFixed | kReads | kWrites | kHasState | kSafepoint) /* arguments, state [number: the address of an R f(JavaThread&, ...)] */ \
  /* arguments [number: the address, location: what it writes]: a C function that neither blocks nor throws. */ \
  /* Each Ref is followed by a Long offset, and the two are passed as one address. */ \
  OP(CallLeaf,  kMany, kFixed | kReads | kWrites) \
  OP(CaughtException, 0, kFixed)               /* first in the block of an exception edge */ \
  /* Bets and points of return to the interpreter */ \
  /* The state of a Guard for UnstableIf is that of the side not taken, so it is of use to that Guard alone. */ \
  OP(Guard,         2, kFixed | kHasState)     /* condition, state [expected, trap]: traps unless the condition is `expected` */ \
  OP(Anchor,        0, kFixed | kRemovable)    /* a position, for `guard` inputs */ \
  OP(Poll,          1, kFixed | kHasState | kSafepoint) /* state: first in every loop header; re-executes the header */ \
  OP(Checkpoint,    1, kFixed | kHasState)     /* state: makes no code; see `state_before` in frame_state.h */ \
  OP(KeepAlive,     1, kFixed)                 /* object: a use that makes no code */ \
  OP(Blackhole,     1, kFixed)                 /* any value: the same, and an object escapes there */ \
  /* Vectors. [basic_type] is the type of a lane, and [number] is how many lanes an access reaches. */ \
  OP(LoadVector,    2, kFixed | kReads | kRemovable) /* array, index; or a raw base, offset [basic_type, location, number] */ \
  OP(StoreVector,   3, kFixed | kWrites)       /* those two, vector [the same] */ \
  OP(LoadMasked,    3, kFixed | kReads | kRemovable) /* base, offset, mask [basic_type, location]: 0 in other lanes */ \
  OP(StoreMasked,   4, kFixed | kWrites)       /* those three, vector [the same] */ \
  OP(Broadcast,     1, kPure)                  /* scalar [basic_type] */ \
  OP(LaneNumbers,   0, kPure)                  /* [basic_type]: 0, 1, 2 and so on */ \
  /* vector, and others or a shift count [basic_type, number: the scalar Op]. A condition sets all bits of a lane. */ \
  OP(Lanewise,  kMany, kPure) \
  OP(MulLowInts,    2, kCommutes)              /* only for Lanewise: the product of two Longs' low halves, unsigned */ \
  OP(Blend,         3, kPure)                  /* mask, the lanes where it is set, the others */ \
  OP(Permute,       2, kPure)                  /* vector, indices [basic_type: Int, or Byte for within each 16] */ \
  OP(FirstLane,     1, kPure)                  /* vector [basic_type: Int or Long] */ \
  OP(LaneSigns,     1, kPure)                  /* vector [basic_type]: an Int with each lane's highest bit */ \
  OP(Reduce,        1, kPure)                  /* vector [as for Lanewise]: combines the lanes */ \
  OP(AddInOrder,    2, kPure)                  /* scalar, vector [basic_type]: adds each lane in turn, lowest first */ \
  OP(ConvertLanes,  1, kPure)                  /* vector [basic_type, number: the BasicType that the lanes had] */ \
  /* Objects of the Vector API [see Species]. These two last until the pass "unbox-vectors". */ \
  OP(BoxVector,     2, kFixed | kHasState | kSafepoint | kRemovable) /* vector, state */ \
  OP(UnboxVector,   1, kFixed | kReads | kRemovable) /* object, of exactly that class */ \
  /* Made by lowering, for the scheduler to share and to hoist */ \
  OP(Decode,        1, kPure)                  /* array: the same reference, held as an address */ \
  OP(InRegister,    1, kPure)                  /* constant object: the same reference, loaded */ \
  /* The ends of blocks */ \
  OP(Goto,          0, kFixed | kEnds) \
  OP(If,            1, kFixed | kEnds)         /* condition; the successors are (true, false) */ \
  OP(Switch,        1, kFixed | kEnds)         /* Int [table]: a jump table. Sparse switches become trees of Ifs */ \
  OP(Return,    kMany, kFixed | kEnds)         /* the result, if there is one */ \
  OP(Unwind,        1, kFixed | kEnds)         /* exception: throws it in the caller; no lock is held */ \
  OP(Trap,          1, kFixed | kEnds | kHasState) /* state [trap] */ \
  /* Debug info; see frame_state.h */ \
  OP(FrameState, kMany, kUnique | kDebugInfo) \
  OP(VirtualObject, 0, kUnique | kDebugInfo)   /* [number: 1 for a box from valueOf]; the type has the exact class */ \
  OP(ScalarObject, kMany, kUnique | kDebugInfo) /* a VirtualObject, then each instance field or element */ \
  OP(Choice,        3, kDebugInfo)             /* Int, a VirtualObject if that is not 0, else a real reference */ \
  OP(VectorInState, 1, kDebugInfo)             /* vector [see Species]: stands for an object with these lanes */ \
  OP(ElidedLock,    1, kDebugInfo)             /* object: among a state's monitors, a lock that was never really taken */
// clang-format on

enum class Op : uint8_t {
#define MINISPOT_C2_OP_NAME(name, inputs, traits) name,
  MINISPOT_C2_OPS(MINISPOT_C2_OP_NAME)
#undef MINISPOT_C2_OP_NAME
};

struct OpFacts {
  std::string_view name;
  int inputs;
  uint32_t traits;
};

inline constexpr OpFacts kOpFacts[] = {
#define MINISPOT_C2_OP_FACTS(name, inputs, traits) {#name, inputs, traits},
    MINISPOT_C2_OPS(MINISPOT_C2_OP_FACTS)
#undef MINISPOT_C2_OP_FACTS
};

constexpr const OpFacts& facts_of(Op op) { return kOpFacts[static_cast<int>(op)]; }
constexpr std::string_view name_of(Op op) { return facts_of(op).name; }
constexpr bool has_any(Op op, uint32_t traits) { return (facts_of(op).traits & traits) != 0; }
constexpr bool is_arithmetic(Op op) { return op >= Op::Add && op <= Op::Fma; }

// The inputs of an ArrayCopy.
namespace copy_input {
enum : size_t { kSource, kSourceStart, kTarget, kTargetStart, kCount };
}

// The `number` of a Fence. Both keep the compiler from moving accesses; a full one also orders stores before loads.
inline constexpr int64_t kCompilerFence = 0;
inline constexpr int64_t kFullFence = 1;

}  // namespace minispot::c2
