// Gives a new class its fields and their offsets.
#pragma once

#include <cstdint>

namespace minispot {

struct Class;

// What the statics add to the class's mirror.
struct StaticsLayout {
  uint32_t bytes = 0;
  uint32_t references = 0;
};

// Fills `fields`, `injected_fields` and the ClassShape, from the class's file and its superclass.
void lay_out_fields(Class& klass);
StaticsLayout statics_layout_of(const Class& klass);

}  // namespace minispot
