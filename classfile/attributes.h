// The attributes that are read on demand, for reflection, stack traces and messages. The parser has checked them.
#pragma once

#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include "classfile/class_file.h"

namespace minispot {

// The contents of the first attribute of this name. The library takes these as raw bytes: RuntimeVisibleAnnotations,
// RuntimeVisibleParameterAnnotations, RuntimeVisibleTypeAnnotations and AnnotationDefault.
std::optional<ByteSpan> find_attribute(const ClassFile& file, AttributeTable table, std::string_view name);

// The Utf8 entry of the generic signature of a class, a member or a record component; 0 if it has none.
uint16_t generic_signature_index(const ClassFile& file, AttributeTable table);

// The Class entries of a method's `throws` clause.
IndexList declared_exceptions(const ClassFile& file, const MethodInfo& method);

struct MethodParameter {
  uint16_t name_index;  // Not checked: reflection reports a bad one.
  uint16_t flags;
};
std::optional<std::vector<MethodParameter>> method_parameters(const ClassFile& file, const MethodInfo& method);

struct InnerClass {
  uint16_t inner_class_index;
  uint16_t outer_class_index;  // 0 unless it is a member.
  uint16_t simple_name_index;  // 0 if it is anonymous.
  AccessFlags access;
};
std::vector<InnerClass> inner_classes(const ClassFile& file);
// The one that describes the class itself.
std::optional<InnerClass> own_inner_class_entry(const ClassFile& file);

struct EnclosingMethod {
  uint16_t class_index;
  uint16_t name_and_type_index;  // 0 in an initializer.
};
std::optional<EnclosingMethod> enclosing_method(const ClassFile& file);

struct RecordComponent {
  uint16_t name_index;
  uint16_t descriptor_index;
  AttributeTable attributes;
};
std::vector<RecordComponent> record_components(const ClassFile& file);

// A method's bytecode as the file has it, with any subroutines.
ByteSpan written_bytecode(const ClassFile& file, const MethodInfo& method);

struct LineStart {
  uint16_t bci;
  uint16_t line;
};
// The rows of all LineNumberTable attributes.
std::vector<LineStart> line_starts(const ClassFile& file, const CodeInfo& code);
// The source line of the instruction at `bci`, or -1.
int line_number_at(const ClassFile& file, const CodeInfo& code, int bci);

struct LocalVariable {
  // The two tables give one variable different types.
  auto identity() const { return std::tuple(start, length, name_index, slot); }
  auto operator<=>(const LocalVariable& other) const { return identity() <=> other.identity(); }
  bool operator==(const LocalVariable& other) const { return identity() == other.identity(); }
  bool covers(int bci) const { return start <= bci && bci < start + length; }

  uint16_t start;
  uint16_t length;
  uint16_t name_index;
  uint16_t type_index;
  uint16_t slot;
};
// The rows of all LocalVariableTable attributes, or of those that `table` names.
std::vector<LocalVariable> local_variables(const ClassFile& file, const CodeInfo& code,
                                           std::string_view table = "LocalVariableTable");

// The name of the variable that local `slot` holds at `bci`; empty if the file does not say.
std::string_view local_variable_name(const ClassFile& file, const CodeInfo& code, int slot, int bci);

}  // namespace minispot
