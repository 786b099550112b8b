#include "x64/cpu_features.h"

#include "base/flags.h"

namespace minispot {

// The compiler's runtime has asked the processor already, and asking again is slow under a hypervisor.
CpuFeatures detect_cpu_features() {
  const bool avx = flags.UseAVX >= 1 && __builtin_cpu_supports("avx");
  const bool avx2 = flags.UseAVX >= 2 && __builtin_cpu_supports("avx2");
  return {
      .sse42 = __builtin_cpu_supports("sse4.2") != 0,
      .avx = avx,
      .avx2 = avx2,
      // These came with the first such processors, which all have the F, BW, DQ, VL and VBMI parts.
      .avx512 = flags.UseAVX >= 3 && __builtin_cpu_supports("avx512vbmi2") &&
                __builtin_cpu_supports("avx512vpopcntdq") && __builtin_cpu_supports("avx512ifma"),
      .fma = avx && __builtin_cpu_supports("fma"),
      .f16c = avx && __builtin_cpu_supports("f16c"),
      .bmi1 = avx && __builtin_cpu_supports("bmi"),
      .bmi2 = avx && __builtin_cpu_supports("bmi2"),
      .lzcnt = __builtin_cpu_supports("lzcnt") != 0,
      .adx = __builtin_cpu_supports("adx") != 0,
      .clmul = __builtin_cpu_supports("pclmul") != 0,
      .sha = __builtin_cpu_supports("sha") != 0,
      .aes = __builtin_cpu_supports("aes") != 0,
      .wide_crypto = avx2 && __builtin_cpu_supports("vaes") && __builtin_cpu_supports("vpclmulqdq"),
      .gfni = avx && __builtin_cpu_supports("gfni"),
      .jump_erratum = __builtin_cpu_is("skylake") || __builtin_cpu_is("skylake-avx512") ||
                      __builtin_cpu_is("cascadelake") || __builtin_cpu_is("cooperlake"),
  };
}

const char* missing_cpu_feature() {
  if (!__builtin_cpu_supports("ssse3")) return "SSSE3, which is part of x86-64-v2";
  if (!__builtin_cpu_supports("sse4.1")) return "SSE4.1, which is part of x86-64-v2";
  if (!__builtin_cpu_supports("sse4.2")) return "SSE4.2, which is part of x86-64-v2";
  return __builtin_cpu_supports("popcnt") ? nullptr : "POPCNT, which is part of x86-64-v2";
}

}  // namespace minispot
