// The authenticator Poly1305 (RFC 8439).
#pragma once

#include "heap/object.h"
#include "x64/kernels/kernels.h"

namespace minispot::kernels {

// Takes the whole blocks of the range into `sum`. The sum and the key are the library's five limbs of 26 bits.
KernelResult poly1305_blocks(Object* mac, const Array* bytes, int32_t start, int32_t count, Array* sum,
                             const Array* key);

}  // namespace minispot::kernels
