// The versions and the limits of the class file format.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/sizes.h"
#include "classfile/bytes.h"

namespace minispot {

// The first class file version of each Java release that changed the format.
inline constexpr uint16_t kJava1 = 45;
inline constexpr uint16_t kJava1_4 = 48;
inline constexpr uint16_t kJava5 = 49;
inline constexpr uint16_t kJava6 = 50;
inline constexpr uint16_t kJava7 = 51;
inline constexpr uint16_t kJava8 = 52;
inline constexpr uint16_t kJava9 = 53;
inline constexpr uint16_t kJava11 = 55;
inline constexpr uint16_t kJava12 = 56;
inline constexpr uint16_t kJava16 = 60;
inline constexpr uint16_t kJava17 = 61;

// These two hold from Java 5 on.
constexpr int class_version_of(int release) { return kJava5 + release - 5; }
constexpr int release_of_class_version(int major) { return major - kJava5 + 5; }

// Of a file that is long enough to have one.
inline int major_version_of(ByteSpan class_file) {
  constexpr size_t kOffset = 6;
  return read_u2(class_file.data() + kOffset);
}

// JVMS 4.11.
inline constexpr size_t kArrayDimensionLimit = 255;
inline constexpr int kParameterSlotLimit = 255;  // With the receiver.

// This one is minispot's own.
inline constexpr size_t kClassFileSizeLimit = 64 * kMiB;

}  // namespace minispot
