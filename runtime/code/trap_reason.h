// Why compiled code gave up and went back to the interpreter. A profile counts these, so that the next compilation
// does not make the same bet.
#pragma once

#include <cstdint>
#include <string_view>

namespace minispot {

// clang-format off
#define MINISPOT_TRAP_REASONS(REASON) \
  REASON(None, "none")                      /* no bet was lost: a stress flag, or a broken assumption */ \
  REASON(NullCheck, "null_check")           /* a reference was null */ \
  REASON(RangeCheck, "range_check")         /* an index or a length was out of range */ \
  REASON(ClassCheck, "class_check")         /* a cast failed, or a class was not the profiled one */ \
  REASON(ArrayCheck, "array_check")         /* an array store check failed */ \
  REASON(Bimorphic, "bimorphic")            /* a receiver was none of the profiled classes */ \
  REASON(CallersClass, "speculate_class_check") /* an argument was not of the class that its caller had always passed */ \
  REASON(DivideByZero, "div0_check") \
  REASON(UnstableIf, "unstable_if")         /* a branch or a case that was never taken was taken */ \
  REASON(Unreached, "unreached")            /* code that had never run was reached */ \
  REASON(Unloaded, "unloaded")              /* a pool entry was not resolved */ \
  REASON(Uninitialized, "uninitialized")    /* a class was not initialized */ \
  REASON(UnhandledException, "unhandled")   /* a handler that was never entered was needed */ \
  REASON(Intrinsic, "intrinsic")            /* an intrinsic met a case that it leaves to the bytecode */ \
  REASON(Predicate, "predicate")            /* a check that was moved out of a loop failed */ \
  REASON(RangePredicate, "range_predicate") /* the same, of a range check for all iterations */ \
  REASON(ProfilePredicate, "profile_predicate") /* either, of a check that not every iteration makes */ \
  REASON(LoopLimit, "loop_limit_check")     /* a counted loop could overflow */ \
  REASON(LongLoop, "long_loop")             /* a loop that has no poll would have run for long */ \
  REASON(Jam, "jam")                        /* trips of a loop could not be run side by side */
// clang-format on

enum class TrapReason : uint8_t {
#define MINISPOT_TRAP_ENUMERATOR(name, text) name,
  MINISPOT_TRAP_REASONS(MINISPOT_TRAP_ENUMERATOR)
#undef MINISPOT_TRAP_ENUMERATOR
};

inline constexpr std::string_view kTrapReasonNames[] = {
#define MINISPOT_TRAP_NAME(name, text) text,
    MINISPOT_TRAP_REASONS(MINISPOT_TRAP_NAME)
#undef MINISPOT_TRAP_NAME
};

constexpr std::string_view name_of(TrapReason reason) { return kTrapReasonNames[static_cast<int>(reason)]; }

}  // namespace minispot
