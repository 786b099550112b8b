// Base64.Encoder.encodeBlock and Base64.Decoder.decodeBlock. They need AVX2.
#pragma once

#include "heap/object.h"
#include "x64/kernels/kernels.h"

namespace minispot::kernels {

KernelResult base64_encode(Object* encoder, const Array* bytes, int32_t start, int32_t end, Array* text, int32_t to,
                           int32_t is_for_url);
// Stops before the first group of four that has a foreign letter, and gives how many bytes it has made.
KernelResult base64_decode(Object* decoder, const Array* text, int32_t start, int32_t end, Array* bytes, int32_t to,
                           int32_t is_for_url);

}  // namespace minispot::kernels
