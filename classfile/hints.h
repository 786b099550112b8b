// Finds the JDK's internal annotations, which direct the VM.
#pragma once

#include <optional>
#include <string_view>

#include "classfile/class_file.h"

namespace minispot {

// `annotations` is the contents of a RuntimeVisibleAnnotations attribute.
Hints read_hints(const PoolView& pool, ByteSpan annotations);

// The group that the @Contended of a field or class names, which may be empty. Nothing if it has no such annotation,
// or malformed ones. The file need not be privileged.
std::optional<std::string_view> contention_group(const ClassFile& file, AttributeTable attributes);

}  // namespace minispot
