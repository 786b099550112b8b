#include "jdk/management/writable_flags.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <variant>

#include "base/flags.h"
#include "runtime/memory/collection.h"
#include "runtime/threads/safepoint.h"

namespace minispot {
namespace {

struct WritableFlag {
  std::string_view name;
  std::variant<bool Flags::*, int64_t Flags::*, std::string Flags::*> member;
  int64_t most = 0;  // For a number, whose least is 0.
  std::atomic<bool> is_written = false;
};

constinit WritableFlag writable_flags[] = {
    {"HeapDumpAfterFullGC", &Flags::HeapDumpAfterFullGC},
    {"HeapDumpBeforeFullGC", &Flags::HeapDumpBeforeFullGC},
    {"HeapDumpGzipLevel", &Flags::HeapDumpGzipLevel, 9},
    {"HeapDumpOnOutOfMemoryError", &Flags::HeapDumpOnOutOfMemoryError},
    {"HeapDumpPath", &Flags::HeapDumpPath},
    {"MaxHeapFreeRatio", &Flags::MaxHeapFreeRatio, 100},
    {"MinHeapFreeRatio", &Flags::MinHeapFreeRatio, 100},
    {"PrintClassHistogram", &Flags::PrintClassHistogram},
    {"PrintConcurrentLocks", &Flags::PrintConcurrentLocks},
    {"ShowCodeDetailsInExceptionMessages", &Flags::ShowCodeDetailsInExceptionMessages},
};

WritableFlag* writable_flag(std::string_view name) {
  auto* found = std::ranges::find(writable_flags, name, &WritableFlag::name);
  return found != std::end(writable_flags) ? found : nullptr;
}

std::string assign_flag(const WritableFlag& /*flag*/, bool Flags::*member, std::string_view value) {
  const bool is_true = value == "true" || value == "1";
  if (!is_true && value != "false" && value != "0") return "flag value must be a boolean (1/0 or true/false)";
  flags.*member = is_true;
  return "";
}

std::string assign_flag(const WritableFlag& flag, int64_t Flags::*member, std::string_view value) {
  int64_t number = 0;
  const auto [end, error] = std::from_chars(value.begin(), value.end(), number);
  if (error != std::errc() || end != value.end()) return "flag value must be an integer";
  if (number < 0 || number > flag.most) {
    return fmt::format("{} error: must have value in range [0...{}]", flag.name, flag.most);
  }
  if (member == &Flags::MinHeapFreeRatio && number > flags.MaxHeapFreeRatio) {
    return fmt::format("{} error: value violates its flag's constraint: it must be at most MaxHeapFreeRatio ({})",
                       flag.name, flags.MaxHeapFreeRatio);
  }
  if (member == &Flags::MaxHeapFreeRatio && number < flags.MinHeapFreeRatio) {
    return fmt::format("{} error: value violates its flag's constraint: it must be at least MinHeapFreeRatio ({})",
                       flag.name, flags.MinHeapFreeRatio);
  }
  flags.*member = number;
  return "";
}

std::string assign_flag(const WritableFlag& /*flag*/, std::string Flags::*member, std::string_view value) {
  flags.*member = value;
  return "";
}

}  // namespace

Flags flags_in_effect() {
  Flags values = flags;
  values.MaxHeapSize = heap_usage().limit;
  return values;
}

bool is_writable_flag(std::string_view name) { return writable_flag(name) != nullptr; }
bool is_written_flag(std::string_view name) { return is_writable_flag(name) && writable_flag(name)->is_written; }

std::string write_flag(std::string_view name, std::string_view value) {
  WritableFlag& flag = *writable_flag(name);
  std::string fault;
  // So a Running thread may read any flag, even a text.
  stop_the_world(
      [&] { fault = std::visit([&](auto member) { return assign_flag(flag, member, value); }, flag.member); });
  if (!fault.empty()) return fault;
  flag.is_written = true;
  update_free_ratios();
  return "";
}

}  // namespace minispot
