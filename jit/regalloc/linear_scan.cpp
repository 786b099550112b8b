// Assigns registers in one forward scan over the blocks, in reverse postorder. A value's life is split wherever it
// loses its register, and gets a second chance at its next use. When none is free, the value whose next use is
// furthest off gives way. The state flows along the edges of the graph rather than the order of the scan, so a cold
// block never disturbs a hot one.
//
// With two registers:
//
//     a = Load [p]            r1 = Load [p]
//     b = Load [q]            r2 = Load [q]
//     c = Load [r]     =>     slot <- r1; r1 = Load [r]      a is needed last, so it gives way
//     d = Add b, c            r2 = Add r2, r1
//     Store [a], d            r1 <- slot; Store [r1], r2
//
// At all times a live value is in at most one register, and is stored if it is in none.
//
// Loops are scanned again, a bounded number of times, with what the last scan taught about their headers
// (edge_planner.cpp). After Traub, Holloway and Smith, PLDI 1998, and Braun and Hack, CC 2009.
#include <algorithm>
#include <bit>

#include "base/check.h"
#include "jit/lir/operands.h"
#include "jit/regalloc/edge_planner.h"

namespace minispot::lir {
namespace {

constexpr int kMostScans = 3;
// Evicting a value that needs no store on this path costs about this many times less.
constexpr Distance kCleanBonus = 3;
// So does one that is defined this many times less often, since its store will move to its definition.
constexpr double kRarerDefinition = 2;

class LinearScan {
 public:
  LinearScan(Allocation& allocation, RegisterSet usable)
      : allocation_(allocation),
        arena_(allocation.graph.arena),
        usable_(usable),
        hints_(allocation),
        planner_(allocation, hints_, usable),
        values_(arena_.make_array<ValueState>(allocation.graph.value_count)),
        loop_registers_(arena_.make_array<RegisterSet>(allocation.graph.block_count)),
        live_references_(arena_),
        moves_(arena_) {}

  void run(int most_scans) {
    for (int scan = 1;; scan++) {
      for (Block* block : allocation_.order) scan_block(*block);
      if (scan == most_scans || !planner_.learn_from_back_edges()) break;
      hints_.forget_settled();
    }
    planner_.add_moves();
  }

 private:
  struct ValueState {
    Distance next_use = kDead;
    Place place = kInMemory;
    bool is_stored = true;
  };

  ValueState& state(Value value) const { return values_[value->id]; }

  template <typename Visit>
  void for_each_holder(RegisterSet registers, Visit visit) {
    for (RegisterSet rest = registers & occupied_; rest != 0; rest &= rest - 1) visit(holders_[std::countr_zero(rest)]);
  }

  void scan_block(const Block& block) {
    block_ = &block;
    enter(block);
    for (Instruction* instruction = block.first; instruction != nullptr; instruction = instruction->next) {
      scan_instruction(*instruction, allocation_.step(instruction));
    }
    for (LiveValue& live : allocation_.liveness(&block).live_out) {
      live.place = state(live.value).place;
      live.is_stored = state(live.value).is_stored;
    }
    for_each_holder(kAllocatable, [&](Value value) { vacate(value); });
  }

  void enter(const Block& block) {
    planner_.plan_entry(block);
    live_references_.clear();
    const BlockLiveness& liveness = allocation_.liveness(&block);
    for (const LiveValue& live : liveness.live_in) begin_life(live.value, live.place, live.is_stored, live.distance);
    RegisterSet& in_loop = loop_registers_[block.id];
    in_loop = liveness.is_loop_header ? occupied_ : 0;
    for (const Block* predecessor : block.predecessors) {
      if (in_loop == 0 && !allocation_.is_back_edge(predecessor, &block)) in_loop = loop_registers_[predecessor->id];
    }
  }

  void begin_life(Value value, Place place, bool is_stored, Distance next_use) {
    state(value) = {next_use, kInMemory, is_stored || is_rematerializable(value)};
    if (place != kInMemory) occupy(value, place);
    if (is_reference(value->type) && !is_rematerializable(value)) live_references_.push_back(value);
  }

  void occupy(Value value, Place place) {
    holders_[place] = value;
    occupied_ |= set_of(place);
    state(value).place = place;
  }

  void vacate(Value value) { occupied_ &= ~set_of(std::exchange(state(value).place, kInMemory)); }

  void move(Value value, Place to) {
    moves_.push_back({value, value, state(value).place, to});
    vacate(value);
    occupy(value, to);
  }

  void store(Value value) {
    if (!std::exchange(state(value).is_stored, true)) moves_.push_back({value, value, state(value).place, kInMemory});
  }

  void evict(Value value) {
    store(value);
    vacate(value);
  }

  Distance gain_of_evicting(Value value) const {
    bool is_clean = state(value).is_stored || value->block->frequency * kRarerDefinition < block_->frequency;
    return (state(value).next_use - position_) * (is_clean ? kCleanBonus : 1);
  }

  RegisterSet free_among(RegisterSet candidates) const { return candidates & usable_ & ~occupied_ & ~locked_; }

  // Leaves alone, if it can, the registers that values will want back at the end of the loop.
  Place choose_among(RegisterSet available, Value value, Distance next_use) const {
    Place preferred = value != nullptr ? hints_.preference_of(value) : kInMemory;
    if ((available & set_of(preferred)) != 0) return preferred;
    RegisterSet unclaimed = available & ~loop_registers_[block_->id];
    bool lives_long = next_use > allocation_.step(block_->last).position;
    return pick_register(unclaimed != 0 ? unclaimed : available, lives_long);
  }

  // Returns a register that holds nothing, and locks it.
  Place claim(RegisterSet candidates, Value value, Distance next_use) {
    if (free_among(candidates) == 0) {
      Value victim = nullptr;
      for_each_holder(candidates & usable_ & ~locked_, [&](Value holder) {
        if (victim == nullptr || gain_of_evicting(holder) > gain_of_evicting(victim)) victim = holder;
      });
      GUARANTEE(victim != nullptr);
      evict(victim);
    }
    Place place = choose_among(free_among(candidates), value, next_use);
    locked_ |= set_of(place);
    return place;
  }

  void scan_instruction(Instruction& instruction, Step& step) {
    position_ = step.position;
    locked_ = 0;
    moves_.clear();
    place_operands(step);
    if (const Block* handler = handler_of(instruction)) {
      for (const LiveValue& live : allocation_.liveness(handler).live_in) store(live.value);
    }
    if (has_any(instruction.op, Safepoint)) evict_widest_vectors();
    if (step.demand.clobbers != 0) clear_clobbers(step);
    if (step.demand.temp != Type::Void) step.temp = claim(registers_for(step.demand.temp), nullptr, position_);
    if (instruction.type != Type::Void) step.result = place_result(instruction, step);

    for (Operand& operand : step.kept) operand.place = state(operand.value).place;
    for (const Operand& operand : step.operands) pass_use(operand);
    for (const Operand& operand : step.kept) pass_use(operand);
    if (has_any(instruction.op, Safepoint)) list_references(step);
    step.moves = arena_.copy<Move>(moves_);

    if (step.result_next_use != kDead) {
      begin_life(&instruction, step.result, step.result == kInMemory, step.result_next_use);
      if (step.result != kInMemory) hints_.settle(&instruction, step.result);
    }
  }

  void pass_use(const Operand& operand) {
    state(operand.value).next_use = operand.next_use;
    if (operand.next_use == kDead) vacate(operand.value);
  }

  void place_operands(Step& step) {
    RegisterSet forbidden = step.demand.operands_avoid_clobbers ? step.demand.clobbers : 0;
    for (const Operand& operand : step.operands) locked_ |= set_of(state(operand.value).place);
    for (const Operand& operand : step.operands) {
      Place place = state(operand.value).place;
      if (place == kInMemory ? operand.needs_register : (set_of(place) & forbidden) != 0) {
        move(operand.value, claim(registers_for(operand.value->type) & ~forbidden, operand.value, operand.next_use));
      }
    }
    for (Operand& operand : step.operands) {
      RegisterSet candidates = registers_for(operand.value->type) & ~step.demand.clobbers;
      bool is_worth_loading = state(operand.value).place == kInMemory && operand.next_use - position_ <= kNearUse;
      // One register is left for the result.
      if (is_worth_loading && std::popcount(free_among(candidates)) > 1) {
        move(operand.value, claim(candidates, operand.value, operand.next_use));
      }
      operand.place = state(operand.value).place;
    }
  }

  void evict_widest_vectors() {
    for_each_holder(kAllocatableXmms, [&](Value value) {
      if (value->type == Type::Vector512) evict(value);
    });
  }

  // An operand that moves out is still read from the register that it leaves.
  void clear_clobbers(const Step& step) {
    RegisterSet clobbers = step.demand.clobbers;
    for_each_holder(clobbers, [&](Value value) {
      const Operand* operand = find_operand(step.operands, value);
      Distance next_use = operand != nullptr ? operand->next_use : state(value).next_use;
      if (next_use == kDead && find_operand(step.kept, value) == nullptr) return vacate(value);
      RegisterSet refuges = free_among(registers_for(value->type) & ~clobbers);
      if (refuges == 0 || is_rematerializable(value)) return evict(value);
      move(value, choose_among(refuges, value, next_use));
    });
    locked_ |= clobbers;
  }

  RegisterSet reusable_registers(const Instruction& instruction, const Step& step) const {
    RegisterSet reusable = 0;
    for (const Operand& operand : step.operands) {
      if (operand.next_use != kDead) continue;
      bool is_first = operand.value == instruction.input(0);
      bool commutes = has_any(instruction.op, Commutes) && operand.value == instruction.input(1);
      if (step.demand.overlap == Overlap::AnyInput ||
          (step.demand.overlap == Overlap::FirstInput && (is_first || commutes))) {
        reusable |= set_of(operand.place);
      }
    }
    return reusable & registers_for(instruction.type) & usable_ & ~step.demand.clobbers;
  }

  Place place_result(Instruction& instruction, const Step& step) {
    if (step.demand.fixed_result != kInMemory || instruction.is(Op::Parameter)) return step.demand.fixed_result;
    RegisterSet kind = registers_for(instruction.type);
    RegisterSet reusable = reusable_registers(instruction, step);
    if (reusable == 0) return claim(kind, &instruction, step.result_next_use);

    Place preferred = hints_.preference_of(&instruction);
    bool saves_a_move = step.demand.overlap == Overlap::FirstInput;
    bool flows_on = step.result_next_use > allocation_.step(block_->last).position || !saves_a_move;
    RegisterSet available = reusable | (flows_on ? free_among(kind) : 0);
    if ((available & set_of(preferred)) != 0) return preferred;
    return choose_among(saves_a_move ? reusable : available, nullptr, step.result_next_use);
  }

  void list_references(Step& step) {
    std::erase_if(live_references_, [&](Value value) { return state(value).next_use == kDead; });
    size_t stored_count = live_references_.size();
    for_each_holder(kAllocatableGprs, [&](Value value) {
      if (is_reference(value->type) && is_rematerializable(value)) live_references_.push_back(value);
    });
    step.references = arena_.make_array<LiveValue>(live_references_.size());
    for (size_t i = 0; i < live_references_.size(); i++) {
      Value value = live_references_[i];
      step.references[i] = {.value = value, .place = state(value).place, .is_stored = state(value).is_stored};
    }
    live_references_.resize(stored_count);
  }

  Allocation& allocation_;
  Arena& arena_;
  RegisterSet usable_;
  Hints hints_;
  EdgePlanner planner_;
  std::span<ValueState> values_;
  std::span<RegisterSet> loop_registers_;  // by block: those that are taken at the last loop header before it
  ArenaVector<Value> live_references_;     // and some that have died

  const Block* block_ = nullptr;
  Value holders_[kPlaceCount] = {};
  RegisterSet occupied_ = 0;

  // For the instruction at hand.
  Distance position_ = 0;
  RegisterSet locked_ = 0;
  ArenaVector<Move> moves_;
};

}  // namespace

void assign_registers(Allocation& allocation, bool may_scan_again, RegisterSet usable) {
  LinearScan(allocation, usable).run(may_scan_again ? kMostScans : 1);
}

}  // namespace minispot::lir
