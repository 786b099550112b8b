// What the interpreter's frame holds when on-stack replacement takes it over.
#pragma once

#include <optional>

#include "classfile/flow.h"

namespace minispot {
struct MethodBody;
}

namespace minispot::c1 {

struct OsrEntry {
  FrameShape shape;
  int monitor_count;               // with a synchronized method's own
  const MethodFlow* whole_method;  // as seen from its first instruction, so with its loops nested as written
};

// Nothing if the number of locks at `bci` depends on the path.
std::optional<OsrEntry> find_osr_entry(Arena& arena, const MethodBody& body, int bci);

}  // namespace minispot::c1
