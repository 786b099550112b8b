#include "runtime/classes/known_fields.h"

#include "base/check.h"
#include "base/image_data.h"
#include "runtime/classes/class.h"
#include "runtime/classes/known_classes.h"

namespace minispot {

IN_IMAGE KnownFields known_fields = {};

int32_t find_field_offset(Class& klass, std::string_view name) {
  for (const Class* holder = &klass; holder != nullptr; holder = holder->super) {
    for (const std::span<Field> fields : {holder->fields, holder->injected_fields}) {
      for (const Field& field : fields) {
        if (field.name == name) return field.offset;
      }
    }
  }
  fatal("the JDK's class {} has no field {}", klass.name, name);
}

void find_known_fields() {
#define MINISPOT_FIND_FIELD(klass, name, ...) \
  known_fields.klass##_##name = find_field_offset(*known_class(KnownClass::klass), #name);
  MINISPOT_KNOWN_FIELDS(MINISPOT_FIND_FIELD)
  MINISPOT_INJECTED_FIELDS(MINISPOT_FIND_FIELD)
#undef MINISPOT_FIND_FIELD
}

}  // namespace minispot
