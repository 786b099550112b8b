#include "c2/loops/reduction.h"

#include "c2/lower/selector.h"
#include "jit/vector_support.h"

namespace minispot::c2 {
namespace {

// Bounds the search for the phi in the expression that updates it.
constexpr int kMaxUpdateDepth = 6;

Op family_of(const Node* operation) { return operation->is(Op::Sub) ? Op::Add : operation->op; }

bool leads_to(Lanes& lanes, Node* node, const Node* phi, int depth = 0) {
  node = lanes.flattened(node);
  if (node == phi) return true;
  if (depth == kMaxUpdateDepth || node->is_fixed()) return false;
  return std::ranges::any_of(node->inputs(),
                             [&](Node* input) { return input != nullptr && leads_to(lanes, input, phi, depth + 1); });
}

// Any other use of the scalar phi fails, since Lanes does not know it.
class PartialResults {
 public:
  PartialResults(Graph& graph, Lanes& lanes, Node* scalar)
      : graph_(graph),
        lanes_(lanes),
        scalar_(scalar),
        lane_(basic_type_of(scalar->kind())),
        vector_(graph.create(Op::Phi, lanes.type(), {})) {}

  std::optional<Reduction> build() {
    Node* next = update(scalar_->in(Loop::kBack));
    if (next == nullptr || !op_) return std::nullopt;
    graph_.add_input(vector_, lanes_.broadcast(neutral_value(), lane_));
    graph_.add_input(vector_, next);
    return Reduction{scalar_, vector_, *op_};
  }

 private:
  Node* update(Node* node) {
    node = lanes_.flattened(node);
    if (node == scalar_) return vector_;
    if (!leads_to(lanes_, node, scalar_)) return nullptr;
    if (node->is(Op::Select))
      return update_by_choice(node->in(0), lanes_.flattened(node->in(1)), lanes_.flattened(node->in(2)));
    const std::optional<lir::Op> op = lir_op_of(family_of(node));
    if (!op || !lir::supports_reduction(*op, lane_) || op_.value_or(family_of(node)) != family_of(node)) return nullptr;
    op_ = family_of(node);
    const size_t gathering = node->has(kCommutes) && leads_to(lanes_, node->in(1), scalar_) ? 1 : 0;
    return lanes_.apply(node->op, lane_, {update(node->in(gathering)), lanes_.of(node->in(1 - gathering), lane_)});
  }

  // `c ? s + x : s` is `s + (c ? x : 0)`, where the next trip need not wait for the choice.
  Node* update_by_choice(Node* condition, Node* if_true, Node* if_false) {
    if (if_true == scalar_)
      return if_false == scalar_ ? vector_ : update_by_choice(graph_.negated(condition), if_false, if_true);
    for (int side : {0, 1}) {
      if (if_false != scalar_ || !if_true->is(Op::Add) || lanes_.flattened(if_true->in(side)) != scalar_) continue;
      Node* term = graph_.make(Op::Select, {condition, if_true->in(1 - side), graph_.zero(scalar_->kind())});
      return update(graph_.make(Op::Add, {scalar_, term}));
    }
    return lanes_.select(condition, lane_, update(if_true), update(if_false));
  }

  // For an operation that ignores repeats, the first value will do.
  Node* neutral_value() const {
    if (op_ == Op::Add || op_ == Op::Xor) return graph_.zero(scalar_->kind());
    return op_ == Op::Mul ? graph_.integer_constant(scalar_->kind(), 1) : scalar_->in(Loop::kEntry);
  }

  Graph& graph_;
  Lanes& lanes_;
  Node* scalar_;
  BasicType lane_;
  Node* vector_;
  std::optional<Op> op_;
};

std::optional<Reduction> sum_in_order(Graph& graph, Lanes& lanes, Node* scalar) {
  const Node* sum = scalar->in(Loop::kBack);
  if (!sum->is(Op::Add) || (sum->in(0) != scalar && sum->in(1) != scalar)) return std::nullopt;
  const BasicType lane = basic_type_of(scalar->kind());
  Node* terms = lanes.of(sum->in(sum->in(0) == scalar ? 1 : 0), lane);
  if (terms == nullptr) return std::nullopt;
  Node* phi = graph.create(Op::Phi, scalar->type, {scalar->in(Loop::kEntry)});
  graph.add_input(phi, graph.make_typed(Op::AddInOrder, scalar->type, {phi, terms}, lane));
  return Reduction{scalar, phi, Op::Add};
}

}  // namespace

std::optional<Reduction> Reduction::of(LoopValues& values, Lanes& lanes, Node* scalar_phi) {
  if (is_floating(scalar_phi->kind())) return sum_in_order(values.graph, lanes, scalar_phi);
  return is_integer(scalar_phi->kind()) ? PartialResults(values.graph, lanes, scalar_phi).build() : std::nullopt;
}

bool Reduction::finish(Graph& graph, Lanes& lanes) {
  const BasicType lane = basic_type_of(scalar->kind());
  if (is_floating(lane)) {
    result = phi;
    return lanes.fills_vector(lane);
  }
  // Beside longs or doubles, only the lower half of the ints means anything. Widening drops the rest.
  const BasicType whole = lanes.fills_vector(lane) ? lane : BasicType::Long;
  if (!lir::supports_reduction(*lir_op_of(op), whole)) return false;
  Node* gathered = graph.make_typed(Op::Reduce, Type::of(whole), {lanes.convert(phi, whole, lane)}, LaneOp{op, whole});
  result = graph.make(op, {scalar->in(Loop::kEntry), graph.convert(gathered, scalar->kind())});
  return true;
}

}  // namespace minispot::c2
