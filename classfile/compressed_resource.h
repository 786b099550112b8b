// Undoes what `jlink --compress` does to a resource of a module image.
#pragma once

#include <string_view>
#include <vector>

#include "base/function_ref.h"
#include "classfile/bytes.h"

namespace minispot {

// Gives the string at an offset in the image's table.
using ImageStrings = FunctionRef<std::string_view(uint32_t)>;

// Empty if the resource is damaged, or its method is unknown.
std::vector<uint8_t> decompress_resource(ByteSpan stored, ImageStrings strings);

}  // namespace minispot
