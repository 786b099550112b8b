// One block of AES (FIPS 197), and the hash of its GCM mode (NIST SP 800-38D).
#pragma once

#include "heap/object.h"
#include "x64/kernels/kernels.h"

namespace minispot::kernels {

KernelResult aes_encrypt(Object* cipher, const Array* input, int32_t from, Array* output, int32_t to);
KernelResult aes_decrypt(Object* cipher, const Array* input, int32_t from, Array* output, int32_t to);
// `state` and `key` are two longs each, the first holding the block's first bytes.
KernelResult ghash_blocks(const Array* bytes, int32_t start, int32_t count, Array* state, const Array* key);

}  // namespace minispot::kernels
