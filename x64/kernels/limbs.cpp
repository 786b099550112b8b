#include "x64/kernels/limbs.h"

#include <algorithm>

#include "x64/cpu_features.h"

namespace minispot::kernels {
namespace {

// The two carry chains of ADX, in OF and CF, add the high halves and the sum's old limbs without waiting for each
// other. The loop takes 16 limbs, and a table of offsets leads its first trip to the step that leaves a whole
// number of trips. `lea` and `jrcxz` count those, since they leave the flags alone. `count` is not 0.
[[gnu::always_inline]] inline Limb add_multiple_with_adx(Limb* sum, const Limb* source, size_t count, Limb factor) {
  constexpr size_t kSteps = 16;
  size_t skipped = -count % kSteps;
  size_t trips = (count + skipped) / kSteps;
  Limb low;
  Limb high;
  Limb carry;
  asm volatile(
      "  lea (, %[skipped], 8), %[low]\n"
      "  sub %[low], %[source]\n"
      "  sub %[low], %[sum]\n"
      "  lea 4f(%%rip), %[low]\n"
      "  movzwl (%[low], %[skipped], 2), %k[skipped]\n"
      "  lea 1f(%%rip), %[low]\n"
      "  add %[low], %[skipped]\n"
      "  xor %k[high], %k[high]\n"
      "  xor %k[carry], %k[carry]\n"
      "  notrack jmp *%[skipped]\n"
      ".pushsection .rodata; 4: .popsection\n"
      "1:\n"
      ".irp offset, 0, 16, 32, 48, 64, 80, 96, 112\n"
      "2: .pushsection .rodata; .short 2b - 1b; .popsection\n"
      "  mulx \\offset(%[source]), %[low], %[high]\n"
      "  adox %[carry], %[low]\n"
      "  adcx \\offset(%[sum]), %[low]\n"
      "  mov %[low], \\offset(%[sum])\n"
      "2: .pushsection .rodata; .short 2b - 1b; .popsection\n"
      "  mulx \\offset+8(%[source]), %[low], %[carry]\n"
      "  adox %[high], %[low]\n"
      "  adcx \\offset+8(%[sum]), %[low]\n"
      "  mov %[low], \\offset+8(%[sum])\n"
      ".endr\n"
      "  lea -1(%[trips]), %[trips]\n"
      "  jrcxz 3f\n"
      "  lea 128(%[source]), %[source]\n"
      "  lea 128(%[sum]), %[sum]\n"
      "  jmp 1b\n"
      "3:\n"
      "  adox %[trips], %[carry]\n"
      "  adcx %[trips], %[carry]\n"
      : [low] "=&r"(low), [high] "=&r"(high), [carry] "=&r"(carry), [sum] "+&r"(sum), [source] "+&r"(source),
        [skipped] "+&r"(skipped), [trips] "+&c"(trips)
      : "d"(factor)
      : "cc", "memory");
  return carry;
}

class Multiplier {
 public:
  // sum[0, source.size()) += source * factor. Returns the carry.
  [[gnu::always_inline]] Limb add_multiple(Limb* sum, ConstLimbs source, Limb factor) const {
    if (has_adx_ && !source.empty()) return add_multiple_with_adx(sum, source.data(), source.size(), factor);
    Limb carry = 0;
    for (size_t i = 0; i < source.size(); i++) {
      const Wide total = Wide{source[i]} * factor + sum[i] + carry;
      sum[i] = static_cast<Limb>(total);
      carry = static_cast<Limb>(total >> kLimbBits);
    }
    return carry;
  }

 private:
  const bool has_adx_ = cpu_features().adx && cpu_features().bmi2;
};

// Returns the borrow.
Limb subtract(Limbs value, ConstLimbs amount) {
  Limb borrow = 0;
  for (size_t i = 0; i < value.size(); i++) {
    const Wide difference = Wide{value[i]} - amount[i] - borrow;
    value[i] = static_cast<Limb>(difference);
    borrow = static_cast<Limb>(difference >> kLimbBits) & 1;
  }
  return borrow;
}

bool is_less(ConstLimbs a, ConstLimbs b) {
  return std::lexicographical_compare(a.rbegin(), a.rend(), b.rbegin(), b.rend());
}

}  // namespace

void multiply_limbs(ConstLimbs a, ConstLimbs b, Limbs product) {
  if (a.size() < b.size()) std::swap(a, b);
  const Multiplier multiplier;
  std::fill_n(product.begin(), a.size(), 0);
  for (size_t i = 0; i < b.size(); i++) product[i + a.size()] = multiplier.add_multiple(&product[i], a, b[i]);
}

// Each product of two different limbs is made once, and doubled.
void square_limbs(ConstLimbs a, Limbs product) {
  const Multiplier multiplier;
  std::fill(product.begin(), product.end(), 0);
  for (size_t i = 0; i + 1 < a.size(); i++) {
    product[i + a.size()] = multiplier.add_multiple(&product[2 * i + 1], a.subspan(i + 1), a[i]);
  }
  Wide carry = 0;
  auto double_and_add = [&](Limb& limb, Limb addend) {
    carry += Wide{limb} * 2 + addend;
    limb = static_cast<Limb>(carry);
    carry >>= kLimbBits;
  };
  for (size_t i = 0; i < a.size(); i++) {
    const Wide square = Wide{a[i]} * a[i];
    double_and_add(product[2 * i], static_cast<Limb>(square));
    double_and_add(product[2 * i + 1], static_cast<Limb>(square >> kLimbBits));
  }
}

// Each step adds the multiple of the modulus that clears the lowest limb. After Montgomery, "Modular multiplication
// without trial division", 1985.
Limbs montgomery_reduce(Limbs value, ConstLimbs modulus, Limb inverse) {
  const Multiplier multiplier;
  const Limbs result = value.last(modulus.size());
  Limb overflow = 0;
  for (size_t i = 0; i < modulus.size(); i++) {
    const Limb carry = multiplier.add_multiple(&value[i], modulus, value[i] * inverse);
    const Wide total = Wide{result[i]} + carry + overflow;
    result[i] = static_cast<Limb>(total);
    overflow = static_cast<Limb>(total >> kLimbBits);
  }
  while (overflow != 0 || !is_less(result, modulus)) overflow -= subtract(result, modulus);
  return result;
}

}  // namespace minispot::kernels
