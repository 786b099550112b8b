// What a compiler tells the runtime about the places where its code can be interrupted. Both compilers describe each
// such site with these structures, and DebugInfoWriter packs them. The deoptimizer gets the same structures back.
//
// A site is the return address of a call: to a Java method, to the runtime (but not a leaf), or to a stub that traps
// or throws. Locations may name registers only if that call saves them (x64/stubs.h says which do).
//
// When an exception arrives at a site:
//   - With a landing pad, control goes there with the exception in rax, and all else as if the call had returned.
//     The pad tests catch types itself. If none matches it releases the frame's locks and rethrows.
//   - Without one, if a handler in one of the site's scopes may catch the exception, the frame is deoptimized
//     (TrapReason::UnhandledException). So a site that cannot deoptimize needs a pad wherever a handler covers it.
//   - Otherwise the unwinder releases the locks that the scopes list, and pops the frame.
#pragma once

#include <cstdint>
#include <span>

#include "runtime/code/calling_convention.h"
#include "runtime/code/trap_reason.h"

namespace minispot {

struct Class;
struct MethodBody;

// A Java value as the interpreter would hold it.
struct DebugValue {
  enum class Kind : uint8_t {
    Dead,            // never read again; also the second slot of a long or a double
    Located,         // in `location`
    Constant,        // `bits`; null is a Ref of 0
    ObjectConstant,  // `bits` is an index from MacroAssembler::object_constant_index
    Scalar,          // `bits` is an index into the site's `objects`
  };
  // The width of a value is all that matters, so a float may sit in a general register.
  enum class Type : uint8_t { Bits32, Bits64, Ref, Pointer };  // Pointer: a decoded reference

  Kind kind = Kind::Dead;
  Type type = Type::Bits32;
  Location location{};
  uint64_t bits = 0;

  static constexpr Type type_of(BasicType type) {
    if (type == BasicType::Reference) return Type::Ref;
    return slots_of(type) == 2 ? Type::Bits64 : Type::Bits32;
  }
  static constexpr DebugValue dead() { return {}; }
  static constexpr DebugValue at(Location location, Type type) { return {Kind::Located, type, location, 0}; }
  static constexpr DebugValue constant(uint64_t bits, Type type) { return {Kind::Constant, type, {}, bits}; }
  static constexpr DebugValue object_constant(uint32_t index) { return {Kind::ObjectConstant, Type::Ref, {}, index}; }
  static constexpr DebugValue scalar(uint32_t index) { return {Kind::Scalar, Type::Ref, {}, index}; }

  constexpr bool is_reference() const { return type == Type::Ref || type == Type::Pointer; }
};

// A field or an element of a scalar object.
struct ScalarField {
  int32_t offset;  // in bytes from the object's start
  BasicType type;
  DebugValue value;
};

// An object that was never allocated. All mentions of one index at a site are one object, so cycles are fine.
struct ScalarObject {
  enum class Kind : uint8_t {
    Instance,
    Array,
    Box,     // a result of valueOf, with one field: it comes from the library's cache if it is in range
    Lanes,   // an array from a vector, which is its one field. That has the lanes' type, which for booleans is wider
    Choice,  // no object of its own: `condition() != 0 ? if_true() : if_false()`
  };

  Kind kind = Kind::Instance;
  Class* klass = nullptr;
  int32_t length = 0;                   // of an array
  std::span<const ScalarField> fields;  // in any order; what is not listed is zero

  // The fields of a Choice.
  const DebugValue& condition() const { return fields[0].value; }
  const DebugValue& if_true() const { return fields[1].value; }
  const DebugValue& if_false() const { return fields[2].value; }
};

struct DebugMonitor {
  DebugValue object;
  bool eliminated = false;  // the code did not really lock it; the deoptimizer does
};

// One Java frame. All but a site's innermost scope are in the middle of the invoke at `bci`, with its arguments popped.
struct DebugScope {
  MethodBody* body = nullptr;
  int32_t bci = 0;
  std::span<const DebugValue> locals;      // by slot, a long or double in the first of its two; a dead tail may be cut
  std::span<const DebugValue> stack;       // by slot in the same way, from the bottom
  std::span<const DebugMonitor> monitors;  // oldest first, so a synchronized method's own lock leads
};

// How the interpreter goes on in the innermost scope, unless an exception is pending: that is thrown at its bci.
enum class Resume : uint8_t {
  Never,      // the scopes have no locals and no stack, and the code makes no assumptions
  Reexecute,  // runs the bytecode at `bci`, and drops the call's result. After a slow lock, `bci` is the next one
  AfterCall,  // continues after the invoke at `bci`, whose arguments are popped, with the result in rax or xmm0
};

// Every live reference of the frame, among them those that only the scopes use. No interior pointers.
struct LiveReference {
  Location location;
  bool decoded = false;  // a 64-bit address rather than a Ref
};

inline constexpr uint32_t kNoLandingPad = 0;

struct DebugSite {
  uint32_t return_offset = 0;
  uint32_t landing_offset = kNoLandingPad;
  Resume resume = Resume::Never;
  // For a call of Stub::Trap. Any reason but None is recorded at the innermost scope, and discards the code.
  TrapReason reason = TrapReason::None;
  std::span<const LiveReference> references;
  // Outermost first. Empty at the rethrow of a landing pad, which has dealt with all handlers and locks.
  std::span<const DebugScope> scopes;
  std::span<const ScalarObject> objects;
};

// An instruction that may fault on null (at an offset below kNullRange.size), and where to go if it does. All
// registers are then as they were before it.
struct ImplicitNullCheck {
  uint32_t fault_offset;
  uint32_t continuation_offset;
};

}  // namespace minispot
