// The format checks of attributes (JVMS 4.7), as a table of rules. An attribute that no rule fits, by its name, its
// place and the file's version, is ignored.
#include <algorithm>
#include <array>
#include <set>

#include "classfile/attributes.h"
#include "classfile/byte_reader.h"
#include "classfile/descriptor.h"
#include "classfile/format_check.h"

namespace minispot {
namespace {

enum Place : uint8_t {
  kClass = 1 << 0,
  kInstanceField = 1 << 1,
  kStaticField = 1 << 2,
  kMethod = 1 << 3,
  kCode = 1 << 4,
  kComponent = 1 << 5,
  kDeclaration = kClass | kInstanceField | kStaticField | kMethod | kComponent,
};

// What a table of attributes belongs to.
struct Owner {
  const ClassFile& file;
  Place place;
  const FieldInfo* field = nullptr;
  const CodeInfo* code = nullptr;
};

void check_table(const Owner& owner, ByteReader& table);

// Each of these reads the whole of an attribute's contents.

void check_empty(const Owner& /*owner*/, ByteReader& /*contents*/) {}

std::string_view read_utf8(const Owner& owner, ByteReader& contents) {
  return owner.file.pool.utf8(expect_entry(owner.file.pool, contents.u2(), PoolTag::Utf8, "an attribute's text"));
}

void check_text(const Owner& owner, ByteReader& contents) { read_utf8(owner, contents); }

void check_class(const Owner& owner, ByteReader& contents) {
  expect_entry(owner.file.pool, contents.u2(), PoolTag::Class, "an attribute's class");
}

void check_class_list(const Owner& owner, ByteReader& contents) {
  for (int left = contents.u2(); left > 0; left--) check_class(owner, contents);
}

void check_nest_class(const Owner& owner, uint16_t index, std::string_view role) {
  if (owner.file.pool.tag(index) != PoolTag::Class)
    format_error("{} class_info_index {} has bad constant type", role, index);
}

void check_nest_host(const Owner& owner, ByteReader& contents) { check_nest_class(owner, contents.u2(), "Nest-host"); }

void check_nest_members(const Owner& owner, ByteReader& contents) {
  for (const uint16_t index : contents.index_list()) check_nest_class(owner, index, "Nest member");
}

void check_permitted_subclasses(const Owner& owner, ByteReader& contents) {
  if (owner.file.access.is_final()) format_error("PermittedSubclasses attribute in a final class");
  check_class_list(owner, contents);
}

PoolTag constant_tag_for(std::string_view descriptor) {
  switch (stack_type_of(type_of_descriptor(descriptor))) {
    case BasicType::Int: return PoolTag::Integer;
    case BasicType::Long: return PoolTag::Long;
    case BasicType::Float: return PoolTag::Float;
    case BasicType::Double: return PoolTag::Double;
    default: break;
  }
  if (descriptor != "Ljava/lang/String;") format_error("ConstantValue attribute for a field of type {}", descriptor);
  return PoolTag::String;
}

void check_constant_value(const Owner& owner, ByteReader& contents) {
  const PoolView& pool = owner.file.pool;
  expect_entry(pool, contents.u2(), constant_tag_for(pool.utf8(owner.field->descriptor_index)), "a constant value");
}

void check_parameters(const Owner& /*owner*/, ByteReader& contents) {
  for (int left = contents.u1(); left > 0; left--) contents.u4();  // A name and flags, which reflection checks.
}

void check_line_numbers(const Owner& owner, ByteReader& contents) {
  for (int left = contents.u2(); left > 0; left--) {
    if (contents.u2() >= owner.code->length) format_error("Invalid pc in LineNumberTable");
    contents.u2();  // The line.
  }
}

void check_variables(const Owner& owner, ByteReader& contents, bool has_descriptors) {
  const CodeInfo& code = *owner.code;
  for (int left = contents.u2(); left > 0; left--) {
    const int start = contents.u2();
    const int end = start + contents.u2();
    const std::string_view name = read_utf8(owner, contents);
    const std::string_view type = read_utf8(owner, contents);
    const int last_slot = contents.u2() + (type == "J" || type == "D" ? 1 : 0);
    const bool fits = start < code.length && end <= code.length && last_slot < code.max_locals;
    const bool is_well_formed = is_valid_field_name(name) && (!has_descriptors || is_valid_field_descriptor(type));
    if (!fits || !is_well_formed) format_error("Invalid entry for local variable \"{}\"", name);
  }
}

void check_variable_descriptors(const Owner& owner, ByteReader& contents) { check_variables(owner, contents, true); }
void check_variable_signatures(const Owner& owner, ByteReader& contents) { check_variables(owner, contents, false); }

void check_inner_classes(const Owner& owner, ByteReader& contents) {
  const PoolView& pool = owner.file.pool;
  std::set<std::array<uint16_t, 4>> rows;
  for (int left = contents.u2(); left > 0; left--) {
    const uint16_t inner = expect_entry(pool, contents.u2(), PoolTag::Class, "an inner class");
    const uint16_t outer = expect_entry_or_zero(pool, contents.u2(), PoolTag::Class, "an outer class");
    if (inner == outer) format_error("Class is both outer and inner class");
    if (outer != 0 && pool.class_name(outer).starts_with('[')) format_error("Outer class is an array class");
    const uint16_t name = expect_entry_or_zero(pool, contents.u2(), PoolTag::Utf8, "an inner class's name");
    const AccessFlags access = class_flags(contents.u2(), owner.file.major_version, pool.class_name(inner));
    if (!is_legal_for_class(access, owner.file.major_version))
      format_error("Illegal inner class modifiers 0x{:X}", access.bits);
    if (!rows.insert({inner, outer, name, access.bits}).second && owner.file.major_version >= kJava5) {
      format_error("Duplicate entry in InnerClasses");
    }
  }
}

void check_enclosing_method(const Owner& owner, ByteReader& contents) {
  check_class(owner, contents);
  expect_entry_or_zero(owner.file.pool, contents.u2(), PoolTag::NameAndType, "the enclosing method");
}

void check_bootstrap_methods(const Owner& owner, ByteReader& contents) {
  const PoolView& pool = owner.file.pool;
  for (int left = contents.u2(); left > 0; left--) {
    expect_entry(pool, contents.u2(), PoolTag::MethodHandle, "a bootstrap method");
    for (uint16_t argument : contents.index_list()) {
      if (!is_loadable(pool.tag(argument))) format_error("Invalid bootstrap argument index {}", argument);
    }
  }
}

void check_record(const Owner& owner, ByteReader& contents) {
  for (int left = contents.u2(); left > 0; left--) {
    const std::string_view name = read_utf8(owner, contents);
    if (!is_valid_field_name(name) || !is_valid_field_descriptor(read_utf8(owner, contents))) {
      format_error("Invalid record component \"{}\"", name);
    }
    check_table({owner.file, kComponent}, contents);
  }
}

struct Rule {
  std::string_view name;
  uint8_t places;
  uint16_t since;
  // Null where others look inside: the parser, the verifier or the library.
  void (*check)(const Owner&, ByteReader&);
  bool may_repeat = false;
  std::string_view excludes = {};
};

constexpr Rule kRules[] = {
    {"Code", kMethod, kJava1, nullptr},
    {"LineNumberTable", kCode, kJava1, check_line_numbers, true},
    {"StackMapTable", kCode, kJava6, nullptr},
    {"LocalVariableTable", kCode, kJava1, check_variable_descriptors, true},
    {"LocalVariableTypeTable", kCode, kJava5, check_variable_signatures, true},
    {"Signature", kDeclaration, kJava5, check_text},
    {"Exceptions", kMethod, kJava1, check_class_list},
    {"ConstantValue", kStaticField, kJava1, check_constant_value},
    {"MethodParameters", kMethod, kJava1, check_parameters},
    {"SourceFile", kClass, kJava1, check_text},
    {"SourceDebugExtension", kClass, kJava1, nullptr},
    {"InnerClasses", kClass, kJava1, check_inner_classes},
    {"EnclosingMethod", kClass, kJava5, check_enclosing_method},
    {"BootstrapMethods", kClass, kJava7, check_bootstrap_methods},
    {"NestHost", kClass, kJava11, check_nest_host, false, "NestMembers"},
    {"NestMembers", kClass, kJava11, check_nest_members, false, "NestHost"},
    {"Record", kClass, kJava16, check_record},
    {"PermittedSubclasses", kClass, kJava17, check_permitted_subclasses},
    {"Synthetic", kDeclaration & ~kComponent, kJava1, check_empty, true},
    {"Deprecated", kDeclaration & ~kComponent, kJava1, check_empty, true},
    {"AnnotationDefault", kMethod, kJava5, nullptr},
    {"RuntimeVisibleAnnotations", kDeclaration, kJava5, nullptr},
    {"RuntimeInvisibleAnnotations", kDeclaration, kJava5, nullptr},
    {"RuntimeVisibleTypeAnnotations", kDeclaration, kJava5, nullptr},
    {"RuntimeInvisibleTypeAnnotations", kDeclaration, kJava5, nullptr},
    {"RuntimeVisibleParameterAnnotations", kMethod, kJava5, nullptr},
    {"RuntimeInvisibleParameterAnnotations", kMethod, kJava5, nullptr},
};

const Rule* rule_for(const Owner& owner, std::string_view name) {
  for (const Rule& rule : kRules) {
    if (rule.name == name && (rule.places & owner.place) != 0 && owner.file.major_version >= rule.since) return &rule;
  }
  return nullptr;
}

std::string_view for_whom(Place place) {
  if (place == kInstanceField || place == kStaticField) return " for field";
  return place == kMethod ? " for method" : place == kComponent ? " for Record component" : "";
}

void check_table(const Owner& owner, ByteReader& table) {
  bool seen[std::size(kRules)] = {};
  read_attributes(table, owner.file.pool, [&](std::string_view name, ByteSpan bytes) {
    const Rule* rule = rule_for(owner, name);
    if (rule == nullptr) return;
    if (std::exchange(seen[rule - kRules], true) && !rule->may_repeat) {
      format_error("Multiple {} attributes{}", name, for_whom(owner.place));
    }
    if (!rule->excludes.empty() && seen[rule_for(owner, rule->excludes) - kRules]) {
      format_error("Conflicting {} and {} attributes", rule->excludes, name);
    }
    if (rule->check == nullptr) return;
    check_fixed_length(name, bytes.size());
    ByteReader contents(bytes, name);
    rule->check(owner, contents);
    if (!contents.done()) throw_wrong_length(name, /*is_short=*/false);
  });
}

void check_table_at(const Owner& owner, AttributeTable table) {
  ByteReader reader(owner.file.bytes.subspan(table.offset));
  check_table(owner, reader);
}

// A variable has one row, and a row with its generic type names it exactly.
void check_variable_identities(const ClassFile& file, const CodeInfo& code) {
  if (file.major_version < kJava5) return;
  const auto sorted_rows = [&](std::string_view table) {
    std::vector<LocalVariable> rows = local_variables(file, code, table);
    std::ranges::sort(rows);
    if (const auto twin = std::ranges::adjacent_find(rows); twin != rows.end()) {
      format_error("Duplicated {} attribute entry for '{}'", table, file.pool.utf8(twin->name_index));
    }
    return rows;
  };
  const std::vector<LocalVariable> variables = sorted_rows("LocalVariableTable");
  if (variables.empty()) return;
  for (const LocalVariable& typed : sorted_rows("LocalVariableTypeTable")) {
    if (std::ranges::binary_search(variables, typed)) continue;
    format_error("LVTT entry for '{}' in class file {} does not match any LVT entry", file.pool.utf8(typed.name_index),
                 file.name());
  }
}

void check_bootstrap_positions(const ClassFile& file) {
  for (size_t index = 1; index < file.pool.count; index++) {
    const PoolTag tag = file.pool.tag(index);
    if (tag != PoolTag::Dynamic && tag != PoolTag::InvokeDynamic) continue;
    if (file.pool.bootstrap_position(index) < file.bootstrap_methods.size()) continue;
    if (!find_attribute(file, file.attributes, "BootstrapMethods")) format_error("Missing BootstrapMethods attribute");
    throw_wrong_length("BootstrapMethods", /*is_short=*/true);
  }
}

}  // namespace

void check_fixed_length(std::string_view attribute, size_t length) {
  constexpr std::pair<std::string_view, size_t> kLengths[] = {{"EnclosingMethod", 4}, {"NestHost", 2}};
  for (const auto& [name, fixed] : kLengths) {
    if (attribute == name && length != fixed) throw_wrong_length(attribute, length < fixed);
  }
}

void check_attributes(const ClassFile& file) {
  for (const FieldInfo& field : file.fields) {
    check_table_at({file, field.access.is_static() ? kStaticField : kInstanceField, &field}, field.attributes);
  }
  for (const MethodInfo& method : file.methods) {
    check_table_at({file, kMethod}, method.attributes);
    if (!method.has_code()) continue;
    check_table_at({.file = file, .place = kCode, .code = &method.code}, method.code.attributes);
    check_variable_identities(file, method.code);
  }
  check_table_at({file, kClass}, file.attributes);
  check_bootstrap_positions(file);
}

}  // namespace minispot
