#include "c2/ir/type.h"

#include "base/check.h"
#include "runtime/classes/class.h"

namespace minispot::c2 {
namespace {

bool is_object_class(const Class* klass) { return klass->super == nullptr; }

bool is_subclass(const Class* klass, const Class* super) {
  return super == nullptr || (klass != nullptr && klass->is_subtype_of(*super));
}

Class* common_superclass(Class* a, Class* b) {
  if (is_subclass(a, b)) return b;
  if (is_subclass(b, a)) return a;
  for (Class* super = a->super; !is_object_class(super); super = super->super) {
    if (b->is_subtype_of(*super)) return super;
  }
  return nullptr;
}

// For two types of which neither is a subtype of the other.
bool may_share_a_subtype(const Class* a, const Class* b) {
  if (a->is_leaf_type() || b->is_leaf_type()) return false;
  if (a->is_array() && b->is_array()) return may_share_a_subtype(a->element, b->element);
  if (a->is_array() || b->is_array()) return false;
  return a->is_interface() || b->is_interface();
}

// What is known of an object that has both types; nothing if there can be no such object.
std::optional<Type> intersect_objects(const Type& a, const Type& b) {
  if (!a.may_be_object || !b.may_be_object) return std::nullopt;
  if (a.exact && b.exact) return a.klass == b.klass ? std::optional(a) : std::nullopt;
  if (a.exact) return is_subclass(a.klass, b.klass) ? std::optional(a) : std::nullopt;
  if (b.exact) return intersect_objects(b, a);
  if (is_subclass(a.klass, b.klass)) return a;
  if (is_subclass(b.klass, a.klass)) return b;
  if (!may_share_a_subtype(a.klass, b.klass)) return std::nullopt;
  return b.klass->is_interface() && !a.klass->is_interface() ? a : b;
}

}  // namespace

Kind kind_of(BasicType type) {
  switch (type) {
    case BasicType::Long: return Kind::Long;
    case BasicType::Float: return Kind::Float;
    case BasicType::Double: return Kind::Double;
    case BasicType::Reference: return Kind::Ref;
    case BasicType::Void: return Kind::Void;
    default: return Kind::Int;
  }
}

BasicType basic_type_of(Kind kind) {
  switch (kind) {
    case Kind::Int: return BasicType::Int;
    case Kind::Long: return BasicType::Long;
    case Kind::Float: return BasicType::Float;
    case Kind::Double: return BasicType::Double;
    case Kind::Ref: return BasicType::Reference;
    default: return BasicType::Void;
  }
}

Type Type::of(Kind kind) {
  if (is_integer(kind)) return of(IntRange::full(bits_of(kind)));
  return {.kind = kind, .may_be_null = kind == Kind::Ref, .may_be_object = kind == Kind::Ref};
}

Type Type::of(BasicType type) {
  switch (type) {
    case BasicType::Boolean: return of(IntRange::between(32, 0, 1));
    case BasicType::Byte: return of(IntRange::between(32, INT8_MIN, INT8_MAX));
    case BasicType::Short: return of(IntRange::between(32, INT16_MIN, INT16_MAX));
    case BasicType::Char: return of(IntRange::between(32, 0, UINT16_MAX));
    default: return of(kind_of(type));
  }
}

Type Type::of(const IntRange& range) { return {.kind = range.bits == 32 ? Kind::Int : Kind::Long, .range = range}; }

Type Type::null() { return {.kind = Kind::Ref, .may_be_null = true}; }

Type Type::non_null() { return {.kind = Kind::Ref, .may_be_object = true}; }

Type Type::instance_of(Class* klass) {
  if (is_object_class(klass)) return non_null();
  return {.kind = Kind::Ref, .may_be_object = true, .exact = klass->is_leaf_type(), .klass = klass};
}

Type Type::exactly(Class* klass) { return {.kind = Kind::Ref, .may_be_object = true, .exact = true, .klass = klass}; }

Type Type::declared(Class* klass) {
  if (klass == nullptr || klass->is_interface()) return of(Kind::Ref);
  return instance_of(klass).or_null();
}

Type Type::or_null() const {
  Type result = *this;
  result.may_be_null = true;
  return result;
}

Type Type::without_null() const {
  Type result = *this;
  result.may_be_null = false;
  return result;
}

bool Type::is_empty() const {
  return is_integer(kind) ? range.is_empty() : kind == Kind::Ref && !may_be_null && !may_be_object;
}

Type Type::unite(const Type& other) const {
  ASSERT(kind == other.kind);
  if (is_integer(kind)) return of(range.unite(other.range));
  if (kind != Kind::Ref) return *this;
  Type result = may_be_object ? *this : other;
  if (may_be_object && other.may_be_object) {
    result.exact = exact && other.exact && klass == other.klass;
    result.klass = common_superclass(klass, other.klass);
    if (!result.exact && result.klass != nullptr && is_object_class(result.klass)) result.klass = nullptr;
  }
  result.may_be_null = may_be_null || other.may_be_null;
  return result;
}

Type Type::intersect(const Type& other) const {
  ASSERT(kind == other.kind);
  if (is_integer(kind)) return of(range.intersect(other.range));
  if (kind != Kind::Ref) return *this;
  Type result = intersect_objects(*this, other).value_or(null());
  result.may_be_null = may_be_null && other.may_be_null;
  return result;
}

bool Type::contains(const Type& other) const {
  if (is_integer(kind)) return range.contains(other.range);
  if (kind != Kind::Ref) return true;
  if (other.may_be_null && !may_be_null) return false;
  if (!other.may_be_object) return true;
  if (!may_be_object) return false;
  return exact ? other.exact && klass == other.klass : is_subclass(other.klass, klass);
}

std::string Type::to_string() const {
  static constexpr std::string_view kKindNames[] = {"", "int", "long", "float", "double", "ref", "vector"};
  const std::string_view kind_name = kKindNames[static_cast<int>(kind)];
  if (is_integer(kind) && range != IntRange::full(range.bits)) {
    return fmt::format("{} {}..{}", kind_name, range.low, range.high);
  }
  if (kind != Kind::Ref) return std::string(kind_name);
  if (!may_be_object) return "null";
  return fmt::format("{}{}{}", exact ? "exactly " : "", klass != nullptr ? klass->name : kind_name,
                     may_be_null ? "?" : "");
}

}  // namespace minispot::c2
