// Runs a worklist over the values. It ends because each rule of c2/ir/fold.h moves toward a simpler form, and because
// a phi's type, the only one that can feed on itself, is narrowed a bounded number of times.
#include "c2/opt/fold_values.h"

#include <algorithm>

#include "c2/ir/fold.h"
#include "c2/ir/object_layout.h"
#include "c2/parse/builder.h"
#include "runtime/classes/class.h"

namespace minispot::c2 {
namespace {

// A phi can only hold what some other kind of node gave. Starting from nothing finds that even for cycles of phis.
class PhiTypes {
 public:
  explicit PhiTypes(const Graph& graph) {
    for (const Block* block : graph.blocks()) phis_.insert(phis_.end(), block->phis.begin(), block->phis.end());
    types_.reserve(phis_.size());
    for (bool changed = true; changed;) {
      changed = false;
      for (const Node* phi : phis_) changed |= widen(phi);
    }
  }

  std::span<Node* const> phis() const { return phis_; }

  std::optional<Type> of(const Node* value) const {
    if (value->is(Op::Phi)) {
      const auto found = types_.find(value);
      return found != types_.end() ? std::optional(found->second) : std::nullopt;
    }
    if (!value->is(Op::Pi)) return value->type;
    const std::optional<Type> inner = of(value->in(0));
    return inner ? std::optional(inner->intersect(value->type)) : std::nullopt;
  }

 private:
  bool widen(const Node* phi) {
    const std::optional<Type> before = of(phi);
    std::optional<Type> type = before;
    for (const Node* input : phi->inputs()) {
      const std::optional<Type> given = of(input);
      if (!given || given->is_empty() || (type && type->contains(*given))) continue;
      type = type ? type->unite(*given) : *given;
    }
    if (type == before) return false;
    types_[phi] = *type;
    return true;
  }

  std::vector<Node*> phis_;
  std::unordered_map<const Node*, Type> types_;
};

class ValueFolder {
 public:
  explicit ValueFolder(Graph& graph) : graph_(graph) {}

  void run() {
    for (Node* node : graph_.recent_nodes()) {
      if (!node->is_numbered()) enqueue(node);
      // A pass may have narrowed its type.
      if (node->is(Op::Phi) && node->block->is_loop_header()) note_change(node);
    }
    if (!graph_.loops().empty()) type_phi_cycles();
    for (size_t next = 0; next < pending_.size(); next++) {
      Node* node = pending_[next];
      marks_[node->id].is_pending = false;
      if (!node->is_dead()) fold(node);
      if (next + 1 < pending_.size()) continue;
      for (const Node* changed : std::exchange(changed_, {})) enqueue_distant_readers(changed);
    }
  }

 private:
  static constexpr uint8_t kMaxPhiNarrowings = 4;

  struct Marks {
    bool is_pending = false;
    uint8_t narrowings = 0;
  };

  static bool may_fold(const Node* node) {
    if (node->is_dead() || node->is_constant()) return false;
    if (!node->has(kFixed | kUnique)) return true;
    return node->is(Op::Phi, Op::LoadField, Op::LoadElement, Op::NewArray);
  }

  void enqueue(Node* node) {
    if (!may_fold(node)) return;
    if (node->id >= marks_.size()) marks_.resize(graph_.node_limit());
    if (!std::exchange(marks_[node->id].is_pending, true)) pending_.push_back(node);
  }

  void enqueue_users(const Node* node) {
    for (Node* user : node->uses()) enqueue(user);
  }

  // Of its type or its inputs.
  void note_change(const Node* node) {
    enqueue_users(node);
    changed_.push_back(node);
  }

  // Whether some rule for a user of this node reads the type or the inputs of the node's own input.
  static bool is_seen_through(const Node* node) {
    return node->is(Op::Pi, Op::And, Op::Or, Op::Shl, Op::UShr, Op::Convert, Op::Equal, Op::Min);
  }

  void enqueue_distant_readers(const Node* changed) {
    for (const Node* user : changed->uses()) {
      if (is_seen_through(user)) enqueue_users(user);
      if (user->is(Op::Pi)) enqueue_distant_readers(user);
    }
  }

  void replace(Node* node, Node* replacement) {
    enqueue_users(node);
    graph_.replace(node, replacement);
  }

  void narrow(Node* node, const Type& type) {
    const Type both = node->type.intersect(type);
    if (both.is_empty() || both.contains(node->type)) return;
    node->type = both;
    note_change(node);
  }

  void type_phi_cycles() {
    const PhiTypes types(graph_);
    for (Node* phi : types.phis()) {
      if (const std::optional<Type> type = types.of(phi)) narrow(phi, *type);
    }
  }

  void fold(Node* node) {
    switch (node->op) {
      case Op::Phi: return fold_phi(node);
      case Op::LoadField: return fold_load(node, fold_field_load(graph_, node->in(0), *node->memory().field));
      case Op::LoadElement: return fold_element(node);
      case Op::NewArray:
        if (Class* klass = node->in(0)->constant_class()) narrow(node, Type::exactly(klass));
        return;
      default: return fold_pure(node);
    }
  }

  void fold_pure(Node* node) {
    const Type old_type = node->type;
    const bool was_rewired = !node->is_numbered();
    Node* folded = graph_.refold(node);
    if (folded != node) return replace(node, folded);
    if (was_rewired || node->type != old_type) note_change(node);
  }

  void fold_load(Node* load, Node* known) {
    if (known != nullptr && known->kind() == load->kind() && !load->is_ordered()) replace(load, known);
  }

  void fold_element(Node* load) {
    const Class* klass = load->in(0)->type.klass;
    if (klass == nullptr || !klass->is_array()) return;
    if (Location::elements(klass->element->type) != load->memory().location) return;
    narrow(load, element_type_of(*klass));
    fold_load(load, fold_element_load(graph_, load->in(0), load->in(1)));
  }

  void fold_phi(Node* phi) {
    if (Node* same = only_value_of(phi)) return replace(phi, same);
    if (Node* twin = twin_of(phi)) {
      narrow(twin, phi->type);
      return replace(phi, twin);
    }
    if (marks_[phi->id].narrowings == kMaxPhiNarrowings) return;
    const Type before = phi->type;
    Type type = phi->in(0)->type;
    for (const Node* input : phi->inputs().subspan(1)) type = type.unite(input->type);
    narrow(phi, type);
    if (phi->type != before) marks_[phi->id].narrowings++;
  }

  Node* only_value_of(Node* phi) {
    const Node* first = phi->in(0)->unwrapped();
    for (Node* input : phi->inputs()) {
      if (input->unwrapped() != first && input->unwrapped() != phi) return nullptr;
    }
    return phi->block->is_loop_header() ? phi->in(Loop::kEntry) : merge_values(graph_, phi->block, phi->inputs());
  }

  static Node* twin_of(const Node* phi) {
    const auto variable = std::ranges::find_if(phi->inputs(), [](const Node* input) { return !input->is_constant(); });
    const std::span<Node* const> others = variable != phi->inputs().end() ? (*variable)->uses() : phi->block->phis;
    for (Node* other : others) {
      const bool is_neighbour = other != phi && other->is(Op::Phi) && other->block == phi->block;
      if (is_neighbour && std::ranges::equal(other->inputs(), phi->inputs())) return other;
    }
    return nullptr;
  }

  Graph& graph_;
  std::vector<Node*> pending_;
  std::vector<const Node*> changed_;  // since the worklist was last empty
  std::vector<Marks> marks_;
};

}  // namespace

void fold_values(Graph& graph) { ValueFolder(graph).run(); }

}  // namespace minispot::c2
