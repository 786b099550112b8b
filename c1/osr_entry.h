// What the interpreter's frame holds when on-stack replacement takes it over.
#pragma once

#include <optional>

#include "classfile/flow.h"

namespace minispot {
struct Method;
}

namespace minispot::c1 {

struct OsrEntry {
  std::span<const BasicType> locals;  // as in FrameShape
  int monitor_count;                  // with a synchronized method's own
  const MethodFlow* whole_method;     // as seen from its first instruction, so with its loops nested as written
};

// Nothing if the operand stack is not empty at `bci`, or the number of locks there depends on the path.
std::optional<OsrEntry> find_osr_entry(Arena& arena, const Method& method, int bci);

}  // namespace minispot::c1
