// The texts and classes that other records name. Each gets a record of its own, ahead of those.
#pragma once

#include <string_view>
#include <unordered_map>

#include "tooling/heap_dump/hprof_writer.h"

namespace minispot {
struct Class;
}

namespace minispot::hprof {

// The serial number of the empty stack trace, which stands where the format wants to know where something was made.
inline constexpr uint32_t kNoTrace = 1;

class Symbols {
 public:
  explicit Symbols(Writer& out);

  // The first use of a text writes its record, so it cannot come in the middle of another. The text must last.
  Id text(std::string_view text);
  void add_class(const Class& klass);
  // 0 unless it has been added.
  uint32_t serial_of(const Class* klass) const;

 private:
  Writer& out_;
  std::unordered_map<std::string_view, Id> texts_;
  std::unordered_map<const Class*, uint32_t> classes_;
};

}  // namespace minispot::hprof
