// Unsigned numbers as 64-bit limbs, the least significant first.
#pragma once

#include <cstdint>
#include <span>

namespace minispot::kernels {

using Limb = uint64_t;
__extension__ using Wide = unsigned __int128;
inline constexpr int kLimbBits = 64;
using Limbs = std::span<Limb>;
using ConstLimbs = std::span<const Limb>;

// `product` has as many limbs as the factors together, and overlaps neither.
void multiply_limbs(ConstLimbs a, ConstLimbs b, Limbs product);
void square_limbs(ConstLimbs a, Limbs product);

// Divides `value`, of twice the modulus's limbs, by 2^(64 * those limbs) modulo `modulus`. `inverse` is
// -1 / modulus modulo 2^64. The result is the upper half of `value`.
Limbs montgomery_reduce(Limbs value, ConstLimbs modulus, Limb inverse);

}  // namespace minispot::kernels
