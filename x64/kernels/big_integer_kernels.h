// BigInteger's inner loops. Its magnitudes are ints, the most significant first; the work is done in 64-bit limbs.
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
// Of MutableBigInteger: takes `factor` times `source` off the ints after `offset`, and gives the borrow.
KernelResult multiply_subtract(Object* receiver, Array* difference, const Array* source, int32_t factor, int32_t length,
                               int32_t offset);

// These make their results. In a subtraction `x` is not the smaller one.
Ref add_magnitudes(JavaThread& thread, Ref x, Ref y);
Ref subtract_magnitudes(JavaThread& thread, Ref x, Ref y);
// The two numbers are MutableBigIntegers. Gives the remainder.
int32_t divide_by_int(JavaThread& thread, Ref dividend, int32_t divisor, Ref quotient);

}  // namespace kernels
}  // namespace minispot
