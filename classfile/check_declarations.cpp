// The format checks of a class's own declaration, its fields and its methods (JVMS 4.1, 4.5, 4.6).
#include <algorithm>
#include <bit>
#include <cctype>
#include <climits>
#include <vector>

#include "base/flags.h"
#include "classfile/byte_reader.h"
#include "classfile/descriptor.h"
#include "classfile/format_check.h"

namespace minispot {
namespace {

using Access = AccessFlags;

constexpr std::string_view kObject = "java/lang/Object";

bool has_one_visibility(Access access) { return std::popcount(unsigned{access.bits} & Access::kVisibility) <= 1; }

// The flags that Java 5 gave a meaning to, or forbade, were free before.
uint16_t since_java5(uint16_t mask, uint16_t version) { return version >= kJava5 ? mask : 0; }

bool is_legal_for_field(Access access, const ClassFile& file) {
  if (!has_one_visibility(access) || (access.is_final() && access.is_volatile())) return false;
  if (!file.access.is_interface()) return true;
  return access.is_public() && access.is_static() && access.is_final() &&
         !access.has_any(Access::kTransient | since_java5(Access::kEnum, file.major_version));
}

bool is_legal_for_method(Access access, std::string_view name, const ClassFile& file) {
  if (name == "<clinit>") return access.is_static();
  const uint16_t version = file.major_version;
  uint16_t forbidden = 0;
  if (access.is_abstract()) {
    forbidden |= Access::kFinal | Access::kNative | Access::kPrivate | Access::kStatic;
    forbidden |= since_java5(Access::kSynchronized | (version < kJava17 ? Access::kStrict : 0), version);
  }
  if (name == "<init>") {
    forbidden |= Access::kStatic | Access::kFinal | Access::kSynchronized | Access::kNative | Access::kAbstract;
    forbidden |= since_java5(Access::kBridge, version);
  }
  if (file.access.is_interface()) {
    if (access.is_package_private() || (version < kJava8 && !access.is_abstract())) return false;
    forbidden |= Access::kProtected | Access::kFinal | Access::kNative | since_java5(Access::kSynchronized, version);
  }
  return has_one_visibility(access) && !access.has_any(forbidden);
}

template <typename Key>
void reject_duplicates(std::vector<Key> keys, FunctionRef<void(const Key&)> complain) {
  std::ranges::sort(keys);
  if (auto duplicate = std::ranges::adjacent_find(keys); duplicate != keys.end()) complain(*duplicate);
}

template <typename Member>
void reject_duplicate_members(const PoolView& pool, std::span<Member> members, const char* what) {
  using Key = std::pair<std::string_view, std::string_view>;
  std::vector<Key> keys;
  keys.reserve(members.size());
  for (const Member& member : members) {
    keys.emplace_back(pool.utf8(member.name_index), pool.utf8(member.descriptor_index));
  }
  reject_duplicates<Key>(std::move(keys), [&](const Key& key) {
    format_error("Duplicate {} name \"{}\" with signature \"{}\"", what, key.first, key.second);
  });
}

void check_hierarchy(const ClassFile& file) {
  const PoolView& pool = file.pool;
  if (!is_legal_for_class(file.access, file.major_version)) {
    format_error("Illegal class modifiers 0x{:X}", file.access.bits);
  }
  if (file.name().starts_with('[')) format_error("Bad class name");
  if (file.super_class_index == 0) {
    if (file.name() != kObject) format_error("Invalid superclass index 0");
  } else if (std::string_view super = pool.class_name(file.super_class_index); super.starts_with('[')) {
    format_error("Bad superclass name");
  } else if (file.access.is_interface() && super != kObject) {
    format_error("Interfaces must have java.lang.Object as superclass");
  }

  std::vector<std::string_view> interfaces;
  for (uint16_t index : file.interfaces) {
    interfaces.push_back(pool.class_name(expect_entry(pool, index, PoolTag::Class, "an interface")));
    if (interfaces.back().starts_with('[')) format_error("Bad interface name");
  }
  reject_duplicates<std::string_view>(
      std::move(interfaces), [](std::string_view name) { format_error("Duplicate interface name \"{}\"", name); });
}

void check_field(const ClassFile& file, const FieldInfo& field) {
  const std::string_view name = file.pool.utf8(field.name_index);
  const std::string_view descriptor = file.pool.utf8(field.descriptor_index);
  if (!is_valid_field_name(name)) format_error("Illegal field name \"{}\"", name);
  if (!is_valid_field_descriptor(descriptor)) refuse_descriptor("Field", name, descriptor);
  if (!is_legal_for_field(field.access, file)) {
    format_error("Field \"{}\" has illegal modifiers 0x{:X}", name, field.access.bits);
  }
}

void check_exception_table(const PoolView& pool, const CodeInfo& code) {
  for (const HandlerEntry& entry : code.handlers()) {
    if (entry.start >= entry.end || entry.end > code.length) format_error("Illegal exception table range");
    if (entry.handler >= code.length) format_error("Illegal exception table handler");
    expect_entry_or_zero(pool, entry.catch_type_index, PoolTag::Class, "a catch type");
  }
}

bool suits_name(std::string_view descriptor, std::string_view name, uint16_t version) {
  if (name == "<clinit>" && version >= kJava7) return descriptor == "()V";
  return !name.starts_with('<') || descriptor.ends_with('V');
}

void check_method(const ClassFile& file, const MethodInfo& method) {
  const std::string_view name = file.pool.utf8(method.name_index);
  const std::string_view descriptor = file.pool.utf8(method.descriptor_index);
  if (!is_valid_method_name(name)) format_error("Illegal method name \"{}\"", name);
  if (file.access.is_interface() && name == "<init>")
    format_error("Interface cannot have a method named <init>, class file {}", file.name());
  if (!is_valid_method_descriptor(descriptor) || !suits_name(descriptor, name, file.major_version)) {
    refuse_descriptor("Method", name, descriptor);
  }
  if (!is_legal_for_method(method.access, name, file)) {
    format_error("Method \"{}\" has illegal modifiers 0x{:X}", name, method.access.bits);
  }
  const int slots = parameter_slots(descriptor) + (method.access.is_static() ? 0 : 1);
  if (slots > kParameterSlotLimit) format_error("Too many arguments in the signature of method \"{}\"", name);

  if (method.access.has_any(Access::kNative | Access::kAbstract)) {
    if (method.has_code()) format_error("Code attribute in native or abstract method \"{}\"", name);
    return;
  }
  if (!method.has_code()) format_error("Absent Code attribute in method \"{}\"", name);
  if (slots > method.code.max_locals) format_error("Arguments can't fit into locals of method \"{}\"", name);
  check_exception_table(file.pool, method.code);
}

// Letters beyond ASCII all pass.
bool is_java_identifier(std::string_view name) {
  const auto may_start = [](unsigned char c) { return std::isalpha(c) != 0 || c == '_' || c == '$' || c > SCHAR_MAX; };
  const auto may_follow = [&](unsigned char c) { return may_start(c) || std::isdigit(c) != 0 || c == '/'; };
  return !name.empty() && may_start(name.front()) && std::ranges::all_of(name, may_follow);
}

// Before Java 5, a file's names had to be legal in source code too.
void check_names_are_identifiers(const ClassFile& file) {
  const PoolView& pool = file.pool;
  const auto check = [](std::string_view name) {
    if (!name.starts_with('<') && !is_java_identifier(name)) format_error("Illegal name \"{}\"", name);
  };
  const auto check_type = [&](std::string_view descriptor) {
    descriptor.remove_prefix(descriptor.find_first_not_of('['));
    if (descriptor.starts_with('L')) check(class_name_of_descriptor(descriptor));
  };
  const auto check_member = [&](uint16_t name_index, uint16_t descriptor_index) {
    check(pool.utf8(name_index));
    const std::string_view descriptor = pool.utf8(descriptor_index);
    if (!descriptor.starts_with('(')) return check_type(descriptor);
    for (const std::string_view parameter : Parameters(descriptor)) check_type(parameter);
    check_type(return_descriptor(descriptor));
  };
  for (size_t index = 1; index < pool.count; index++) {
    if (pool.tag(index) == PoolTag::NameAndType) check_member(pool.name_index(index), pool.descriptor_index(index));
    if (pool.tag(index) != PoolTag::Class) continue;
    const std::string_view name = pool.class_name(index);
    name.starts_with('[') ? check_type(name) : check(name);
  }
  for (const FieldInfo& field : file.fields) check_member(field.name_index, field.descriptor_index);
  for (const MethodInfo& method : file.methods) check_member(method.name_index, method.descriptor_index);
}

}  // namespace

Access class_flags(uint16_t written, uint16_t version, std::string_view class_name) {
  if ((written & Access::kModule) != 0 && version >= kJava9) {
    throw ClassFileError{ClassFileError::Kind::NoClassDefFoundError,
                         fmt::format("{} is not a class because access_flag ACC_MODULE is set", class_name)};
  }
  Access access{static_cast<uint16_t>(written & Access::kOfClass)};
  // Old compilers left this out.
  if (access.is_interface() && version < kJava6) access.bits |= Access::kAbstract;
  return access;
}

bool is_legal_for_class(Access access, uint16_t version) {
  if (access.is_abstract() && access.is_final()) return false;
  if (!access.is_interface()) return !access.has_any(since_java5(Access::kAnnotation, version));
  return access.is_abstract() && !access.has_any(since_java5(Access::kSuper | Access::kEnum, version));
}

void check_declarations(const ClassFile& file) {
  check_hierarchy(file);
  for (const FieldInfo& field : file.fields) check_field(file, field);
  for (const MethodInfo& method : file.methods) check_method(file, method);
  if (file.major_version < kJava5) check_names_are_identifiers(file);
  if (!flags.BytecodeVerificationRemote) return;  // A duplicate does no harm: the first is found.
  reject_duplicate_members(file.pool, file.fields, "field");
  reject_duplicate_members(file.pool, file.methods, "method");
}

}  // namespace minispot
