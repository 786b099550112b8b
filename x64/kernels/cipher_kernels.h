// AES: one block, and the loops of the library's modes. They need the processor's AES instructions.
#pragma once

#include "heap/object.h"
#include "x64/kernels/kernels.h"

namespace minispot::kernels {

KernelResult aes_encrypt(Object* cipher, const Array* input, int32_t from, Array* output, int32_t to);
KernelResult aes_decrypt(Object* cipher, const Array* input, int32_t from, Array* output, int32_t to);

// These decline if the mode has another cipher.
KernelResult ecb_encrypt(Object* mode, const Array* input, int32_t from, int32_t length, Array* output, int32_t to);
KernelResult ecb_decrypt(Object* mode, const Array* input, int32_t from, int32_t length, Array* output, int32_t to);
KernelResult cbc_encrypt(Object* mode, const Array* input, int32_t from, int32_t length, Array* output, int32_t to);
KernelResult cbc_decrypt(Object* mode, const Array* input, int32_t from, int32_t length, Array* output, int32_t to);
KernelResult ctr_crypt(Object* mode, const Array* input, int32_t from, int32_t length, Array* output, int32_t to);

}  // namespace minispot::kernels
