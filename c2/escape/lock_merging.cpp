// Merges the locks of one object.
//
//     synchronized (o) { synchronized (o) { a(); } }         =>  synchronized (o) { a(); }
//     synchronized (o) { x++; }  synchronized (o) { y++; }   =>  synchronized (o) { x++; y++; }
//
// The frame states within a nested lock still list it, as an ElidedLock. Adjacent locks merge only where no frame
// state lies between them, since that one would not list the lock that is now held.
//
// Needs: no Checkpoints. Reports: each lock that it removes. After HotSpot's nested locks and lock coarsening.
#include <algorithm>
#include <unordered_set>

#include "base/flags.h"
#include "c2/escape/escape_events.h"
#include "c2/ir/frame_state.h"
#include "c2/passes.h"

namespace minispot::c2 {
namespace {

bool acts_on(const Node* node, Op op, const Node* object) { return node->is(op) && node->in(0)->unwrapped() == object; }

// How often the frames of `state` have really locked `object`.
size_t times_held(const Node* state, const Node* object) {
  size_t count = 0;
  for (; state != nullptr; state = FrameState(state).caller()) {
    for (Node* monitor : FrameState(state).monitors()) count += monitor->unwrapped() == object ? 1 : 0;
  }
  return count;
}

// `state` with the newest real lock of `object` elided.
Node* elide_newest(Graph& graph, Node* state, Node* object) {
  const FrameState frame(state);
  std::vector<Node*> inputs(state->inputs().begin(), state->inputs().end());
  for (size_t i = frame.first_scalar_object(); i-- > frame.first_monitor();) {
    if (inputs[i]->unwrapped() != object) continue;
    inputs[i] = graph.make_typed(Op::ElidedLock, object->type, {object});
    return graph.copy(state, inputs);
  }
  inputs[FrameState::kCaller] = elide_newest(graph, frame.caller(), object);
  return graph.copy(state, inputs);
}

// What lies between a MonitorEnter and its exits.
struct LockedRegion {
  std::vector<Node*> exits;
  std::vector<Node*> with_state;
};

// None if the region has another way in, or if it locks the object once more: that lock goes first.
std::optional<LockedRegion> region_of(const Node* enter) {
  const Node* object = enter->in(0)->unwrapped();
  const size_t held = times_held(enter->state(), object);
  LockedRegion region;
  std::unordered_set<const Block*> seen;
  std::vector<Node*> pending = {enter->next};
  while (!pending.empty()) {
    Node* node = pending.back();
    pending.pop_back();
    if (acts_on(node, Op::MonitorExit, object)) {
      region.exits.push_back(node);
      continue;
    }
    if (node->is(Op::Unwind, Op::Return)) return std::nullopt;
    if (node->has(kHasState)) {
      if (times_held(node->state(), object) != held) return std::nullopt;
      region.with_state.push_back(node);
    }
    if (node->next != nullptr) {
      pending.push_back(node->next);
      continue;
    }
    for (const Block* successor : node->block->successors) {
      if (successor == enter->block || !enter->block->dominates(successor)) return std::nullopt;
      if (seen.insert(successor).second) pending.push_back(successor->first);
    }
  }
  return region;
}

bool remove_if_nested(Graph& graph, Node* enter) {
  Node* object = enter->in(0)->unwrapped();
  if (times_held(enter->state(), object) < 2) return false;
  const std::optional<LockedRegion> region = region_of(enter);
  if (!region) return false;
  for (Node* node : region->with_state) {
    graph.set_input(node, node->input_count() - 1, elide_newest(graph, node->state(), object));
  }
  report_lock(LockEliminated::Why::Nested, object->type.klass, enter);
  for (Node* exit : region->exits) graph.remove(exit);
  graph.remove(enter);
  return true;
}

bool remove_if_adjacent(Graph& graph, Node* enter) {
  const Node* object = enter->in(0)->unwrapped();
  for (Node* node = enter->previous; node != nullptr && !node->has(kHasState); node = node->previous) {
    if (!acts_on(node, Op::MonitorExit, object)) continue;
    report_lock(LockEliminated::Why::Coarsened, object->type.klass, enter);
    graph.remove(node);
    graph.remove(enter);
    return true;
  }
  return false;
}

}  // namespace

bool merge_locks(Compilation& compilation) {
  if (!flags.EliminateLocks) return false;
  Graph& graph = compilation.graph;
  const std::vector<Node*> enters = graph.find_all({Op::MonitorEnter});
  bool changed = false;
  // Inner locks come later in the order, and have to go first.
  std::for_each(enters.rbegin(), enters.rend(), [&](Node* enter) { changed |= remove_if_nested(graph, enter); });
  for (Node* enter : enters) changed |= !enter->is_dead() && remove_if_adjacent(graph, enter);
  return changed;
}

}  // namespace minispot::c2
