// The operations of the LIR, one row each. builder.h says what their inputs mean.
#pragma once

#include <cstdint>
#include <string_view>

namespace minispot::lir {

enum Effects : uint8_t {
  Pure = 0,
  Floats = 1 << 0,  // belongs to no block
  Commutes = 1 << 1,
  Reads = 1 << 2,
  Writes = 1 << 3,     // or orders memory; never removed
  Exits = 1 << 4,      // may leave the straight path; never removed
  Safepoint = 1 << 5,  // the collector may run, and execution then goes on
  Calls = 1 << 6,      // no register survives
  Ends = 1 << 7,       // the last of its block
};

// clang-format off
#define MINISPOT_LIR_OPS(OP) \
  /* Leaves */ \
  OP(Constant,           Floats) \
  OP(ObjectConstant,     Floats) \
  OP(ScalarObject,       Floats) \
  OP(Address,            Floats) \
  OP(Parameter,          Pure) \
  OP(Phi,                Pure) \
  OP(CaughtException,    Writes) \
  OP(ReservedRegister,   Floats) \
  OP(Materialize,        Pure) \
  /* Arithmetic */ \
  OP(Add,                Commutes) \
  OP(Sub,                Pure) \
  OP(Mul,                Commutes) \
  OP(MulLowInts,         Commutes) \
  OP(Div,                Pure) \
  OP(Rem,                Pure) \
  OP(MulHigh,            Commutes) \
  OP(UnsignedMulHigh,    Commutes) \
  OP(And,                Commutes) \
  OP(Or,                 Commutes) \
  OP(Xor,                Commutes) \
  OP(Shl,                Pure) \
  OP(Shr,                Pure) \
  OP(UnsignedShr,        Pure) \
  OP(RotateLeft,         Pure) \
  OP(Min,                Commutes) \
  OP(Max,                Commutes) \
  OP(Neg,                Pure) \
  OP(Not,                Pure) \
  OP(Abs,                Pure) \
  OP(Sqrt,               Pure) \
  OP(Floor,              Pure) \
  OP(Ceil,               Pure) \
  OP(Rint,               Pure) \
  OP(MultiplyAdd,        Pure) \
  OP(CompressBits,       Pure) \
  OP(ExpandBits,         Pure) \
  OP(BitCount,           Pure) \
  OP(LeadingZeros,       Pure) \
  OP(TrailingZeros,      Pure) \
  OP(ReverseBits,        Pure) \
  OP(ReverseBytes,       Pure) \
  OP(AddIfBelow,         Pure) /* a + (x < immediate), unsigned; made by folding */ \
  OP(Lea,                Pure) \
  /* Conversions */ \
  OP(Convert,            Pure) \
  OP(ConvertHalf,        Pure) \
  OP(ZeroExtend,         Pure) \
  OP(Narrow,             Pure) \
  OP(Reinterpret,        Pure) \
  OP(Decode,             Pure) \
  /* Tests */ \
  OP(Compare,            Pure) \
  OP(TestBits,           Commutes) \
  OP(Overflows,          Pure) \
  OP(IsSubtype,          Pure) \
  OP(ThreeWayCompare,    Pure) \
  OP(Select,             Pure) \
  /* Vectors */ \
  OP(Broadcast,          Pure) \
  OP(LaneNumbers,        Pure) \
  OP(CompareLanes,       Pure) \
  OP(Blend,              Pure) \
  OP(Permute,            Pure) \
  OP(FirstLane,          Pure) \
  OP(LaneSigns,          Pure) \
  OP(AddInOrder,         Pure) \
  OP(Reduce,             Pure) \
  OP(ConvertLanes,       Pure) \
  /* Memory */ \
  OP(Load,               Reads) \
  OP(Store,              Writes) \
  OP(LoadMasked,         Reads) \
  OP(StoreMasked,        Writes) \
  OP(CopyFewBytes,       Writes) \
  OP(Modify,             Writes) \
  OP(CompareAndSwap,     Writes) \
  OP(CompareAndExchange, Writes) \
  OP(Exchange,           Writes) \
  OP(FetchAndAdd,        Writes) \
  OP(MarkCard,           Writes) \
  OP(FullFence,          Writes) \
  OP(CompilerFence,      Writes) \
  OP(Pause,              Writes) \
  OP(KeepAlive,          Writes) \
  /* The VM */ \
  OP(Guard,              Exits) \
  OP(NullCheck,          Exits) \
  OP(Poll,               Writes | Safepoint) \
  OP(NewInstance,        Writes | Exits | Safepoint) \
  OP(NewArray,           Writes | Exits | Safepoint) \
  OP(NewArrayOfClass,    Writes | Exits | Safepoint) \
  OP(NewMultiArray,      Writes | Exits | Safepoint | Calls) \
  OP(Lock,               Writes | Exits | Safepoint) \
  OP(Unlock,             Writes | Exits | Safepoint) \
  OP(FindMethod,         Reads) \
  OP(CallDirect,         Writes | Exits | Safepoint | Calls) \
  OP(CallMethod,         Writes | Exits | Safepoint | Calls) \
  OP(CallRuntime,        Writes | Exits | Safepoint | Calls) \
  OP(CallLeaf,           Writes) \
  /* Profiling */ \
  OP(CountInvocation,    Writes | Safepoint) \
  OP(CountBackEdge,      Writes | Safepoint) \
  OP(ProfileType,        Writes) \
  OP(ProfileSeenType,    Writes) \
  /* Ends of blocks */ \
  OP(Jump,               Ends) \
  OP(Branch,             Ends) \
  OP(TableSwitch,        Ends) \
  OP(Catch,              Ends) \
  OP(Return,             Ends) \
  OP(Throw,              Ends | Exits | Safepoint | Calls) \
  OP(Unwind,             Ends) \
  OP(Leave,              Ends | Exits) \
  OP(Unreachable,        Ends)
// clang-format on

enum class Op : uint8_t {
#define MINISPOT_LIR_ENUMERATOR(name, effects) name,
  MINISPOT_LIR_OPS(MINISPOT_LIR_ENUMERATOR)
#undef MINISPOT_LIR_ENUMERATOR
};

struct OpFacts {
  std::string_view name;
  uint8_t effects;
};

inline constexpr OpFacts kOpFacts[] = {
#define MINISPOT_LIR_FACTS(name, effects) {#name, effects},
    MINISPOT_LIR_OPS(MINISPOT_LIR_FACTS)
#undef MINISPOT_LIR_FACTS
};

constexpr std::string_view name_of(Op op) { return kOpFacts[static_cast<int>(op)].name; }
constexpr bool has_any(Op op, int effects) { return (kOpFacts[static_cast<int>(op)].effects & effects) != 0; }

// These go by the order of the rows.
constexpr bool is_arithmetic(Op op) { return op >= Op::Add && op <= Op::Lea; }
constexpr bool is_conversion(Op op) { return op >= Op::Convert && op <= Op::Decode; }
constexpr bool is_lane_operation(Op op) { return op >= Op::Broadcast && op <= Op::ConvertLanes; }
constexpr bool is_memory_operation(Op op) { return op >= Op::Load && op <= Op::KeepAlive; }

constexpr bool is_shift(Op op) { return op == Op::Shl || op == Op::Shr || op == Op::UnsignedShr; }

}  // namespace minispot::lir
