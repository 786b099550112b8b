// One row for each operation of C2's graph. The enum, the printer, value numbering and the verifier all read it.
//
// A row gives the name, what each input may be (`input::Kinds`), the type of the payload (payload.h) and the traits.
// Arithmetic is Java's, and takes its kind from its first input.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace minispot::c2 {

enum Trait : uint32_t {
  kPure = 0,             // floats: has no block until it is scheduled, and is value-numbered
  kCommutes = 1 << 0,    // canonical form: a constant is on the right
  kCondition = 1 << 1,   // gives 0 or 1
  kUnique = 1 << 2,      // floats, but is never value-numbered
  kDebugInfo = 1 << 3,   // is part of a frame state, and makes no code
  kFixed = 1 << 4,       // stands in a block, in order
  kEnds = 1 << 5,        // is the last node of its block
  kReads = 1 << 6,       // memory: see Node::reads
  kWrites = 1 << 7,      // memory: see Node::writes. Such a node cannot be executed a second time
  kHasState = 1 << 8,    // may leave for the interpreter, or shows its state to a stack walk
  kSafepoint = 1 << 9,   // objects may move here
  kRemovable = 1 << 10,  // is fixed, but may be deleted if its value is unused
  kFree = 1 << 11,       // counts as nothing when code is sized or timed
};

namespace input {
// clang-format off
enum Kinds : uint16_t {
  Int = 1 << 1, Long = 1 << 2, Float = 1 << 3, Double = 1 << 4, Ref = 1 << 5, Vector = 1 << 6,  // 1 << its Kind
  Integer = Int | Long, Real = Float | Double, Number = Integer | Real, Value = Number | Ref | Vector,
  Same = 1 << 7,        // of the same kind as the input before it
  Stored = 1 << 8,      // of the kind that the MemoryAccess names
  Condition = 1 << 9,   // a kCondition, or a constant
  Guard = 1 << 10,      // the Guard or the Anchor above which the operation would be unsafe
  State = 1 << 11,      // a FrameState
  Described = 1 << 12,  // any other debug info
  OrNull = 1 << 13,
  Many = 1 << 14,       // any number of such inputs
};
}  // namespace input

#define MINISPOT_C2_OPS(OP) \
  /* Leaves. Constants keep no list of uses. */ \
  OP(Constant,      (),                      Bits, kPure) \
  OP(Parameter,     (),                      EntrySlot, kFixed | kRemovable | kFree) /* the receiver is 0; first in the entry block, as are the next three */ \
  OP(OsrLocal,      (),                      EntrySlot, kFixed | kRemovable) /* a local of the interpreter's frame */ \
  OP(OsrStack,      (),                      EntrySlot, kFixed | kRemovable) /* a slot of its operand stack, from the bottom */ \
  OP(OsrMonitor,    (),                      EntrySlot, kFixed | kRemovable) /* an object that it has locked, oldest first */ \
  OP(Thread,        (),                      None, kPure)      /* the JavaThread's address */ \
  OP(Phi,           (Value | Many),          None, kFixed | kRemovable) /* one value for each predecessor; stands in Block::phis */ \
  OP(Pi,            (Value, Guard),          Narrowing, kFree) /* the value, which is known to have that type below the guard */ \
  /* Arithmetic runs from Add to Fma. First, that on all four kinds of number */ \
  OP(Add,           (Number, Same),          None, kCommutes) \
  OP(Sub,           (Number, Same),          None, kPure) \
  OP(Mul,           (Number, Same),          None, kCommutes) \
  OP(Div,           (Number, Same, Guard | OrNull), None, kPure) /* an integer divisor is not 0; MIN_VALUE / -1 wraps */ \
  OP(Rem,           (Number, Same, Guard | OrNull), None, kPure) /* the same */ \
  OP(Neg,           (Number),                None, kPure) \
  OP(Abs,           (Number),                None, kPure) \
  /* On integers. Of a count, only the low 5 or 6 bits matter. */ \
  OP(And,           (Integer, Same),         None, kCommutes) \
  OP(Or,            (Integer, Same),         None, kCommutes) \
  OP(Xor,           (Integer, Same),         None, kCommutes) \
  OP(Shl,           (Integer, Int),          None, kPure) \
  OP(Shr,           (Integer, Int),          None, kPure)      /* >> */ \
  OP(UShr,          (Integer, Int),          None, kPure)      /* >>> */ \
  OP(RotateLeft,    (Integer, Int),          None, kPure) \
  OP(Min,           (Integer, Same),         None, kCommutes) \
  OP(Max,           (Integer, Same),         None, kCommutes) \
  OP(MulHigh,       (Long, Long),            None, kCommutes)  /* the upper half of the signed product */ \
  OP(UnsignedMulHigh, (Long, Long),          None, kCommutes) \
  OP(CompressBits,  (Integer, Same),         None, kPure)      /* value, mask: this and the next are Integer's, and need BMI2 */ \
  OP(ExpandBits,    (Integer, Same),         None, kPure) \
  OP(BitCount,      (Integer),               None, kPure)      /* this and the next two give an Int */ \
  OP(LeadingZeros,  (Integer),               None, kPure) \
  OP(TrailingZeros, (Integer),               None, kPure) \
  OP(ReverseBits,   (Integer),               None, kPure)      /* needs GFNI */ \
  OP(ReverseBytes,  (Integer),               None, kPure) \
  /* On floats and doubles */ \
  OP(Sqrt,          (Real),                  None, kPure) \
  OP(Floor,         (Real),                  None, kPure) \
  OP(Ceil,          (Real),                  None, kPure) \
  OP(Rint,          (Real),                  None, kPure) \
  OP(RealMin,       (Real, Same),            None, kPure)      /* these two are Math's: NaN wins, and -0.0 is below 0.0 */ \
  OP(RealMax,       (Real, Same),            None, kPure) \
  OP(Fma,           (Real, Same, Same),      None, kPure)      /* a * b + c, rounded once */ \
  /* Conversions, to the type in the payload */ \
  OP(Convert,       (Number),                BasicType, kPure) /* Java's cast between int, long, float and double */ \
  OP(Narrow,        (Int),                   BasicType, kPure) /* to Byte or Short: the low bits, sign-extended */ \
  OP(ConvertHalf,   (Int | Float),           BasicType, kPure) /* between a float and a Short with the bits of half precision; needs F16C */ \
  OP(Reinterpret,   (Number | Ref),          BasicType, kPure) /* the same bits, as another kind of the same width */ \
  /* Conditions. Those on floating-point numbers are false if either is NaN. */ \
  OP(Equal,         (Number | Ref, Same),    None, kCondition | kCommutes) /* a null check compares with the null constant */ \
  OP(Less,          (Number, Same),          None, kCondition) \
  OP(LessEqual,     (Real, Same),            None, kCondition) /* on integers it is Not(Less(y, x)) */ \
  OP(Below,         (Integer, Same),         None, kCondition) /* unsigned; a range check is Below(index, ArrayLength) */ \
  OP(Overflows,     (Integer, Same),         Op, kCondition)   /* the exact result of that Add, Sub or Mul does not fit */ \
  OP(Not,           (Condition),             None, kCondition) /* If, Guard and Select absorb it when they are simplified */ \
  OP(HasType,       (Ref),                   TypeTest, kCondition) /* instanceof and its kin */ \
  OP(IsSubclass,    (Long, Long),            None, kCondition) /* class, superclass: two Class pointers */ \
  OP(Select,        (Condition, Value, Same), None, kPure)     /* the first value if it holds, else the second: a conditional move */ \
  OP(Compare,       (Long | Real, Same),     NanIs, kPure)     /* -1, 0 or 1, as lcmp and fcmp give */ \
  /* Memory that never changes. An object here is non-null by its type. */ \
  OP(ArrayLength,   (Ref),                   None, kPure) \
  OP(ClassOf,       (Ref),                   None, kPure)      /* its Class pointer */ \
  OP(LoadImmutable, (Ref | Long, Guard | OrNull), ImmutableLoad, kPure) \
  /* Memory. The object of a static field is the constant mirror. A store truncates; one of a Ref marks the card. */ \
  OP(LoadField,     (Ref),                   MemoryAccess, kFixed | kReads | kRemovable) \
  OP(StoreField,    (Ref, Stored),           MemoryAccess, kFixed | kWrites) /* the value fits the field */ \
  OP(LoadElement,   (Ref, Int, Guard | OrNull), MemoryAccess, kFixed | kReads | kRemovable) \
  OP(StoreElement,  (Ref, Int, Guard | OrNull, Stored), MemoryAccess, kFixed | kWrites) /* all checks are done */ \
  /* A raw address is a Ref, which may be null, plus a Long. Raw accesses never move above a branch or a guard. */ \
  OP(LoadRaw,       (Ref, Long),             MemoryAccess, kFixed | kReads | kRemovable) \
  OP(StoreRaw,      (Ref, Long, Stored),     MemoryAccess, kFixed | kWrites) \
  OP(CompareAndSwap, (Ref, Long, Stored, Stored), MemoryAccess, kFixed | kReads | kWrites) /* expected, then new: 1 if it stored */ \
  OP(CompareAndExchange, (Ref, Long, Stored, Stored), MemoryAccess, kFixed | kReads | kWrites) /* gives the old value */ \
  OP(GetAndAdd,     (Ref, Long, Stored),     MemoryAccess, kFixed | kReads | kWrites) /* of an Int or a Long */ \
  OP(GetAndSet,     (Ref, Long, Stored),     MemoryAccess, kFixed | kReads | kWrites) /* of those, or a Ref */ \
  OP(Fence,         (),                      FenceKind, kFixed | kReads | kWrites) \
  OP(Pause,         (),                      None, kFixed | kReads | kWrites) /* Thread.onSpinWait, after which memory is read anew */ \
  /* The end of a constructor that sets final fields (JLS 17.5.1). Every earlier store is done by here. It makes no */ \
  /* code, since x86-64 keeps stores in order. */ \
  OP(Freeze,        (Ref),                   None, kFixed | kReads | kFree) \
  /* source, its index, target, its index, count: all checks are done; the two may overlap */ \
  OP(ArrayCopy,     (Ref, Int, Ref, Int, Int), MemoryAccess, kFixed | kReads | kWrites) \
  /* Allocation, of zeroed objects. The Long points to an initialized Class. A length is not negative. The state re-executes. */ \
  OP(New,           (Long, State),           NewObject, kFixed | kHasState | kSafepoint | kRemovable) /* the class is a constant */ \
  OP(NewArray,      (Long, Int, State),      NewObject, kFixed | kHasState | kSafepoint | kRemovable) \
  OP(NewOnStack,    (Long, Int | OrNull, State), const StackSlot*, kFixed | kHasState | kSafepoint | kRemovable) \
  OP(Box,           (Number, State),         NewObject, kFixed | kHasState | kSafepoint | kRemovable) /* valueOf */ \
  /* Locks. The state of MonitorEnter is that of the next bytecode, with the lock held. */ \
  OP(MonitorEnter,  (Ref, State),            None, kFixed | kReads | kWrites | kHasState | kSafepoint) \
  OP(MonitorExit,   (Ref),                   None, kFixed | kReads | kWrites) \
  OP(Relock,        (Ref),                   None, kFixed | kReads | kWrites) /* of an object that no other thread has seen, so it cannot wait */ \
  /* Calls. A Call alone can have an exception edge: it then ends its block, whose successors are (normal, exception). */ \
  /* An exception anywhere else leaves the frame, by way of the interpreter if the state has a handler or a lock. */ \
  OP(Call,          (Value | Many, State),   CallSite*, kFixed | kReads | kWrites | kHasState | kSafepoint) \
  OP(CallRuntime,   (Value | Many, State),   CFunction, kFixed | kReads | kWrites | kHasState | kSafepoint) /* of an R f(JavaThread&, ...) */ \
  /* Of a function that neither blocks nor throws. Each Ref is followed by a Long offset; the two are passed as one address. */ \
  OP(CallLeaf,      (Value | Many),          CFunction, kFixed | kReads | kWrites) \
  OP(CaughtException, (),                    None, kFixed)     /* first in the block of an exception edge */ \
  /* Bets and points of return to the interpreter */ \
  /* The state of a Guard for UnstableIf is that of the side not taken, so it is of use to that Guard alone. */ \
  OP(Guard,         (Condition, State),      Expectation, kFixed | kHasState) /* traps unless the condition has that outcome */ \
  OP(Anchor,        (),                      None, kFixed | kRemovable | kFree) /* a position, for Guard inputs */ \
  OP(Poll,          (State),                 None, kFixed | kHasState | kSafepoint) /* first in every loop header, which it re-executes */ \
  OP(Checkpoint,    (State),                 None, kFixed | kHasState | kFree) /* makes no code; see `state_before` in frame_state.h */ \
  OP(KeepAlive,     (Ref),                   None, kFixed)     /* a use that makes no code */ \
  OP(Blackhole,     (Value),                 None, kFixed)     /* the same, and an object escapes there */ \
  /* Vectors. A BasicType is that of a lane. An access takes an array and an Int index, or a raw address. */ \
  OP(LoadVector,    (Ref, Integer),          MemoryAccess, kFixed | kReads | kRemovable) \
  OP(StoreVector,   (Ref, Integer, Vector),  MemoryAccess, kFixed | kWrites) \
  OP(LoadMasked,    (Ref, Long, Vector),     MemoryAccess, kFixed | kReads | kRemovable) /* 0 in the lanes outside the mask */ \
  OP(StoreMasked,   (Ref, Long, Vector, Vector), MemoryAccess, kFixed | kWrites) /* the mask, then the lanes */ \
  OP(Broadcast,     (Number),                BasicType, kPure) \
  OP(LaneNumbers,   (),                      BasicType, kPure) /* 0, 1, 2 and so on */ \
  OP(Lanewise,      (Vector, Vector | Int | Many), LaneOp, kPure) /* an Int is a shift's count. A condition sets all bits of a lane */ \
  OP(MulLowInts,    (Long, Long),            None, kCommutes)  /* only for Lanewise: the product of the low halves, unsigned */ \
  OP(Blend,         (Vector, Vector, Vector), BasicType, kPure) /* mask, the lanes where it is set, the others */ \
  OP(Permute,       (Vector, Vector),        BasicType, kPure) /* lanes, indices: of Ints, or of Bytes within each 16 */ \
  OP(FirstLane,     (Vector),                BasicType, kPure) /* an Int or a Long */ \
  OP(LaneSigns,     (Vector),                BasicType, kPure) /* an Int with each lane's highest bit */ \
  OP(Reduce,        (Vector),                LaneOp, kPure)    /* combines the lanes */ \
  OP(AddInOrder,    (Real, Vector),          BasicType, kPure) /* adds each lane in turn, lowest first */ \
  OP(ConvertLanes,  (Vector),                LaneCast, kPure) \
  /* Objects of the Vector API. These two last until the pass "unbox-vectors". */ \
  OP(BoxVector,     (Vector, State),         VectorClass, kFixed | kHasState | kSafepoint | kRemovable) \
  OP(UnboxVector,   (Ref),                   VectorClass, kFixed | kReads | kRemovable) /* of exactly that class */ \
  /* Made by lowering, for the scheduler to share and to hoist */ \
  OP(Decode,        (Ref),                   None, kPure)      /* the same array, held as an address */ \
  OP(InRegister,    (Ref),                   None, kPure)      /* the same constant object, loaded */ \
  /* The ends of blocks */ \
  OP(Goto,          (),                      None, kFixed | kEnds | kFree) \
  OP(If,            (Condition),             None, kFixed | kEnds) /* the successors are (true, false) */ \
  OP(Switch,        (Int),                   const JumpTable*, kFixed | kEnds) /* a jump table. Sparse switches become trees of Ifs */ \
  OP(Return,        (Value | Many),          None, kFixed | kEnds | kFree) /* the result, if there is one */ \
  OP(Unwind,        (Ref),                   None, kFixed | kEnds) /* throws the exception in the caller; no lock is held */ \
  OP(Trap,          (State),                 TrapReason, kFixed | kEnds | kHasState) \
  /* Debug info; see frame_state.h */ \
  OP(FrameState,    (State | OrNull, Value | Described | OrNull | Many), const StateShape*, kUnique | kDebugInfo) \
  OP(VirtualObject, (),                      MadeBy, kUnique | kDebugInfo) /* its type has the exact class */ \
  OP(ScalarObject,  (Described, Value | Described | Many), None, kUnique | kDebugInfo) /* a VirtualObject, and its slots */ \
  OP(Choice,        (Int, Described, Ref | Described), None, kDebugInfo) /* the VirtualObject unless the Int is 0, else the other */ \
  OP(VectorInState, (Vector),                VectorClass, kDebugInfo) /* stands for an object with these lanes */ \
  OP(ElidedLock,    (Ref | Described),       None, kDebugInfo) /* among a state's monitors, a lock that was never really taken */
// clang-format on

enum class Op : uint8_t {
#define MINISPOT_C2_OP_NAME(name, ...) name,
  MINISPOT_C2_OPS(MINISPOT_C2_OP_NAME)
#undef MINISPOT_C2_OP_NAME
};

struct OpFacts {
  std::string_view name;
  uint16_t inputs[5];  // each a set of input::Kinds; 0 after the last
  uint32_t traits;
};

#define MINISPOT_C2_INPUTS(...) \
  { __VA_ARGS__ }
#define MINISPOT_C2_OP_FACTS(name, inputs, payload, traits) {#name, MINISPOT_C2_INPUTS inputs, traits},
inline constexpr auto kOpFacts = [] {
  using namespace input;
  return std::to_array<OpFacts>({MINISPOT_C2_OPS(MINISPOT_C2_OP_FACTS)});
}();
#undef MINISPOT_C2_OP_FACTS
#undef MINISPOT_C2_INPUTS

constexpr const OpFacts& facts_of(Op op) { return kOpFacts[static_cast<int>(op)]; }
constexpr std::string_view name_of(Op op) { return facts_of(op).name; }
constexpr bool has_any(Op op, uint32_t traits) { return (facts_of(op).traits & traits) != 0; }
constexpr bool is_arithmetic(Op op) { return op >= Op::Add && op <= Op::Fma; }

// The inputs of an ArrayCopy.
namespace copy_input {
enum : size_t { kSource, kSourceStart, kTarget, kTargetStart, kCount };
}

}  // namespace minispot::c2
