// The types that the verifier gives to the slots of a frame (JVMS 4.10.1.2), and how they relate.
#pragma once

#include <deque>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/arena.h"
#include "base/basic_type.h"
#include "classfile/verifier/verifier.h"

namespace minispot::verifier {

class Type {
 public:
  // A long or a double takes two slots, and the second is a SecondHalf.
  enum Kind : uint8_t {
    Top,
    Int,
    Float,
    Long,
    Double,
    SecondHalf,
    ReturnAddress,
    Null,
    UninitializedThis,
    Uninitialized,
    Class
  };

  constexpr Type(Kind kind = Top, uint32_t detail = 0) : bits_(detail << kKindBits | kind) {}

  Kind kind() const { return static_cast<Kind>(bits_ & ((1U << kKindBits) - 1)); }
  // Of an Uninitialized: the bci of its `new`. Of a Class, which may be an array's: its place in the TypeTable.
  // Of a ReturnAddress: where it leads, in the code as it was written.
  uint32_t detail() const { return bits_ >> kKindBits; }
  bool is_wide() const { return kind() == Long || kind() == Double; }
  bool is_reference() const { return kind() >= Null; }
  bool is_initialized_reference() const { return kind() == Null || kind() == Class; }
  bool operator==(const Type&) const = default;

 private:
  static constexpr int kKindBits = 4;
  uint32_t bits_;
};

// The class types that one class's code mentions.
class TypeTable {
 public:
  TypeTable(const ClassFile& file, ClassOracle& oracle);

  // `name` outlives the table.
  Type named(std::string_view name);
  Type of_pool_class(int index);
  // Small integers are Int, here and in descriptors.
  static Type of_primitive(BasicType type) {
    constexpr Type kTypes[] = {Type::Int, Type::Int, Type::Float, Type::Double,
                               Type::Int, Type::Int, Type::Int,   Type::Long};
    return kTypes[index_of(type)];
  }
  Type of_descriptor(std::string_view descriptor);
  // The descriptor of a pool's member, parsed once: the parameters, and then the result (Top for void) or field type.
  std::span<const Type> of_member(int index);
  Type array_of(Type element);
  Type current() const { return current_; }
  Type object() const { return object_; }

  std::string_view name(Type type) const { return names_[type.detail()]; }
  bool is_array(Type type) const { return type.kind() == Type::Class && name(type).starts_with('['); }
  // The descriptor of an array's elements.
  std::string_view element_descriptor(Type array) const { return name(array).substr(1); }
  std::string describe(Type type) const;

  bool is_assignable(Type from, Type to) { return from == to || to == Type::Top || is_subtype(from, to); }
  // The most exact type that both are assignable to.
  Type merge(Type a, Type b);

  ClassOracle& oracle() const { return oracle_; }

  // For files without stack maps, which were made for a verifier with other rules for arrays and new objects.
  bool is_inferring = false;

 private:
  bool is_subtype(Type from, Type to);
  bool ask_whether_subtype(Type from, Type to);
  bool is_reference_array(Type type) const;

  const ClassFile& file_;
  ClassOracle& oracle_;
  Arena arena_;
  std::vector<std::string_view> names_;
  std::vector<Type> last_supertypes_;  // For each name, the last type that it was found assignable to.
  using NameEntry = std::pair<const std::string_view, Type>;
  std::unordered_map<std::string_view, Type, std::hash<std::string_view>, std::equal_to<>, ArenaAllocator<NameEntry>>
      types_by_name_;
  std::vector<Type> types_by_pool_index_;
  std::vector<std::span<const Type>> members_by_descriptor_index_;
  std::vector<Type> scratch_;
  std::deque<std::string> array_names_;
  Type object_;
  Type current_;
};

}  // namespace minispot::verifier
