// The memory in which jps and jstat read a VM's counters: version 2 of the format of the JDK's jvmstat.
//
//     prologue | entry | entry | … | zeros
//     entry:   header | name | padding | a long, or a text of a fixed capacity
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace minispot {

// As jdk.internal.perf.Perf numbers them.
enum class Units : uint8_t { None = 1, Bytes, Ticks, Events, Text, Hertz };
enum class Variability : uint8_t { Constant = 1, Monotonic, Variable };

// A tick is a nanosecond of uptime.
inline constexpr int64_t kTicksPerSecond = 1'000'000'000;

// Readers look while it is written. There is one writer at a time.
class CounterLayout {
 public:
  // `memory` is all zeros.
  explicit CounterLayout(std::span<std::byte> memory);

  // Returns where the value goes, which is empty if there is no room. It stays as large as the first.
  std::span<std::byte> add(std::string_view name, Units units, Variability variability,
                           std::span<const std::byte> first_value);
  // Readers wait for this.
  void declare_ready();
  std::span<std::byte> memory() const { return memory_; }

 private:
  std::span<std::byte> memory_;
};

}  // namespace minispot
