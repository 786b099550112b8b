#include "c2/ir/verifier.h"

#include <algorithm>

#include "base/check.h"
#include "c2/ir/printer.h"

namespace minispot::c2 {
namespace {

struct Broken {
  std::string fault;
};

void require(bool holds, const Node* node, std::string_view what) {
  if (!holds) throw Broken{fmt::format("{}: {}", to_string(node), what)};
}

// All the input::Kinds that this input can pass for.
int kinds_of_input(const Node* user, size_t index) {
  const Node* value = user->in(index);
  if (value == nullptr) return input::OrNull;
  if (value->has(kDebugInfo)) return value->is(Op::FrameState) ? input::State : input::Described;
  if (value->is(Op::Guard, Op::Anchor)) return input::Guard;
  int kinds = 1 << static_cast<int>(value->kind());
  if (value->has(kCondition) || (value->is_constant() && value->kind() == Kind::Int)) kinds |= input::Condition;
  if (index > 0 && user->in(index - 1) != nullptr && user->in(index - 1)->kind() == value->kind()) kinds |= input::Same;
  const auto* access = std::get_if<MemoryAccess>(&user->payload);
  return access != nullptr && kind_of(access->type) == value->kind() ? kinds | input::Stored : kinds;
}

// Against its row of ops.h.
void check_inputs(const Node* node) {
  require(node->payload.suits(node->op), node, "has the payload of another operation");
  const auto& row = facts_of(node->op).inputs;
  const std::span<const uint16_t> wanted(std::begin(row), std::ranges::find(row, 0));
  size_t next = 0;
  for (const uint16_t kinds : wanted) {
    const ptrdiff_t count = (kinds & input::Many) != 0 ? std::ssize(node->inputs()) - std::ssize(wanted) + 1 : 1;
    for (ptrdiff_t i = 0; i < count; i++, next++) {
      require(next < node->input_count(), node, "has too few inputs");
      require((kinds_of_input(node, next) & kinds) != 0, node, "has an input of the wrong kind");
    }
  }
  require(next == node->input_count(), node, "has too many inputs");
}

class Verifier {
 public:
  explicit Verifier(Graph& graph) : graph_(graph), points_(graph.node_limit()), use_counts_(graph.node_limit()) {}

  void run() {
    for (const Block* block : graph_.blocks()) check_shape(block);
    for (const Block* block : graph_.blocks()) {
      for (const Node* phi : block->phis) check_phi(phi);
      for (const Node* node : block->nodes()) check_fixed(node);
    }
    check_uses();
    for (size_t i = 0; i < graph_.recent_nodes().size(); i++) check_folded(graph_.recent_nodes()[i]);
  }

 private:
  // Where a value becomes available.
  struct Point {
    const Block* block = nullptr;
    int position = 0;

    bool dominates(const Point& other) const {
      return block == other.block ? position <= other.position : block->dominates(other.block);
    }
  };

  static size_t successor_count(const Node* end) {
    switch (end->op) {
      case Op::Goto: return 1;
      case Op::If:
      case Op::Call: return 2;
      case Op::Switch: return end->block->successors.size();
      default: return 0;
    }
  }

  void check_shape(const Block* block) {
    GUARANTEE(block->last != nullptr);
    for (const Node* phi : block->phis) points_[phi->id] = {block, 0};
    int position = 0;
    for (const Node* node : block->nodes()) {
      require(node->block == block, node, "stands in another block than it names");
      require((node == block->last) == (node->has(kEnds) || node->has_exception_edge()), node,
              "misplaced end of block");
      points_[node->id] = {block, ++position};
    }
    require(block->successors.size() == successor_count(block->last), block->last, "wrong number of successors");
    for (const Block* successor : block->successors) {
      const auto& back = successor->predecessors;
      require(std::count(back.begin(), back.end(), block) == 1, block->last, "edge is not known at its other end");
    }
    if (block->last->has_exception_edge()) {
      require(block->successors[1]->first->is(Op::CaughtException), block->last, "the exception is not caught first");
    }
  }

  void check_phi(const Node* phi) {
    const auto& predecessors = phi->block->predecessors;
    check_inputs(phi);
    require(phi->input_count() == predecessors.size(), phi, "needs one input for each predecessor");
    for (size_t i = 0; i < predecessors.size(); i++) {
      require(phi->in(i)->kind() == phi->kind(), phi, "has an input of another kind");
      require(point_of(phi->in(i), phi).dominates({predecessors[i], INT32_MAX}), phi, "an input is not available");
    }
  }

  void check_fixed(const Node* node) {
    check_inputs(node);
    const Point before = {node->block, points_[node->id].position - 1};
    for (const Node* input : node->inputs()) {
      if (input != nullptr) require(point_of(input, node).dominates(before), node, "an input is not available");
    }
  }

  Point point_of(const Node* node, const Node* user) {
    require(!node->is_dead(), user, "uses a dead node");
    if (node->is_fixed()) {
      require(points_[node->id].block != nullptr, user, "uses a node that stands in no block");
      return node->has_exception_edge() ? Point{node->defining_block(), 0} : points_[node->id];
    }
    if (points_[node->id].block == nullptr) points_[node->id] = earliest_point(node);
    return points_[node->id];
  }

  Point earliest_point(const Node* node) {
    check_inputs(node);
    Point latest = {graph_.entry(), 0};
    for (const Node* input : node->inputs()) {
      if (input == nullptr) continue;
      const Point point = point_of(input, node);
      if (latest.dominates(point)) latest = point;
      require(point.dominates(latest), node, "its inputs are never available together");
    }
    return latest;
  }

  void check_uses() {
    for (uint32_t id = 0; id < graph_.node_limit(); id++) {
      if (graph_.node(id)->is_dead()) continue;
      for (const Node* input : graph_.node(id)->inputs()) {
        if (input != nullptr && !input->is_constant()) use_counts_[input->id]++;
      }
    }
    for (uint32_t id = 0; id < graph_.node_limit(); id++) {
      const Node* node = graph_.node(id);
      require(node->is_dead() || node->uses().size() == use_counts_[id], node, "its list of uses is wrong");
    }
  }

  // Loads are left out: whether they fold changes as the program runs.
  void check_folded(Node* node) {
    if (node->is_dead()) return;
    const auto is_no_other = [&](Node* it) {
      return it->unwrapped() == node->in(0)->unwrapped() || it->unwrapped() == node;
    };
    const bool is_needless_phi = node->is(Op::Phi) && std::ranges::all_of(node->inputs(), is_no_other);
    const bool is_test = node->is(Op::If, Op::Guard);
    const bool has_folding_condition = is_test && (node->in(0)->is_constant() || node->in(0)->is(Op::Not));
    require(!is_needless_phi && !has_folding_condition && !graph_.would_fold(node), node, "can still be folded");
  }

  Graph& graph_;
  std::vector<Point> points_;
  std::vector<size_t> use_counts_;
};

}  // namespace

std::string find_fault(Graph& graph) {
  try {
    Verifier(graph).run();
    return {};
  } catch (const Broken& broken) {
    return broken.fault;
  }
}

}  // namespace minispot::c2
