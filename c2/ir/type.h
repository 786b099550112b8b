// What is known about a value. A node's type holds wherever its inputs are available: knowledge that depends on
// control enters only through Pi and Phi nodes.
#pragma once

#include <string>

#include "base/basic_type.h"
#include "c2/ir/int_range.h"

namespace minispot {
struct Class;
}

namespace minispot::c2 {

// Conditions are Ints, 0 or 1. Pointers to metadata and to native memory are Longs. A Ref is a 32-bit reference.
// Void is for nodes that give no value, which include frame states.
enum class Kind : uint8_t { Void, Int, Long, Float, Double, Ref, Vector };

Kind kind_of(BasicType type);
BasicType basic_type_of(Kind kind);
constexpr bool is_integer(Kind kind) { return kind == Kind::Int || kind == Kind::Long; }
constexpr bool is_floating(Kind kind) { return kind == Kind::Float || kind == Kind::Double; }
constexpr int bits_of(Kind kind) { return kind == Kind::Long || kind == Kind::Double ? 64 : 32; }

struct Type {
  Kind kind = Kind::Void;
  bool may_be_null = false;    // Ref
  bool may_be_object = false;  // Ref
  bool exact = false;          // Ref: the object's class is `klass` itself
  uint8_t vector_bytes = 0;    // Vector
  // Ref: the object is an instance of this; null says nothing. The verifier does not check interfaces, so only a
  // test that was really made, and never a descriptor, puts an interface here.
  Class* klass = nullptr;
  IntRange range;  // Int and Long

  // Any value of the kind; for a BasicType, only what fits it.
  static Type of(Kind kind);
  static Type of(BasicType type);
  static Type of(const IntRange& range);
  static Type condition() { return of(BasicType::Boolean); }
  static Type vector(int bytes) {
    return {.kind = Kind::Vector, .vector_bytes = static_cast<uint8_t>(bytes), .range = {}};
  }
  static Type null();
  static Type non_null();
  // These two exclude null. `instance_of` is exact if the class can have no subclass.
  static Type instance_of(Class* klass);
  static Type exactly(Class* klass);
  // What a descriptor promises: an instance or null. `klass` may be null, for a class that is not loaded.
  static Type declared(Class* klass);

  Type or_null() const;
  Type without_null() const;

  bool is_null() const { return kind == Kind::Ref && !may_be_object && may_be_null; }
  bool is_non_null() const { return kind == Kind::Ref && !may_be_null; }
  // No value has this type, so the code that computes it cannot be reached.
  bool is_empty() const;
  Class* exact_class() const { return exact ? klass : nullptr; }

  // Operands have the same kind. Both results may hold more values than the true union or intersection.
  Type unite(const Type& other) const;
  Type intersect(const Type& other) const;
  // Whether every value of `other` is certain to have this type.
  bool contains(const Type& other) const;
  // Whether it is certain that no value has both types.
  bool excludes(const Type& other) const { return intersect(other).is_empty(); }

  bool operator==(const Type&) const = default;
  std::string to_string() const;
};

}  // namespace minispot::c2
