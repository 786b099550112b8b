// The hash of String and of Arrays.hashCode: h = 31 * h + element.
#pragma once

#include "heap/object.h"
#include "x64/kernels/kernels.h"

namespace minispot::kernels {

KernelResult latin1_hash(const Array* text);
KernelResult utf16_hash(const Array* text);
KernelResult byte_array_hash(const Array* bytes);
KernelResult char_array_hash(const Array* chars);
KernelResult int_array_hash(const Array* ints);
// `type` is a BasicType. Boolean stands for unsigned bytes, and chars may lie in a byte array.
KernelResult range_hash(const Array* array, int32_t start, int32_t count, int32_t initial, int32_t type);

}  // namespace minispot::kernels
