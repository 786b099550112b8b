#include "tooling/counters/counter_layout.h"

#include <algorithm>
#include <atomic>

#include "base/sizes.h"
#include "runtime/statistics.h"

namespace minispot {
namespace {

struct CounterPrologue {
  uint8_t magic[4] = {0xca, 0xfe, 0xc0, 0xc0};
  uint8_t is_little_endian = 1;
  uint8_t major_version = 2;
  uint8_t minor_version = 0;
  std::atomic<uint8_t> is_ready = 0;
  uint32_t used_bytes = sizeof(CounterPrologue);
  uint32_t overflowed_bytes = 0;
  int64_t ticks_at_last_entry = 0;
  uint32_t first_entry_offset = sizeof(CounterPrologue);
  std::atomic<uint32_t> entry_count = 0;
};
static_assert(sizeof(CounterPrologue) == 32);

struct CounterHeader {
  std::atomic<uint32_t> entry_size;  // Readers stop at 0.
  uint32_t name_offset;
  uint32_t text_capacity;
  char type;
  uint8_t is_supported;  // The names that every VM should have begin with "java.".
  Units units;
  Variability variability;
  uint32_t value_offset;
};
static_assert(sizeof(CounterHeader) == 20);

CounterPrologue& prologue_of(std::span<std::byte> memory) { return *reinterpret_cast<CounterPrologue*>(memory.data()); }

}  // namespace

CounterLayout::CounterLayout(std::span<std::byte> memory) : memory_(memory) { new (memory.data()) CounterPrologue; }

std::span<std::byte> CounterLayout::add(std::string_view name, Units units, Variability variability,
                                        std::span<const std::byte> first_value) {
  CounterPrologue& prologue = prologue_of(memory_);
  const size_t value_offset = align_up(sizeof(CounterHeader) + name.size() + 1, sizeof(int64_t));
  const size_t size = align_up(value_offset + first_value.size(), sizeof(int64_t));
  if (size > memory_.size() - prologue.used_bytes) {
    prologue.overflowed_bytes += size;
    return {};
  }
  const std::span<std::byte> entry = memory_.subspan(prologue.used_bytes, size);
  const bool is_text = units == Units::Text;
  auto* header =
      new (entry.data()) CounterHeader{.entry_size = 0,
                                       .name_offset = sizeof(CounterHeader),
                                       .text_capacity = is_text ? static_cast<uint32_t>(first_value.size()) : 0,
                                       .type = is_text ? 'B' : 'J',
                                       .is_supported = name.starts_with("java."),
                                       .units = units,
                                       .variability = variability,
                                       .value_offset = static_cast<uint32_t>(value_offset)};
  std::ranges::copy(name, reinterpret_cast<char*>(header + 1));
  std::ranges::copy(first_value, &entry[value_offset]);
  header->entry_size = size;
  prologue.used_bytes += size;
  prologue.ticks_at_last_entry = statistics.uptime_nanoseconds();
  prologue.entry_count++;
  return entry.subspan(value_offset, first_value.size());
}

void CounterLayout::declare_ready() { prologue_of(memory_).is_ready = 1; }

}  // namespace minispot
