// Finds what is live at the ends of each block, and for every use how far off the next one is.
//
// At a branch, the distance is the harmonic mean of those along its edges, weighted by their probabilities. So a use
// after a loop, or in one cold branch, is far, while a use in many rare branches is near; and the allocator needs no
// notion of loops to keep spills out of them. The passes end when no set grows. The distances are then estimates, which
// is all that they need to be.
//
//     Branch --90%--> next use in 900
//            --10%--> next use in 10          =>      1 / (0.9 / 900 + 0.1 / 10), which is about 90
//
// Needs: the forms of jit/prepare/prepare.h. Leaves: a Step for each instruction and phi, with no places yet.
#include <algorithm>

#include "base/check.h"
#include "jit/lir/operands.h"
#include "jit/regalloc/allocation.h"

namespace minispot::lir {
namespace {

constexpr Distance kEdgeLength = 2;
constexpr double kLeastFrequency = 1e-9;
constexpr double kLeastProbability = 1e-6;
// All later work is in proportion to the values that are live at block ends and at sites, so this bounds it.
constexpr size_t kMostEntries = 6'000'000;
// An entry of a set costs this much less to compute again than to carry through the back end.
constexpr size_t kRepeatDiscount = 8;

// Constants are made where they are used, so they are live between blocks only through a Materialize.
bool is_tracked(Value value) { return value->block != nullptr; }

class LivenessAnalysis {
 public:
  explicit LivenessAnalysis(Allocation& allocation)
      : allocation_(allocation),
        arena_(allocation.graph.arena),
        summaries_(arena_.make_array<Summary>(allocation.graph.block_count)),
        distances_(arena_.make_array<Distance>(allocation.graph.value_count)),
        operands_(arena_),
        touched_(arena_) {
    std::fill(distances_.begin(), distances_.end(), kDead);
  }

  bool run() {
    bool has_loops = false;
    for (Block* block : allocation_.order) {
      summarize(*block);
      has_loops |= allocation_.liveness(block).is_loop_header;
    }
    while (propagate() && has_loops && !is_over_budget()) {
    }
    if (is_over_budget()) return false;
    for (Block* block : allocation_.order) link_uses(*block);
    return !is_over_budget();
  }

 private:
  struct Summary {
    std::span<LiveValue> first_uses;  // of phis, and of values from other blocks
    Distance length;
  };

  bool is_over_budget() const { return entries_ > kMostEntries; }

  // `distances_` and `touched_` are one set of values under construction.
  void note(Value value, Distance distance) {
    Distance& known = distances_[value->id];
    if (known == kDead) touched_.push_back(value);
    known = std::min(known, distance);
  }

  void take_noted(ArenaVector<LiveValue>& into) {
    entries_ += touched_.size() - into.size() + into.size() / kRepeatDiscount;
    into.resize(touched_.size());
    for (size_t i = 0; i < touched_.size(); i++) {
      into[i] = {touched_[i], std::exchange(distances_[touched_[i]->id], kDead)};
    }
    touched_.clear();
  }

  static bool flows_into(Value value, const Block& block) {
    return is_tracked(value) && (value->block != &block || value->is(Op::Phi));
  }

  void list_operands(const Instruction& instruction, Step& step) {
    operands_.clear();
    for_each_leaf(instruction, [&](const Instruction& user, size_t index) {
      Value value = user.input(index);
      bool in_register = needs_register(user, index);
      if (!is_tracked(value) && !in_register) return;
      auto known = std::ranges::find(operands_, value, &Operand::value);
      if (known == operands_.end()) {
        operands_.push_back({value, kDead, in_register});
      } else {
        known->needs_register |= in_register;
      }
    });
    step.operands = arena_.copy<Operand>(operands_);
    operands_.clear();
    for_each_kept_value(instruction, [&](Value value) {
      if (is_tracked(value)) operands_.push_back({value, kDead});
    });
    step.kept = arena_.copy<Operand>(operands_);
    entries_ += step.kept.size();
  }

  void summarize(Block& block) {
    for (Instruction* phi : block.phis) allocation_.steps[phi->id] = arena_.make<Step>();
    Distance position = 0;
    for (Instruction* instruction = block.first; instruction != nullptr; instruction = instruction->next) {
      Step& step = *(allocation_.steps[instruction->id] = arena_.make<Step>());
      step.demand = demand_of(*instruction);
      step.position = position;
      list_operands(*instruction, step);
      for (const Operand& operand : step.operands) {
        if (flows_into(operand.value, block)) note(operand.value, position);
      }
      for (const Operand& operand : step.kept) {
        if (flows_into(operand.value, block)) note(operand.value, kNoUse);
      }
      position += has_any(instruction->op, Calls) ? kCallDistance : 1;
    }
    ArenaVector<LiveValue> first_uses(arena_);
    take_noted(first_uses);
    summaries_[block.id] = {first_uses, position};
  }

  // Weighs in one more path on which the value is live.
  void blend(Value value, Distance distance) {
    Distance& known = distances_[value->id];
    if (known >= kNoUse || distance >= kNoUse) return note(value, distance);
    known = 1 / (1 / known + 1 / distance);
  }

  void note_edges(const Block& block) {
    double total = 0;
    for (const Block* successor : block.successors) total += std::max(successor->frequency, kLeastFrequency);
    size_t edge = allocation_.liveness(&block).edge;
    for (const Block* successor : block.successors) {
      double probability = std::max(successor->frequency, kLeastFrequency) / total;
      auto stretch = static_cast<Distance>(1 / std::max(probability, kLeastProbability));
      for (const LiveValue& live : allocation_.liveness(successor).live_in) {
        Value source = source_on_edge(live.value, successor, edge);
        if (is_tracked(source)) blend(source, std::min((live.distance + kEdgeLength) * stretch, kNoUse));
      }
    }
  }

  // Returns whether a set grew.
  bool propagate() {
    bool grew = false;
    for (size_t i = allocation_.order.size(); i-- > 0 && !is_over_budget();) {
      const Block& block = *allocation_.order[i];
      BlockLiveness& liveness = allocation_.liveness(&block);
      note_edges(block);
      take_noted(liveness.live_out);

      const Summary& summary = summaries_[block.id];
      for (const LiveValue& use : summary.first_uses) note(use.value, use.distance);
      for (const LiveValue& live : liveness.live_out) {
        if (flows_into(live.value, block)) note(live.value, summary.length + live.distance);
      }
      grew |= liveness.is_loop_header && touched_.size() != liveness.live_in.size();
      take_noted(liveness.live_in);
    }
    return grew;
  }

  void link_uses(const Block& block) {
    for (const LiveValue& live : allocation_.liveness(&block).live_out) {
      note(live.value, summaries_[block.id].length + live.distance);
    }
    size_t defined = 0;
    for (Instruction* instruction = block.last; instruction != nullptr; instruction = instruction->previous) {
      Step& step = allocation_.step(instruction);
      step.result_next_use = distances_[instruction->id];
      defined += step.result_next_use != kDead ? 1 : 0;
      if (has_any(instruction->op, Safepoint)) entries_ += touched_.size() - defined;
      for (Operand& operand : step.operands) operand.next_use = distances_[operand.value->id];
      for (Operand& operand : step.kept) operand.next_use = distances_[operand.value->id];
      for (const Operand& operand : step.operands) note(operand.value, step.position);
      for (const Operand& operand : step.kept) note(operand.value, kNoUse);
    }
    for (Value value : touched_) distances_[value->id] = kDead;
    touched_.clear();
  }

  Allocation& allocation_;
  Arena& arena_;
  std::span<Summary> summaries_;
  std::span<Distance> distances_;
  ArenaVector<Operand> operands_;
  ArenaVector<Value> touched_;
  size_t entries_ = 0;
};

}  // namespace

bool analyze_liveness(Allocation& allocation) {
  if (!LivenessAnalysis(allocation).run()) return false;
  const auto& undefined = allocation.liveness(allocation.order.front()).live_in;
  if (!undefined.empty()) {
    Value value = undefined.front().value;
    fatal("LIR value v{} ({}) is used where its definition does not dominate", value->id, name_of(value->op));
  }
  return true;
}

}  // namespace minispot::lir
