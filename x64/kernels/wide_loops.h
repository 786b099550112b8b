// The middle of a long search or conversion, 32 bytes or more at a time. Each of these goes on from `at` for as long as
// nothing unusual is near, and returns how far it has come. The caller's own loop does the rest.
#pragma once

#include <cstdint>

#include "x64/cpu_features.h"

namespace minispot::kernels::wide {

inline bool suits(int64_t elements) { return elements >= 64 && cpu_features().avx2; }

int64_t skip_equal(const uint8_t* a, const uint8_t* b, int64_t at, int64_t end);
int64_t skip_equal(const uint8_t* a, const char16_t* b, int64_t at, int64_t end);
int64_t skip_others(const char16_t* text, char16_t wanted, int64_t at, int64_t end);
int64_t skip_positives(const int8_t* bytes, int64_t at, int64_t end);
int64_t inflate(const uint8_t* from, char16_t* to, int64_t at, int64_t end);
// `largest` is one less than a power of two.
int64_t narrow(const char16_t* from, uint8_t* to, char16_t largest, int64_t at, int64_t end);

}  // namespace minispot::kernels::wide
