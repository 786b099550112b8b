#include "runtime/code/perf_map.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "base/address_space.h"
#include "base/flags.h"
#include "base/print.h"
#include "runtime/classes/method.h"
#include "runtime/code/compiled_method.h"

namespace minispot {

std::string describe(const CodeBlob& blob) {
  if (blob.kind != BlobKind::Compiled) return std::string(blob.name);
  const auto& code = static_cast<const CompiledMethod&>(blob);
  const std::string osr = code.is_osr() ? fmt::format(" @ {}", code.osr_bci) : "";
  return fmt::format("{}{} [tier {}]", code.body->method->log_name(), osr, code.level);
}

void add_to_perf_map(const CodeBlob& blob) {
  if (!flags.PerfMap) return;
  static std::FILE* const file = std::fopen(fmt::format("/tmp/perf-{}.map", getpid()).c_str(), "we");
  if (file == nullptr) return;
  print_to(file, "{:x} {:x} {}\n", low_address(blob.code), blob.instructions_size, describe(blob));
  std::fflush(file);
}

}  // namespace minispot
