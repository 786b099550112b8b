#include "c2/lower/lower.h"

#include "c2/ir/features.h"
#include "c2/lower/addressing.h"
#include "c2/lower/block_layout.h"
#include "c2/lower/schedule.h"
#include "c2/lower/selector.h"
#include "c2/lower/split_values.h"
#include "jit/backend.h"

namespace minispot::c2 {

CompileResult lower_and_install(Compilation& compilation) {
  Graph& graph = compilation.graph;
  graph.analyze();
  expose_base_registers(graph);
  Schedule schedule(graph);
  if (is_on(Feature::Sinking) && split_values(graph, schedule)) schedule = Schedule(graph);
  lir::Graph code(compilation.arena);
  code.has_scoped_access = compilation.has_scoped_access;
  InstructionSelector(compilation, code).run(schedule, lay_out_blocks(graph));
  return generate_code(compilation.request, code, graph.heap(), graph.assumptions());
}

}  // namespace minispot::c2
