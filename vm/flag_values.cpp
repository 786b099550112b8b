#include "vm/flag_values.h"

#include <algorithm>
#include <bit>

#include "vm/option_parser.h"
#include "vm/thresholds.h"

namespace minispot {
namespace {

constexpr int64_t kNoMaximum = INT64_MAX;

struct FlagRange {
  std::string_view name;
  int64_t min;
  int64_t max = kNoMaximum;
  bool is_power_of_two = false;
};

constexpr FlagRange kFlagRanges[] = {
    {"CICompilerCount", 1},
    {"HeapDumpGzipLevel", 0, 9},
    {"MinHeapFreeRatio", 0, 100},
    {"MaxHeapFreeRatio", 0, 100},
    {"ReservedCodeCacheSize", 0, 2 * kGiB},
    // These change nothing.
    {"ObjectAlignmentInBytes", 8, 256, true},
    {"SurvivorRatio", 1},
    {"TargetSurvivorRatio", 0, 100},
    {"MaxTenuringThreshold", 0, 16},
    {"InitiatingHeapOccupancyPercent", 0, 100},
};

const FlagRange* range_of(std::string_view name) {
  const auto* found = std::ranges::find(kFlagRanges, name, &FlagRange::name);
  return found != std::end(kFlagRanges) ? found : nullptr;
}

[[noreturn]] void reject_number(std::string_view name, std::string_view text) {
  option_error(
      "Improperly specified VM option '{}={}': the value must be a number, and a negative one is outside the allowed "
      "range",
      name, text);
}

}  // namespace

int64_t parse_flag_integer(std::string_view name, std::string_view text) {
  const std::optional<uint64_t> number = parse_size(text);
  if (!number) reject_number(name, text);
  return static_cast<int64_t>(*number);
}

double parse_flag_real(std::string_view name, std::string_view text) {
  const std::optional<double> number = parse_real(std::string(text));
  if (!number || *number < 0) reject_number(name, text);
  return *number;
}

bool has_range(std::string_view name) { return range_of(name) != nullptr; }

void check_range(std::string_view name, int64_t value) {
  const FlagRange* range = range_of(name);
  if (range == nullptr) return;
  if (value < range->min && range->max == kNoMaximum) {
    option_error("{} ({}) must be at least {}", name, value, range->min);
  }
  if (value < range->min || value > range->max) {
    option_error("Invalid {}={}: it is outside the allowed range, {} to {}", name, value, range->min, range->max);
  }
  if (range->is_power_of_two && !std::has_single_bit(static_cast<uint64_t>(value))) {
    option_error("{} ({}) must be power of 2", name, value);
  }
}

void check_flags_agree(const Flags& values) {
  if (values.MinHeapFreeRatio > values.MaxHeapFreeRatio) {
    option_error("MinHeapFreeRatio ({}) must be less than or equal to MaxHeapFreeRatio ({})", values.MinHeapFreeRatio,
                 values.MaxHeapFreeRatio);
  }
  const bool runs_both_compilers = values.UseCompiler && is_tiered(values) && values.TieredStopAtLevel == 4;
  if (values.CICompilerCount == 1 && runs_both_compilers) {
    option_error("CICompilerCount (1) must be at least 2: a thread for each compiler");
  }
}

}  // namespace minispot
