// Gives an event back its type.
#pragma once

#include "base/optimizer_events.h"
#include "base/runtime_events.h"

namespace minispot {

template <typename Visit>
void visit_event(AnyEvent event, Visit visit) {
  switch (event.kind) {
    case EventKind::CompileStarted: return visit(event.as<CompileStarted>());
    case EventKind::CompileFinished: return visit(event.as<CompileFinished>());
    case EventKind::CodeRetired: return visit(event.as<CodeRetired>());
    case EventKind::LirAllocated: return visit(event.as<LirAllocated>());
    case EventKind::CodeEmitted: return visit(event.as<CodeEmitted>());
    case EventKind::InlineDecided: return visit(event.as<InlineDecided>());
    case EventKind::AllocationAnalyzed: return visit(event.as<AllocationAnalyzed>());
    case EventKind::LockEliminated: return visit(event.as<LockEliminated>());
    case EventKind::GraphAfterPass: return visit(event.as<GraphAfterPass>());
    case EventKind::Deoptimized: return visit(event.as<Deoptimized>());
    case EventKind::Collected: return visit(event.as<Collected>());
    case EventKind::BetsMade: return visit(event.as<BetsMade>());
    case EventKind::MethodCounted: return visit(event.as<MethodCounted>());
    case EventKind::ClassLoaded: return visit(event.as<ClassLoaded>());
    case EventKind::Sampled: return visit(event.as<Sampled>());
    case EventKind::Noted: return;  // Only -Xlog reads these.
  }
}

}  // namespace minispot
