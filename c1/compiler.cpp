#include "c1/compiler.h"

#include "c1/osr_entry.h"
#include "c1/parser.h"
#include "jit/backend.h"
#include "jit/prepare/prepare.h"

namespace minispot::c1 {

CompileResult compile(const CompileRequest& request) {
  Compilation compilation(request);
  if (request.is_osr()) {
    const std::optional<OsrEntry> entry = find_osr_entry(compilation.arena, *request.body, request.osr_bci);
    if (!entry) return CompileResult::declined("unbalanced monitors");
    Parser(compilation).parse_from(*entry);
  } else {
    Parser(compilation).parse_method();
  }
  lir::move_cold_blocks_last(compilation.graph, 2 * kColdFrequency);
  return generate_code(request, compilation.graph, compilation.heap, compilation.assumptions);
}

}  // namespace minispot::c1
