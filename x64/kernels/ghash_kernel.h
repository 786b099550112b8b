// GHASH.processBlocks, the hash of GCM. It needs CLMUL.
#pragma once

#include "heap/object.h"
#include "x64/kernels/kernels.h"

namespace minispot::kernels {

KernelResult ghash_blocks(const Array* bytes, int32_t start, int32_t count, Array* state, const Array* key);

}  // namespace minispot::kernels
