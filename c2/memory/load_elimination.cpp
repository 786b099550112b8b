// Load elimination: replaces a load by the value that was last stored to its cell, or loaded from it.
//
//     o.a = x;                   o.a = x;
//     return o.a + p.b + p.b;    t = p.b; return x + t + t;
//
// One walk in reverse postorder carries what the cells are known to hold. A store forgets the cells that it may
// alias, and a safepoint those that the collector writes; a call, a lock and a volatile access forget all. What is
// known on every edge of a merge meets in a phi. So does a field that a loop writes, which then stays in a register
// from one trip to the next.
#include <algorithm>

#include "c2/ir/object_layout.h"
#include "c2/loops/loop_values.h"
#include "c2/memory/loop_writes.h"
#include "c2/passes.h"
#include "runtime/classes/class.h"

namespace minispot::c2 {
namespace {

// Bounds the time for each node. The oldest fact makes way.
constexpr size_t kMaxFacts = 128;
constexpr size_t kMaxZeroedFields = 12;

struct Fact {
  MemoryCell cell;
  Node* value;
  Field* field = nullptr;
  Node* holder = nullptr;  // of a field: the object, as it is known not to be null
};
using Facts = std::vector<Fact>;

const Fact* find(const Facts& facts, const MemoryCell& cell) {
  const auto found = std::ranges::find(facts, cell, &Fact::cell);
  return found == facts.end() ? nullptr : &*found;
}

void learn(Facts& facts, const Fact& fact) {
  if (facts.size() == kMaxFacts) facts.erase(facts.begin());
  facts.push_back(fact);
}

Fact fact_of(const Node* access, const MemoryCell& cell, Node* value) {
  return cell.index == nullptr ? Fact{cell, value, access->memory().field, access->in(0)} : Fact{cell, value};
}

class LoadElimination {
 public:
  explicit LoadElimination(Graph& graph)
      : graph_(graph), facts_after_(graph.blocks().size()), carried_(graph.blocks().size()) {}

  bool run() {
    for (Block* block : graph_.blocks()) {
      Facts& facts = facts_after_[block->order] = facts_into(block);
      for (Node* node : block->nodes()) visit(node, facts);
    }
    for (const Loop* loop : graph_.loops()) complete_carried_fields(*loop);
    if (!changed_) graph_.remove_dead_nodes();  // the phis that no load wanted
    return changed_;
  }

 private:
  Facts facts_into(Block* block) {
    if (block->predecessors.empty()) return {};
    if (block->is_loop_header()) return facts_into_loop(*block->loop);
    const Facts& first = facts_after_[block->predecessors[0]->order];
    if (block->predecessors.size() == 1) return first;
    Facts common;
    for (const Fact& fact : first) {
      if (const std::optional<Fact> merged = merge(fact, block)) common.push_back(*merged);
    }
    return common;
  }

  std::optional<Fact> merge(Fact fact, Block* block) {
    std::vector<Node*> values;
    Type type = fact.value->type;
    for (const Block* source : block->predecessors) {
      const Fact* other = find(facts_after_[source->order], fact.cell);
      if (other == nullptr) return std::nullopt;
      if (other->holder != fact.holder) fact.holder = nullptr;
      values.push_back(other->value);
      type = type.unite(other->value->type);
    }
    const bool is_one_value = std::count(values.begin(), values.end(), fact.value) == std::ssize(values);
    if (!is_one_value) fact.value = graph_.add_phi(block, type, values);
    return fact;
  }

  Facts facts_into_loop(const Loop& loop) {
    const LoopWrites writes(loop);
    if (writes.is_anything()) return {};
    Facts at_entry = facts_after_[loop.preheader()->order];
    load_updated_fields(loop, writes, at_entry);
    Facts facts;
    for (Fact fact : at_entry) {
      if (writes.includes(fact.cell)) {
        if (fact.holder == nullptr || !writes.has_no_alias_of(fact.cell)) continue;
        fact.value = graph_.add_phi(loop.header, type_in(*fact.field), {fact.value, fact.value});
        carried_[loop.header->order].push_back(fact);
      }
      facts.push_back(fact);
    }
    return facts;
  }

  // A field that every trip reads and some write is loaded before the loop, so that it can be carried round.
  void load_updated_fields(const Loop& loop, const LoopWrites& writes, Facts& facts) {
    LoopValues values(graph_, loop);
    for (const Block* block : loop.blocks) {
      if (!loop.runs_on_every_trip(block)) continue;
      for (const Node* node : block->nodes()) {
        const std::optional<MemoryCell> cell = node->is(Op::LoadField) ? MemoryCell::of(node) : std::nullopt;
        if (!cell || find(facts, *cell) != nullptr || !values.is_invariant(node->in(0))) continue;
        if (!writes.includes(*cell) || !writes.has_no_alias_of(*cell)) continue;
        Fact fact = fact_of(node, *cell, nullptr);
        fact.value = reload(fact, loop.preheader());
        learn(facts, fact);
      }
    }
  }

  void complete_carried_fields(const Loop& loop) {
    for (const Fact& carried : carried_[loop.header->order]) {
      Node* phi = carried.value;
      const Fact* at_latch = find(facts_after_[loop.latch()->order], carried.cell);
      graph_.set_input(phi, Loop::kBack, at_latch != nullptr ? at_latch->value : reload(carried, loop.latch()));
    }
  }

  Node* reload(const Fact& fact, Block* block) {
    return graph_.create_before(block->last, Op::LoadField, type_in(*fact.field), {fact.holder},
                                field_access(fact.field));
  }

  void visit(Node* node, Facts& facts) {
    if (const std::optional<MemoryCell> cell = MemoryCell::of(node)) {
      return node->has(kWrites) ? visit_store(node, *cell, facts) : visit_load(node, *cell, facts);
    }
    const Location written = node->writes();
    std::erase_if(facts, [&](const Fact& fact) { return fact.cell.location.overlaps(written); });
    if (node->is(Op::New)) note_zeroed_fields(node, facts);
  }

  void visit_load(Node* load, const MemoryCell& cell, Facts& facts) {
    const Fact* known = find(facts, cell);
    if (known == nullptr) return learn(facts, fact_of(load, cell, load));
    Node* value = known->value;
    if (says_more_than(load, value)) value = graph_.pi(value, graph_.anchor_before(load), load->type);
    graph_.replace(load, value);
    changed_ = true;
  }

  void visit_store(Node* store, const MemoryCell& cell, Facts& facts) {
    Node* value = as_stored(graph_, store->memory().type, store->inputs().back());
    const Fact* known = find(facts, cell);
    if (cell.object->is(Op::New) && known != nullptr && known->value == value) {
      graph_.remove(store);
      changed_ = true;
      return;
    }
    std::erase_if(facts, [&](const Fact& fact) { return fact.cell.may_be(cell); });
    learn(facts, fact_of(store, cell, value));
  }

  void note_zeroed_fields(Node* allocation, Facts& facts) {
    const std::span<Field* const> fields = instance_fields(graph_.arena(), *allocation->in(0)->constant_class());
    for (Field* field : fields.first(std::min(fields.size(), kMaxZeroedFields))) {
      learn(facts, {{field_access(field).location, allocation}, graph_.zero(kind_of(field->type)), field, allocation});
    }
  }

  Graph& graph_;
  std::vector<Facts> facts_after_;  // this and the next by Block::order
  std::vector<Facts> carried_;      // of a loop header: the fields whose values are its phis
  bool changed_ = false;
};

}  // namespace

bool eliminate_loads(Compilation& compilation) { return LoadElimination(compilation.graph).run(); }

}  // namespace minispot::c2
