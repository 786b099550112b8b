#include "runtime/code/compile_totals.h"

#include <mutex>

#include "runtime/classes/class.h"

namespace minispot {
namespace {

std::mutex compile_totals_mutex;
CompileTotals totals_so_far;

}  // namespace

void count_compilation(const Method& method, bool is_osr, CompileFinished::Outcome outcome) {
  using enum CompileFinished::Outcome;
  const std::lock_guard lock(compile_totals_mutex);
  if (outcome == Outdated) {
    totals_so_far.outdated++;
    return;
  }
  (outcome == Installed ? totals_so_far.installed : totals_so_far.declined)++;
  CompileTotals::Latest& latest = outcome == Installed ? totals_so_far.last_installed : totals_so_far.last_declined;
  latest.kind = is_osr ? CompileTotals::kOsr : CompileTotals::kNormal;
  latest.method.assign(method.holder->name).append(" ").append(method.name);
  latest.bytecodes = method.body().code.length;
}

CompileTotals compile_totals() {
  const std::lock_guard lock(compile_totals_mutex);
  return totals_so_far;
}

}  // namespace minispot
