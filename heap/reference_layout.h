// Where the collector finds the fields of java.lang.ref's classes.
#pragma once

#include <cstdint>

#include "heap/object.h"

namespace minispot {

struct ReferenceLayout {
  uint32_t referent = 0;  // Offsets in Reference.
  uint32_t discovered = 0;
  uint32_t next = 0;
  uint32_t soft_timestamp = 0;  // The offset of SoftReference.timestamp.
  uint32_t soft_clock = 0;      // The offset of the static SoftReference.clock in...
  Ref* soft_mirror = nullptr;   // ...the mirror that this root holds.
};

}  // namespace minispot
