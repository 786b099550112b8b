// What the parsers of one compilation share: that of the method itself, and one for each inlined call.
#pragma once

#include "c1/folder.h"
#include "c1/reference_facts.h"
#include "c1/value_table.h"
#include "jit/compilation.h"
#include "runtime/code/assumptions.h"

namespace minispot::c1 {

// Of a block that resolves, initializes or throws.
inline constexpr double kColdFrequency = 1e-3;

struct Compilation {
  explicit Compilation(const CompileRequest& asked) : request(asked) {}

  bool counts() const { return request.level >= 2; }
  bool profiles() const { return request.level == 3; }
  bool is_portable() const { return request.portable != nullptr; }

  const CompileRequest& request;
  Arena arena;
  HeapView heap;
  lir::Graph graph{arena};
  lir::Builder lir{graph};
  ValueTable table{lir};
  Folder fold{lir, table};
  ReferenceFacts facts{arena, heap, table, /*reads_declarations=*/!is_portable()};
  ArenaVector<Assumption> assumptions{arena};
  int inlined_bytes = 0;
};

}  // namespace minispot::c1
