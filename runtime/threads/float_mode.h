// Java's arithmetic rounds to nearest, keeps subnormal numbers and never traps. Native code may have told the
// processor otherwise, in the register MXCSR, so the mode is checked wherever native code enters the VM or returns to
// it.
#pragma once

#include <cstdint>

namespace minispot {

inline constexpr uint32_t kJavaFloatMode = 0x1f80;
// The other bits only record what has happened.
inline constexpr uint32_t kFloatModeMask = 0xffc0;

class JavaFloatModeScope {
 public:
  JavaFloatModeScope() {
    if (is_foreign()) [[unlikely]]
      __builtin_ia32_ldmxcsr(kJavaFloatMode);
  }
  JavaFloatModeScope(const JavaFloatModeScope&) = delete;
  ~JavaFloatModeScope() {
    if (is_foreign()) [[unlikely]]
      __builtin_ia32_ldmxcsr(callers_);
  }

 private:
  bool is_foreign() const { return (callers_ & kFloatModeMask) != kJavaFloatMode; }

  uint32_t callers_ = __builtin_ia32_stmxcsr();
};

}  // namespace minispot
