// Finds the JDK's internal annotations, which direct the VM.
#pragma once

#include "classfile/class_file.h"

namespace minispot {

// `annotations` is the contents of a RuntimeVisibleAnnotations attribute.
Hints read_hints(const PoolView& pool, ByteSpan annotations);

}  // namespace minispot
