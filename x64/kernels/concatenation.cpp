#include "x64/kernels/concatenation.h"

#include <array>
#include <bit>

#include "x64/kernels/bytes.h"
#include "x64/kernels/wide_loops.h"

namespace minispot::kernels {
namespace {

constexpr auto kPowersOfTen = [] {
  std::array<uint64_t, 20> powers = {1};
  for (size_t i = 1; i < powers.size(); i++) powers[i] = 10 * powers[i - 1];
  return powers;
}();

uint64_t magnitude_of(int64_t number) { return number < 0 ? -static_cast<uint64_t>(number) : number; }

template <typename Letter>
void put_before(Letter* end, int64_t number) {
  uint64_t rest = magnitude_of(number);
  do {
    *--end = static_cast<Letter>('0' + rest % 10);
  } while ((rest /= 10) != 0);
  if (number < 0) end[-1] = '-';
}

}  // namespace

void put_text(uint8_t* string, int32_t coder, int32_t at, const uint8_t* text, int32_t text_coder, int32_t letters) {
  if (coder == text_coder) return copy_elements(string + (at << coder), text, letters << coder);
  char16_t* chars = reinterpret_cast<char16_t*>(string) + at;
  for (int64_t i = wide::suits(letters) ? wide::inflate(text, chars, 0, letters) : 0; i < letters; i++)
    chars[i] = text[i];
}

// A bit is 1233 / 4096 of a digit, which leaves two lengths to choose from.
int32_t decimal_length(int64_t number) {
  const uint64_t magnitude = magnitude_of(number) | 1;
  const int shorter = static_cast<int>(std::bit_width(magnitude)) * 1233 / 4096;
  return shorter + (magnitude >= kPowersOfTen[shorter] ? 1 : 0) + (number < 0 ? 1 : 0);
}

void put_decimal(uint8_t* string, int32_t coder, int32_t end, int64_t number) {
  coder == 0 ? put_before(string + end, number) : put_before(reinterpret_cast<char16_t*>(string) + end, number);
}

}  // namespace minispot::kernels
