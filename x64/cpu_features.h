// What generated code may use beyond SSE2. The VM needs SSE4.2, the versions before it, and POPCNT.
#pragma once

namespace minispot {

struct CpuFeatures {
  bool sse42;
  bool avx;     // as limited by UseAVX
  bool avx2;    // as limited by UseAVX
  bool avx512;  // as limited by UseAVX; only where wide instructions do not slow the clock
  bool fma;
  bool f16c;
  bool bmi1;
  bool bmi2;
  bool lzcnt;
  bool adx;
  bool clmul;
  bool sha;
  bool aes;
  bool wide_crypto;  // AES and CLMUL in vectors of every width, as limited by UseAVX
  bool gfni;
  bool jump_erratum;  // Intel's Skylake family runs a jump slowly if it touches the end of a 32-byte window
};

// For a function that runs only if there is `avx512`: `[[FOR_AVX512]]`.
#define AVX512_PARTS "avx512f,avx512bw,avx512vl,avx512vbmi,avx512ifma,bmi2"
#define FOR_AVX512 gnu::target(AVX512_PARTS)

// The name of one that the VM cannot do without, or null.
const char* missing_cpu_feature();

CpuFeatures detect_cpu_features();

// Ask only after the flags are set. It is inline because kernels ask at every call.
inline const CpuFeatures& cpu_features() {
  static CpuFeatures features = detect_cpu_features();  // tests narrow it
  return features;
}

}  // namespace minispot
