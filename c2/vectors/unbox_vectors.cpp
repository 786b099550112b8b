// Keeps the Vector API's values in registers. Each of its operations unboxes its operands and boxes its result.
//
//     for (...) sum = Box(Unbox(sum) + x);   return sum;      =>      for (...) lanes += x;   return Box(lanes);
//
// A phi that merges boxes gets a twin that merges their lanes; it is a bet that its other inputs are of their class.
// A box or such a phi is then dissolved if what needs a real object runs less often: each of those uses gets a box of
// its own, and frame states name the lanes. The API's classes are value-based, so a copy is as good as the original.
// Each box that is left becomes two allocations, and each unbox two loads.
//
// Needs: Checkpoints, and inlining done. Leaves: no BoxVector or UnboxVector.
#include <algorithm>
#include <map>
#include <set>

#include "c2/escape/virtual_heap.h"
#include "c2/ir/frame_state.h"
#include "c2/ir/object_layout.h"
#include "c2/passes.h"
#include "c2/vectors/species.h"
#include "runtime/classes/class.h"

namespace minispot::c2 {
namespace {

constexpr double kMostShareOfReboxing = 0.9;

// Of the object under any Pis.
void add_uses(Node* object, std::vector<UseSite>& found) {
  for (Node* user : std::set<Node*, ById>(object->uses().begin(), object->uses().end())) {
    if (user->is(Op::Pi)) {
      add_uses(user, found);
      continue;
    }
    for (size_t i = 0; i < user->input_count(); i++) {
      if (user->in(i) == object) found.push_back({user, i});
    }
  }
}

// A box, or a phi that can be one.
struct Boxed {
  Species species;
  std::vector<UseSite> uses = {};
  Node* lanes = nullptr;
  bool is_dissolved = true;
};

class VectorUnboxing {
 public:
  VectorUnboxing(Graph& graph, bool may_guard) : graph_(graph), may_guard_(may_guard) {
    for (Node* box : graph.find_all({Op::BoxVector})) add(box, Species(box));
    const auto cannot_be_boxed = [&](const auto& entry) { return !has_fit_inputs(entry.first, entry.second.species); };
    while (std::erase_if(values_, cannot_be_boxed) != 0) {
    }
  }

  // Returns whether any input of a phi needed a guard.
  bool guard_inputs() {
    bool has_guarded = false;
    for_each_foreign_input([&](const UseSite& use, const Species& species) {
      Node* input = use.value();
      const Type type = species.object_type();
      if (type.contains(input->type)) return;
      Node* guard = graph_.create_before(use.position(), Op::Guard, {},
                                         {graph_.has_type(input, type), state_before(use.position())},
                                         Expectation{TrapReason::ClassCheck});
      graph_.set_input(use.user, use.index, graph_.pi(input, guard, type));
      has_guarded = true;
    });
    return has_guarded;
  }

  void run() {
    choose_what_dissolves();
    add_phis_of_lanes();
    for (auto& [value, boxed] : values_) {
      if (boxed.is_dissolved) dissolve(value, boxed);
    }
    for (Node* unbox : graph_.find_all({Op::UnboxVector})) {
      const Boxed* boxed = find(unbox->in(0));
      if (boxed == nullptr || boxed->species.klass != Species(unbox).klass) continue;
      // A box's lanes may have been an unbox that is replaced by now.
      const Node* object = unbox->in(0)->unwrapped();
      graph_.replace(unbox, object->is(Op::Phi) ? boxed->lanes : object->in(0));
    }
  }

 private:
  void add(Node* first, const Species& species) {
    for (std::vector<Node*> pending = {first}; !pending.empty();) {
      Node* value = pending.back();
      pending.pop_back();
      const auto [entry, is_new] = values_.try_emplace(value, species);
      if (!is_new) continue;
      add_uses(value, entry->second.uses);
      for (const UseSite& use : entry->second.uses) {
        if (use.user->is(Op::Phi)) pending.push_back(use.user);
      }
    }
  }

  Boxed* find(Node* value) {
    const auto found = values_.find(value->unwrapped());
    return found != values_.end() ? &found->second : nullptr;
  }

  bool has_fit_inputs(Node* value, const Species& species) {
    for (size_t i = 0; value->is(Op::Phi) && i < value->input_count(); i++) {
      if (!is_fit({value, i}, species)) return false;
    }
    return true;
  }

  bool is_fit(const UseSite& use, const Species& species) {
    Node* input = use.value();
    if (const Boxed* boxed = find(input)) return boxed->species.klass == species.klass;
    if (species.object_type().contains(input->type)) return true;
    if (!may_guard_ || species.object_type().excludes(input->type)) return false;
    const Node* state = state_before(use.position());
    return state != nullptr && may_bet(state, TrapReason::ClassCheck);
  }

  template <typename Visit>
  void for_each_foreign_input(Visit visit) {
    for (const auto& [value, boxed] : values_) {
      for (size_t i = 0; value->is(Op::Phi) && i < value->input_count(); i++) {
        if (find(value->in(i)) == nullptr) visit(UseSite{value, i}, boxed.species);
      }
    }
  }

  bool needs_object(const UseSite& use) {
    if (use.user->has(kDebugInfo) || use.user->is(Op::UnboxVector)) return false;
    const Boxed* phi = use.user->is(Op::Phi) ? find(use.user) : nullptr;
    return phi == nullptr || !phi->is_dissolved;
  }

  bool can_dissolve(const Node* value, const Boxed& boxed) {
    double frequency = 0;
    for (const UseSite& use : boxed.uses) {
      if (!needs_object(use)) continue;
      const bool needs_identity = !use.user->is_fixed() || use.user->is_lock_operation();
      if (needs_identity || state_before(use.position()) == nullptr) return false;
      frequency += use.position()->block->frequency;
    }
    return frequency <= kMostShareOfReboxing * value->block->frequency;
  }

  // Ends because each round but the last gives one up.
  void choose_what_dissolves() {
    for (bool has_changed = true; std::exchange(has_changed, false);) {
      for (auto& [value, boxed] : values_) {
        if (!boxed.is_dissolved || can_dissolve(value, boxed)) continue;
        boxed.is_dissolved = false;
        has_changed = true;
      }
    }
  }

  void add_phis_of_lanes() {
    for (auto& [value, boxed] : values_) {
      const Type type = boxed.species.operations(graph_).type();
      boxed.lanes = value->is(Op::Phi) ? graph_.add_phi(value->block, type, {}) : value->in(0);
    }
    for (const auto& [value, boxed] : values_) {
      for (size_t i = 0; value->is(Op::Phi) && i < value->input_count(); i++)
        graph_.add_input(boxed.lanes, unboxed({value, i}, boxed));
    }
  }

  Node* unboxed(const UseSite& use, const Boxed& phi) {
    Node* input = use.value();
    if (const Boxed* boxed = find(input)) return boxed->lanes;
    return graph_.create_before(use.position(), Op::UnboxVector, phi.lanes->type, {input}, phi.species);
  }

  void dissolve(const Node* value, const Boxed& boxed) {
    const PositionScope scope(graph_, value);
    const Type type = boxed.species.object_type();
    Node* in_state = graph_.make_typed(Op::VectorInState, type, {boxed.lanes}, boxed.species);
    std::map<Node*, Node*, ById> box_before;
    for (const UseSite& use : boxed.uses) {
      if (use.user->has(kDebugInfo)) graph_.set_input(use.user, use.index, in_state);
      if (!needs_object(use)) continue;
      Node* at = use.position();
      Node*& box = box_before[at];
      if (box == nullptr)
        box = graph_.create_before(at, Op::BoxVector, type, {boxed.lanes, state_before(at)}, boxed.species);
      graph_.set_input(use.user, use.index, box);
    }
  }

  Graph& graph_;
  const bool may_guard_;
  std::map<Node*, Boxed, ById> values_;
};

// A few booleans are moved with the padding behind them.
MemoryAccess access_to_payload(const Species& species) {
  const BasicType element = species.is_mask() ? BasicType::Byte : species.lane;
  const int lanes = std::max<int>(species.lanes, kObjectAlignment / size_of(element));
  return {.location = Location::elements(element), .type = element, .is_immutable = true, .lanes = lanes};
}

Node* expand_box(Graph& graph, Node* box) {
  const Species species(box);
  const auto add = [&](Op op, const Type& type, Inputs inputs, const Payload& payload = {}) {
    return graph.create_before(box, op, type, inputs, payload);
  };
  Class& array_class = species.payload_class();
  Node* array =
      add(Op::NewArray, Type::exactly(&array_class),
          {graph.pointer_constant(&array_class), graph.int_constant(species.lanes), box->state()}, NewObject{});
  Node* lanes = species.is_mask() ? species.to_booleans(graph, box->in(0)) : box->in(0);
  add(Op::StoreVector, {}, {array, graph.int_constant(0), lanes}, access_to_payload(species));
  Node* object = add(Op::New, box->type, {graph.pointer_constant(species.klass), box->state()}, NewObject{});
  add(Op::StoreField, {}, {object, array}, field_access(&species.payload_field()));
  add(Op::Freeze, {}, {object});
  return object;
}

Node* expand_unbox(Graph& graph, Node* unbox) {
  const Species species(unbox);
  Node* array = graph.create_before(unbox, Op::LoadField, Type::exactly(&species.payload_class()), {unbox->in(0)},
                                    field_access(&species.payload_field()));
  const Type type = species.is_mask() ? species.type_of_booleans() : unbox->type;
  Node* lanes =
      graph.create_before(unbox, Op::LoadVector, type, {array, graph.int_constant(0)}, access_to_payload(species));
  return species.is_mask() ? species.from_booleans(graph, lanes) : lanes;
}

}  // namespace

bool unbox_vectors(Compilation& compilation) {
  Graph& graph = compilation.graph;
  if (graph.find_all({Op::BoxVector, Op::UnboxVector}).empty()) return false;
  // The guards give the phis exact types, and so the program's own tests of their classes fold.
  if (VectorUnboxing(graph, /*may_guard=*/true).guard_inputs()) simplify(compilation);
  VectorUnboxing(graph, /*may_guard=*/false).run();
  graph.remove_dead_nodes();
  for (Node* node : graph.find_all({Op::BoxVector, Op::UnboxVector})) {
    const PositionScope scope(graph, node);
    graph.replace(node, node->is(Op::BoxVector) ? expand_box(graph, node) : expand_unbox(graph, node));
  }
  return true;
}

}  // namespace minispot::c2
