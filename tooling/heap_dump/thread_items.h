// The threads' stacks and the roots of a heap dump.
#pragma once

#include <unordered_map>

#include "tooling/heap_dump/symbols.h"

namespace minispot {
class Object;
}

namespace minispot::hprof {

// By java.lang.Thread, from 1.
using ThreadSerials = std::unordered_map<const Object*, uint32_t>;

// After `declare_classes`, and before the first item.
ThreadSerials write_stacks(Writer& out, Symbols& symbols);

void write_roots(Writer& out, const ThreadSerials& threads);

}  // namespace minispot::hprof
