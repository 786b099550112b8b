#include "classfile/verifier/types.h"

#include <fmt/core.h>

#include "classfile/descriptor.h"

namespace minispot::verifier {

constexpr size_t kPoolEntriesPerName = 8;  // Roughly, so that the table seldom grows.

TypeTable::TypeTable(const ClassFile& file, ClassOracle& oracle)
    : file_(file),
      oracle_(oracle),
      types_by_name_(file.pool.count / kPoolEntriesPerName, arena_),
      types_by_pool_index_(file.pool.count),
      members_by_descriptor_index_(file.pool.count),
      object_(named("java/lang/Object")),
      current_(named(file.name())) {}

Type TypeTable::named(std::string_view name) {
  const auto [entry, is_new] = types_by_name_.try_emplace(name, Type::Class, names_.size());
  if (is_new) {
    names_.push_back(name);
    last_supertypes_.push_back(entry->second);
  }
  return entry->second;
}

Type TypeTable::of_pool_class(int index) {
  Type& type = types_by_pool_index_[index];
  if (type == Type::Top) type = named(file_.pool.class_name(index));
  return type;
}

Type TypeTable::of_descriptor(std::string_view descriptor) {
  const BasicType type = type_of_descriptor(descriptor);
  return type == BasicType::Reference ? named(class_name_of_descriptor(descriptor)) : of_primitive(type);
}

std::span<const Type> TypeTable::of_member(int index) {
  std::span<const Type>& known = members_by_descriptor_index_[file_.pool.member_descriptor_index(index)];
  if (!known.empty()) return known;
  std::string_view descriptor = file_.pool.member_descriptor(index);
  scratch_.clear();
  if (descriptor.starts_with('(')) {
    descriptor.remove_prefix(1);
    while (!descriptor.starts_with(')')) {
      const std::string_view parameter = first_descriptor(descriptor);
      scratch_.push_back(of_descriptor(parameter));
      descriptor.remove_prefix(parameter.size());
    }
    descriptor.remove_prefix(1);
  }
  scratch_.push_back(descriptor == "V" ? Type(Type::Top) : of_descriptor(descriptor));
  return known = arena_.copy<Type>(scratch_);
}

Type TypeTable::array_of(Type element) {
  std::string text = is_array(element) ? fmt::format("[{}", name(element)) : fmt::format("[L{};", name(element));
  const auto known = types_by_name_.find(text);
  return known != types_by_name_.end() ? known->second : named(array_names_.emplace_back(std::move(text)));
}

std::string TypeTable::describe(Type type) const {
  constexpr const char* kWords[] = {"top",           "integer", "float",
                                    "long",          "double",  "half of a long or double",
                                    "returnAddress", "null",    "uninitializedThis"};
  if (type.kind() == Type::Class) return fmt::format("'{}'", name(type));
  if (type.kind() == Type::Uninitialized) return fmt::format("uninitialized {}", type.detail());
  return kWords[type.kind()];
}

bool TypeTable::is_reference_array(Type type) const {
  return is_array(type) && type_of_descriptor(element_descriptor(type)) == BasicType::Reference;
}

bool TypeTable::is_subtype(Type from, Type to) {
  if (to.kind() != Type::Class || !from.is_initialized_reference()) return false;
  if (from == Type::Null || to == object_ || last_supertypes_[from.detail()] == to) return true;
  if (!ask_whether_subtype(from, to)) return false;
  last_supertypes_[from.detail()] = to;
  return true;
}

bool TypeTable::ask_whether_subtype(Type from, Type to) {
  if (is_array(to)) {
    return is_reference_array(from) && is_reference_array(to) &&
           is_assignable(of_descriptor(element_descriptor(from)), of_descriptor(element_descriptor(to)));
  }
  if (!oracle_.is_interface(name(to))) return !is_array(from) && oracle_.is_subclass(name(from), name(to));
  // Any object but an array may stand for an interface: the call checks it.
  return !is_array(from) || is_inferring || name(to) == "java/lang/Cloneable" || name(to) == "java/io/Serializable";
}

Type TypeTable::merge(Type a, Type b) {
  if (a == b) return a;
  if (!a.is_initialized_reference() || !b.is_initialized_reference()) return Type::Top;
  if (a == Type::Null || b == Type::Null) return a == Type::Null ? b : a;
  if (is_reference_array(a) && is_reference_array(b)) {
    return array_of(merge(of_descriptor(element_descriptor(a)), of_descriptor(element_descriptor(b))));
  }
  if (a == object_ || b == object_ || is_array(a) || is_array(b)) return object_;
  return named(oracle_.common_superclass(name(a), name(b)));
}

}  // namespace minispot::verifier
