// The VM's own counters, under the names that HotSpot's tools look for.
#pragma once

#include <vector>

#include "tooling/counters/counter_layout.h"

namespace minispot {

// Writes values in the same order each time, so that only the first round has to deal with names.
class CounterRound {
 public:
  using Places = std::vector<std::span<std::byte>>;

  CounterRound(CounterLayout& layout, Places& places) : layout_(layout), places_(places) {}

  // A name is `prefix` and `rest`.
  void number(std::string_view prefix, std::string_view rest, Units units, Variability variability, int64_t value);
  // It is cut to `capacity` characters.
  void text(std::string_view name, std::string_view value, size_t capacity);

 private:
  CounterLayout& layout_;
  Places& places_;
  size_t next_ = 0;
};

void add_constant_counters(CounterLayout& layout);
// The caller of these two is Running, or has stopped the world. The first is quick enough to follow each collection.
void write_heap_counters(CounterRound round);
void write_other_counters(CounterRound round);

}  // namespace minispot
