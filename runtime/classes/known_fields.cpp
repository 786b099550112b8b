#include "runtime/classes/known_fields.h"

#include "base/check.h"
#include "base/image_data.h"
#include "runtime/classes/class.h"
#include "runtime/classes/known_classes.h"

namespace minispot {
namespace {

int32_t offset_or_absent(const Class& klass, std::string_view name) {
  for (const Class* holder = &klass; holder != nullptr; holder = holder->super) {
    for (const std::span<Field> fields : {holder->fields, holder->injected_fields}) {
      for (const Field& field : fields) {
        if (field.name == name) return field.offset;
      }
    }
  }
  return kAbsentField;
}

struct KnownField {
  KnownClass holder;
  std::string_view name;
  int32_t KnownFields::*offset;
};

#define MINISPOT_FIELD_ROW(klass, name, ...) {KnownClass::klass, #name, &KnownFields::klass##_##name},
constexpr KnownField kRequiredFields[] = {MINISPOT_KNOWN_FIELDS(MINISPOT_FIELD_ROW)
                                              MINISPOT_INJECTED_FIELDS(MINISPOT_FIELD_ROW)};
constexpr KnownField kOptionalFields[] = {MINISPOT_OPTIONAL_FIELDS(MINISPOT_FIELD_ROW)};
#undef MINISPOT_FIELD_ROW

bool holds_thread_settings(KnownClass id) {
  return id == (known_fields.Thread_holder == kAbsentField ? KnownClass::Thread : KnownClass::ThreadFieldHolder);
}

}  // namespace

IN_IMAGE KnownFields known_fields = {};

int32_t find_field_offset(Class& klass, std::string_view name) {
  const int32_t offset = offset_or_absent(klass, name);
  if (offset == kAbsentField) fatal("the JDK's class {} has no field {}", klass.name, name);
  return offset;
}

void find_known_fields(Class& klass) {
  const std::optional<KnownClass> id = known_class_named(klass.name);
  if (!id) return;
  for (const KnownField& field : kRequiredFields) {
    if (field.holder == id) known_fields.*field.offset = find_field_offset(klass, field.name);
  }
  for (const KnownField& field : kOptionalFields) {
    if (field.holder == id) known_fields.*field.offset = offset_or_absent(klass, field.name);
  }
  if (!holds_thread_settings(*id)) return;
#define MINISPOT_FIND_SETTING(group, name) known_fields.group##_##name = find_field_offset(klass, #name);
  MINISPOT_THREAD_SETTINGS(MINISPOT_FIND_SETTING)
#undef MINISPOT_FIND_SETTING
}

}  // namespace minispot
