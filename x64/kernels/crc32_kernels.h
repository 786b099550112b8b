// java.util.zip.CRC32, without the cost of JNI.
#pragma once

#include "heap/object.h"
#include "x64/kernels/kernels.h"

namespace minispot::kernels {

KernelResult crc32_of_byte(int32_t crc, int32_t byte);
KernelResult crc32_of_bytes(int32_t crc, const Array* bytes, int32_t start, int32_t count);
KernelResult crc32c_of_bytes(int32_t crc, const Array* bytes, int32_t start, int32_t end);

}  // namespace minispot::kernels
