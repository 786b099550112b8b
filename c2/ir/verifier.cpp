#include "c2/ir/verifier.h"

#include <algorithm>

#include "base/check.h"
#include "c2/ir/printer.h"

namespace minispot::c2 {
namespace {

class Verifier {
 public:
  Verifier(const Graph& graph, std::string_view pass)
      : graph_(graph), pass_(pass), points_(graph.node_limit()), use_counts_(graph.node_limit()) {}

  void run() {
    for (const Block* block : graph_.blocks()) check_shape(block);
    for (const Block* block : graph_.blocks()) {
      for (const Node* phi : block->phis) check_phi(phi);
      for (const Node* node : block->nodes()) check_fixed(node);
    }
    check_uses();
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

  void require(bool holds, const Node* node, std::string_view what) const {
    if (!holds) fatal("broken graph after {}: {}: {}\n{}", pass_, to_string(node), what, to_string(graph_));
  }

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
    require(phi->input_count() == predecessors.size(), phi, "needs one input for each predecessor");
    for (size_t i = 0; i < predecessors.size(); i++) {
      require(phi->in(i) != nullptr && phi->in(i)->kind() == phi->kind(), phi, "has an input of another kind");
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

  void check_inputs(const Node* node) const {
    const int expected = facts_of(node->op).inputs;
    require(expected == kMany || node->input_count() == static_cast<size_t>(expected), node, "wrong number of inputs");
    if (node->has(kHasState))
      require(node->state() != nullptr && node->state()->is(Op::FrameState), node, "has no state");
    if (node->is(Op::If) || node->is(Op::Guard) || node->is(Op::Select) || node->is(Op::Not)) {
      require(node->in(0)->has(kCondition) || node->in(0)->is_constant(), node, "needs a condition");
    }
    if (node->has(kCommutes) || node->is(Op::Sub) || node->is(Op::Less) || node->is(Op::Below)) {
      require(node->in(0)->kind() == node->in(1)->kind(), node, "has operands of different kinds");
    }
    if (node->is(Op::Pi)) require(node->in(1) != nullptr && node->in(1)->is_fixed(), node, "has no guard");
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

  const Graph& graph_;
  std::string_view pass_;
  std::vector<Point> points_;
  std::vector<size_t> use_counts_;
};

}  // namespace

void verify(const Graph& graph, std::string_view pass) { Verifier(graph, pass).run(); }

}  // namespace minispot::c2
