// BigInteger's multiplications. Its magnitudes are ints, the most significant first; the work is done in 64-bit limbs.
// These methods are private, and their callers have checked the lengths. Each gives its last array, as a Ref.
#pragma once

#include "heap/object.h"
#include "x64/kernels/kernels.h"

namespace minispot {

class JavaThread;

namespace kernels {

// Makes a new array if `product` is null or too short.
Ref multiply(JavaThread& thread, Ref x, int32_t x_length, Ref y, int32_t y_length, Ref product);
KernelResult square(const Array* x, int32_t length, Array* product, int32_t product_length);
KernelResult montgomery_multiply(const Array* a, const Array* b, const Array* modulus, int32_t length, int64_t inverse,
                                 Array* product);
KernelResult montgomery_square(const Array* a, const Array* modulus, int32_t length, int64_t inverse, Array* product);
// Gives the carry.
KernelResult multiply_add(Array* sum, const Array* source, int32_t offset, int32_t length, int32_t factor);

}  // namespace kernels
}  // namespace minispot
