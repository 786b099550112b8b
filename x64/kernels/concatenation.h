// The leaves with which C2's code fills a new string from its parts (c2/intrinsics/concatenation.cpp).
// A `coder` is String's: 0 for Latin-1, and 1 for UTF-16. `at` and `end` count letters.
#pragma once

#include <cstdint>

namespace minispot::kernels {

// A UTF-16 text goes only into a UTF-16 string.
void put_text(uint8_t* string, int32_t coder, int32_t at, const uint8_t* text, int32_t text_coder, int32_t letters);
int32_t decimal_length(int64_t number);
void put_decimal(uint8_t* string, int32_t coder, int32_t end, int64_t number);

}  // namespace minispot::kernels
