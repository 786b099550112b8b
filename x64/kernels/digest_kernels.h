// One block of SHA-1 and of SHA-256 (FIPS 180-4), by the processor's SHA instructions.
#pragma once

#include "heap/object.h"
#include "x64/kernels/kernels.h"

namespace minispot::kernels {

KernelResult sha1_block(Object* digest, const Array* bytes, int32_t start);
KernelResult sha256_block(Object* digest, const Array* bytes, int32_t start);
// This one needs BMI2 instead.
KernelResult sha512_block(Object* digest, const Array* bytes, int32_t start);

}  // namespace minispot::kernels
