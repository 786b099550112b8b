// Places the spills, and lays out the frame's slots.
//
// The scan stores a value wherever it is about to lose its register. A value never changes, so one store at its
// definition would serve as well: it gets whichever runs less often. Values whose lives do not meet then share slots,
// a phi with its inputs first, which turns their copies from slot to slot into nothing.
//
//     x = ...                                   x = ...; slot <- x
//     loop: slot <- x; call; x <- slot    =>    loop: call; x <- slot
//
// Needs: all places and moves. Leaves: an offset for each value that is ever in memory, and the frame's size.
#include <algorithm>

#include "jit/lir/operands.h"
#include "jit/regalloc/allocation.h"

namespace minispot::lir {
namespace {

// One store in place of several is worth a little more time.
constexpr double kSizeAllowance = 1.1;

int32_t slot_size_of(Type type) { return std::max(bytes_in(type), kWordSize); }

// A set of positions, as sorted half-open ranges.
class Lifetime {
 public:
  explicit Lifetime(Arena& arena) : ranges_(arena) {}

  void begin_at(uint32_t position) {
    if (ranges_.empty() || ranges_.back().end != position) ranges_.push_back({position, position});
    ranges_.back().end = position + 1;
  }
  void extend_to(uint32_t end) { ranges_.back().end = end; }

  bool meets(const Lifetime& other) const {
    auto mine = ranges_.begin();
    for (const Range& range : other.ranges_) {
      mine = std::partition_point(mine, ranges_.end(), [&](const Range& own) { return own.end <= range.start; });
      if (mine == ranges_.end()) return false;
      if (mine->start < range.end) return true;
    }
    return false;
  }

  void absorb(const Lifetime& other) {
    for (const Range& range : other.ranges_) {
      auto after = std::partition_point(ranges_.begin(), ranges_.end(),
                                        [&](const Range& own) { return own.start < range.start; });
      ranges_.insert(after, range);
    }
  }

 private:
  struct Range {
    uint32_t start;
    uint32_t end;
  };

  ArenaVector<Range> ranges_;
};

// Values that share a slot.
struct Group {
  Group(Arena& arena, int32_t slot_size) : lifetime(arena), size(slot_size) {}

  Group& root() {
    Group* group = this;
    while (group->merged_into != nullptr) group = group->merged_into;
    return *group;
  }

  bool try_to_absorb(Group& other) {
    if (size != other.size || lifetime.meets(other.lifetime)) return false;
    lifetime.absorb(other.lifetime);
    other.merged_into = this;
    return true;
  }

  Lifetime lifetime;
  int32_t size;
  int32_t offset = 0;
  Group* merged_into = nullptr;
};

class SlotAssigner {
 public:
  explicit SlotAssigner(Allocation& allocation)
      : allocation_(allocation),
        arena_(allocation.graph.arena),
        groups_(arena_.make_array<Group*>(allocation.graph.value_count)),
        spill_frequencies_(arena_.make_array<double>(allocation.graph.value_count)),
        spilled_(arena_) {}

  void run(int32_t reserved_bytes) {
    allocation_.frame_bytes = reserved_bytes;
    for (const Block* block : allocation_.order) find_spilled_values(*block);
    if (spilled_.empty()) return;
    for (Value value : spilled_) {
      Step& step = allocation_.step(value);
      step.is_stored_at_definition =
          step.result != kInMemory && spill_frequencies_[value->id] * kSizeAllowance >= value->block->frequency;
    }
    for (const Block* block : allocation_.order) trace_lifetimes(*block);
    share_with_phis();
    lay_out();
    for (const Block* block : allocation_.order) drop_needless_moves(*block);
  }

 private:
  void give_slot(Value value) {
    if (groups_[value->id] != nullptr) return;
    groups_[value->id] = arena_.make<Group>(arena_, slot_size_of(value->type));
    allocation_.step(value).has_slot = true;
    spilled_.push_back(value);
  }

  void find_spilled_values(const Block& block) {
    for (const LiveValue& live : allocation_.liveness(&block).live_in) {
      if (is_phi_of(block, live.value) && live.place == kInMemory) give_slot(live.value);
    }
    for (Instruction* instruction = block.first; instruction != nullptr; instruction = instruction->next) {
      Step& step = allocation_.step(instruction);
      if (instruction->is(Op::Parameter) && step.result == kInMemory) {
        step.has_slot = true;
        step.slot_offset = instruction->pointer<Location>()->number;
      }
      for (const Move& move : step.moves) {
        if (!move.is_spill()) continue;
        give_slot(move.source);
        spill_frequencies_[move.source->id] += block.frequency;
      }
    }
  }

  void trace_lifetimes(const Block& block) {
    const BlockLiveness& liveness = allocation_.liveness(&block);
    auto begin = [&](Value value) {
      if (Group* group = groups_[value->id]) group->lifetime.begin_at(position_);
    };
    auto extend = [&](Value value) {
      if (Group* group = groups_[value->id]) group->lifetime.extend_to(position_);
    };
    for (const LiveValue& live : liveness.live_in) begin(live.value);
    for (Instruction* instruction = block.first; instruction != nullptr; instruction = instruction->next) {
      position_++;
      const Step& step = allocation_.step(instruction);
      for (const Operand& operand : step.operands) extend(operand.value);
      for (const Operand& operand : step.kept) extend(operand.value);
      begin(instruction);
    }
    position_++;
    for (const LiveValue& live : liveness.live_out) extend(live.value);
  }

  void share_with_phis() {
    struct Copy {
      double frequency;
      Value phi;
      Value input;
    };
    ArenaVector<Copy> copies(arena_);
    for (Value phi : spilled_) {
      if (!phi->is(Op::Phi)) continue;
      for (size_t edge = 0; edge < phi->inputs.size(); edge++) {
        Value input = phi->input(edge);
        if (groups_[input->id] != nullptr) copies.push_back({phi->block->predecessors[edge]->frequency, phi, input});
      }
    }
    std::stable_sort(copies.begin(), copies.end(),
                     [](const Copy& a, const Copy& b) { return a.frequency > b.frequency; });
    for (const Copy& copy : copies) {
      Group& one = groups_[copy.phi->id]->root();
      Group& other = groups_[copy.input->id]->root();
      if (&one != &other) one.try_to_absorb(other);
    }
  }

  void lay_out() {
    ArenaVector<Group*> slots(arena_);
    for (Value value : spilled_) {
      Group& group = groups_[value->id]->root();
      auto takes_group = [&](Group* slot) { return slot->try_to_absorb(group); };
      bool is_placed = group.offset != 0 || std::any_of(slots.begin(), slots.end(), takes_group);
      if (!is_placed) {
        allocation_.frame_bytes += group.size;
        group.offset = -allocation_.frame_bytes;
        slots.push_back(&group);
      }
      allocation_.step(value).slot_offset = group.root().offset;
    }
  }

  void drop_needless_moves(const Block& block) {
    for (Instruction* instruction = block.first; instruction != nullptr; instruction = instruction->next) {
      std::span<Move>& moves = allocation_.step(instruction).moves;
      auto end = std::remove_if(moves.begin(), moves.end(), [&](const Move& move) {
        return move.is_spill() && allocation_.step(move.source).is_stored_at_definition;
      });
      moves = moves.first(end - moves.begin());
      for (Move& move : moves) {
        if (move.to == kInMemory && is_already_in_place(move)) move.from = kInMemory;
      }
    }
  }

  bool is_already_in_place(const Move& move) const {
    if (move.is_spill() || groups_[move.source->id] == nullptr) return false;
    const Step& source = allocation_.step(move.source);
    return source.slot_offset == allocation_.step(move.target).slot_offset &&
           (move.source_is_stored || source.is_stored_at_definition);
  }

  Allocation& allocation_;
  Arena& arena_;
  std::span<Group*> groups_;
  std::span<double> spill_frequencies_;
  ArenaVector<Value> spilled_;
  uint32_t position_ = 0;
};

}  // namespace

void assign_slots(Allocation& allocation, int32_t reserved_bytes) { SlotAssigner(allocation).run(reserved_bytes); }

}  // namespace minispot::lir
