// Keeps what has an effect and, transitively, what that uses. A phi whose inputs are all one value, or itself, is
// replaced by that value as its uses are reached.
//
//     loop: p = Phi(a, p); q = Phi(0, r)              loop: Store [x], a
//           r = Add q, 1; Store [x], p        =>
//
// Marking from the effects, rather than counting uses down, also removes a cycle like q and r.
//
// Needs: no unreachable blocks. Leaves: exact use counts, and each state's `needed`.
#include "base/check.h"
#include "jit/prepare/prepare.h"

namespace minispot::lir {
namespace {

constexpr int kEssential = Writes | Exits | Ends;

class DeadValueRemover {
 public:
  explicit DeadValueRemover(Graph& graph)
      : graph_(graph),
        replacements_(graph.arena.make_array<Value>(graph.value_count)),
        last_listed_in_(graph.arena.make_array<const State*>(graph.value_count)),
        unvisited_(graph.arena),
        needed_(graph.arena) {}

  void run() {
    while (replace_trivial_phis()) {
    }
    for (Block* block : graph_.blocks) {
      for (Instruction* instruction = block->first; instruction != nullptr; instruction = instruction->next) {
        if (has_any(instruction->op, kEssential)) unvisited_.push_back(instruction);
      }
    }
    while (!unvisited_.empty()) {
      Instruction* instruction = unvisited_.back();
      unvisited_.pop_back();
      visit(*instruction);
    }
    for (Block* block : graph_.blocks) sweep(*block);
  }

 private:
  Value resolve(Value value) const {
    while (replacements_[value->id] != nullptr) value = replacements_[value->id];
    return value;
  }

  Value only_input(Value phi) const {
    Value only = nullptr;
    for (Value input : phi->inputs) {
      ASSERT(input != nullptr);
      input = resolve(input);
      if (input == phi || input == only) continue;
      if (only != nullptr) return nullptr;
      only = input;
    }
    return only;
  }

  bool replace_trivial_phis() {
    size_t replaced = 0;
    for (Block* block : graph_.blocks) {
      replaced += std::erase_if(block->phis, [&](Value phi) {
        ASSERT(phi->inputs.size() == block->predecessors.size());
        return (replacements_[phi->id] = only_input(phi)) != nullptr;
      });
    }
    return replaced != 0;
  }

  void use(Value& value) {
    if (value == nullptr) return;
    value = resolve(value);
    if (value->use_count++ == 0 && !has_any(value->op, kEssential)) unvisited_.push_back(value);
  }

  void visit(Instruction& instruction) {
    for (Value& input : instruction.inputs) use(input);
    if (instruction.exit != nullptr) {
      for (Value& argument : instruction.exit->arguments) use(argument);
    }
    if (instruction.state != nullptr) summarize(*instruction.state);
  }

  void summarize(const State& state) {
    if (state.is_summarized) return;
    state.is_summarized = true;
    if (state.caller != nullptr) summarize(*state.caller);
    needed_.clear();
    if (state.caller != nullptr) {
      for (Value value : state.caller->needed) list(value, state);
    }
    for (Value& value : state.locals) list(value, state);
    for (Value& value : state.stack) list(value, state);
    for (Monitor& monitor : state.monitors) list(monitor.object, state);
    state.needed = graph_.arena.copy<Value>(needed_);
  }

  void list(Value& value, const State& state) {
    if (value == nullptr) return;
    value = resolve(value);
    if (value->is(Op::Materialize)) value = value->input(0);
    if (value->is_constant() || std::exchange(last_listed_in_[value->id], &state) == &state) return;
    if (value->is(Op::ScalarObject)) {
      for (Value& field : value->inputs) list(field, state);
    } else {
      use(value);
      needed_.push_back(value);
    }
  }

  static void sweep(Block& block) {
    std::erase_if(block.phis, [](Value phi) { return phi->use_count == 0; });
    for (Instruction* instruction = block.first; instruction != nullptr; instruction = instruction->next) {
      if (instruction->use_count == 0 && !has_any(instruction->op, kEssential)) block.remove(instruction);
    }
  }

  Graph& graph_;
  std::span<Value> replacements_;
  std::span<const State*> last_listed_in_;
  ArenaVector<Instruction*> unvisited_;
  ArenaVector<Value> needed_;
};

}  // namespace

void remove_dead_values(Graph& graph) { DeadValueRemover(graph).run(); }

}  // namespace minispot::lir
