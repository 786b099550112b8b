// Gives a new class its fields and their offsets.
#pragma once

#include <cstdint>

namespace minispot {

class MetadataArena;
struct Class;

// What the statics add to the class's mirror.
struct StaticsLayout {
  uint32_t bytes = 0;
  uint32_t references = 0;
};

// Returns null, or a message for the user that says which flag is wrong.
[[nodiscard]] const char* check_layout_flags();

// Fills `fields`, `injected_fields` and the ClassShape, from the class's file and its superclass.
void lay_out_fields(MetadataArena& arena, Class& klass);
StaticsLayout statics_layout_of(const Class& klass);

}  // namespace minispot
