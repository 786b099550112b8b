// The checksums of java.util.zip, without the cost of JNI.
#pragma once

#include "heap/object.h"
#include "runtime/threads/java_thread.h"
#include "x64/kernels/kernels.h"

namespace minispot::kernels {

KernelResult crc32_of_byte(int32_t crc, int32_t byte);
KernelResult crc32_of_bytes(int32_t crc, const Array* bytes, int32_t start, int32_t count);
KernelResult crc32c_of_bytes(int32_t crc, const Array* bytes, int32_t start, int32_t end);
KernelResult adler32_of_bytes(int32_t sums, const Array* bytes, int32_t start, int32_t count);

// Of a direct buffer, whose range the caller has checked. They throw if it is a mapped file that fails.
uint32_t crc32_of_buffer(JavaThread& thread, uint32_t crc, const uint8_t* buffer, int32_t start, int32_t count);
uint32_t crc32c_of_buffer(JavaThread& thread, uint32_t crc, const uint8_t* buffer, int32_t start, int32_t end);
uint32_t adler32_of_buffer(JavaThread& thread, uint32_t sums, const uint8_t* buffer, int32_t start, int32_t count);

}  // namespace minispot::kernels
