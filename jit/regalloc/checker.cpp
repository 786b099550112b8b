// Proves an allocation by running it on symbols: each register and slot holds a value's name, or nothing. Moves copy
// names, instructions write theirs, and a merge keeps what all edges agree on. Every operand must find its own name
// in its place. A safepoint erases the references that its map leaves out, as a moving collector would spoil them.
//
//     v1:rax = Load ...           rax holds v1
//     v1:[rbp-24] <- v1:rax       rax and the slot hold v1
//     CallDirect ...              the slot holds v1
//     Return v1:rax               "v1 is not in its place"
//
// It reads only the graph and the decisions, so it shares no reasoning with the allocator. After regalloc2's checker.
#include <algorithm>
#include <map>
#include <optional>

#include "base/check.h"
#include "jit/lir/operands.h"
#include "jit/regalloc/allocation.h"

namespace minispot::lir {
namespace {

// A register by its Place, or a slot by its offset plus kSlotKeys.
using Key = int32_t;
constexpr Key kSlotKeys = 1 << 24;
using Contents = std::map<Key, Value>;

class Checker {
 public:
  explicit Checker(const Allocation& allocation) : allocation_(allocation), entries_(allocation.graph.block_count) {}

  std::string run() {
    entries_[allocation_.order.front()->id] = Contents();
    for (bool changed = true; changed;) {
      changed = false;
      // Knowledge only shrinks, so a fault found on the way is a fault at the fixed point too.
      for (const Block* block : allocation_.order) changed |= run_block(*block);
    }
    return fault_;
  }

 private:
  Key slot_key(Value value) const { return kSlotKeys + allocation_.step(value).slot_offset; }
  Key key_of(Value value, Place place) const { return place != kInMemory ? place : slot_key(value); }

  void require(bool condition, std::string_view what, Value value) {
    if (condition || !fault_.empty()) return;
    fault_ = fmt::format("v{} {}, at v{} ({}) in B{}", value->id, what, at_->id, name_of(at_->op), at_->block->id);
  }

  void require_in(Value value, Place place) {
    if (place == kInMemory && is_rematerializable(value)) return;
    auto held = contents_.find(key_of(value, place));
    require(held != contents_.end() && held->second == value, "is not in its place", value);
  }

  void write(Value value, Place place) {
    bool suits =
        place == kInMemory ? allocation_.step(value).has_slot : (registers_for(value->type) & set_of(place)) != 0;
    require(suits, "gets a place of the wrong kind", value);
    contents_[key_of(value, place)] = value;
  }

  // In a loop, older copies of the name stand for the last iteration's value.
  void forget(Value value) {
    std::erase_if(contents_, [&](const auto& entry) { return entry.second == value; });
  }

  void destroy(RegisterSet registers) {
    std::erase_if(contents_, [&](const auto& entry) {
      return entry.first < kPlaceCount && (registers & set_of(static_cast<Place>(entry.first))) != 0;
    });
  }

  bool run_block(const Block& block) {
    contents_ = *entries_[block.id];
    at_ = block.first;
    for (Value phi : block.phis) {
      if (allocation_.step(phi).is_stored_at_definition) write(phi, kInMemory);
    }
    Contents when_thrown;
    for (at_ = block.first; !at_->is(Op::Jump); at_ = at_->next) {
      const Step& step = allocation_.step(at_);
      run_until_result(step);
      if (handler_of(*at_) != nullptr) when_thrown = {contents_.lower_bound(kPlaceCount), contents_.end()};
      if (at_ == block.last) break;
      define(step);
    }
    if (at_->is(Op::Jump)) run_edge(block);
    bool changed = false;
    for (const Block* successor : block.successors) {
      bool is_handler = at_->is(Op::Catch) && successor == block.successors[1];
      changed |= flow_into(*successor, is_handler ? when_thrown : contents_);
    }
    return changed;
  }

  void run_until_result(const Step& step) {
    for (const Move& move : step.moves) {
      require_in(move.source, move.from);
      write(move.target, move.to);
    }
    Demand demand = demand_of(*at_);
    RegisterSet temp = demand.temp != Type::Void ? set_of(step.temp) : 0;
    RegisterSet result = at_->type != Type::Void && demand.fixed_result == kInMemory ? set_of(step.result) : 0;
    for_each_leaf(*at_, [&](const Instruction& user, size_t index) {
      Value value = user.input(index);
      Place place = place_among(step.operands, value);
      require_in(value, place);
      require(place != kInMemory || !needs_register(user, index), "needs a register", value);
      RegisterSet barred = temp | (demand.operands_avoid_clobbers ? demand.clobbers : 0);
      if (!may_share_with_result(demand, value)) barred |= result;
      require((set_of(place) & barred) == 0, "is overwritten early", value);
    });
    require(demand.fixed_result == kInMemory || demand.fixed_result == step.result, "misses its fixed register", at_);
    require((result & (temp | demand.clobbers)) == 0, "shares its register with a temporary", at_);

    bool has_safepoint = has_any(at_->op, Safepoint);
    destroy(demand.clobbers | temp | (has_safepoint ? result : 0));
    for_each_kept_value(*at_, [&](Value value) { require_in(value, place_among(step.kept, value)); });
    if (has_safepoint) collect_garbage(step);
  }

  bool may_share_with_result(const Demand& demand, Value value) const {
    if (demand.overlap != Overlap::FirstInput) return demand.overlap == Overlap::AnyInput;
    return value == at_->input(0) || (has_any(at_->op, Commutes) && value == at_->input(1));
  }

  void collect_garbage(const Step& step) {
    std::vector<Key> updated;
    auto update = [&](Value value, Place place) {
      require_in(value, place);
      updated.push_back(key_of(value, place));
    };
    for (const LiveValue& live : step.references) {
      if (live.place != kInMemory) update(live.value, live.place);
      if (allocation_.is_in_slot(live)) update(live.value, kInMemory);
    }
    std::erase_if(contents_, [&](const auto& entry) {
      if (entry.second->type == Type::Vector512) return entry.first < kPlaceCount;
      return is_reference(entry.second->type) &&
             std::find(updated.begin(), updated.end(), entry.first) == updated.end();
    });
  }

  void define(const Step& step) {
    if (at_->type == Type::Void) return;
    forget(at_);
    if (step.result != kInMemory || step.has_slot) write(at_, step.result);
    if (step.is_stored_at_definition) write(at_, kInMemory);
  }

  void run_edge(const Block& block) {
    const Block& target = *block.successors.front();
    size_t edge =
        std::find(target.predecessors.begin(), target.predecessors.end(), &block) - target.predecessors.begin();
    std::span<const Move> moves = allocation_.step(at_).moves;
    for (const Move& move : moves) {
      require_in(move.source, move.from);
      require(move.source == source_on_edge(move.target, &target, edge), "is moved into another value", move.source);
    }
    for (Value phi : target.phis) {
      if (phi->input(edge) != phi) forget(phi);
    }
    std::vector<Key> written;
    for (const Move& move : moves) {
      Key key = key_of(move.target, move.to);
      require(std::find(written.begin(), written.end(), key) == written.end(), "shares its place", move.target);
      written.push_back(key);
      write(move.target, move.to);
    }
  }

  bool flow_into(const Block& block, const Contents& contents) {
    std::optional<Contents>& entry = entries_[block.id];
    if (!entry) {
      entry = contents;
      return true;
    }
    return 0 != std::erase_if(*entry, [&](const auto& known) {
             auto held = contents.find(known.first);
             return held == contents.end() || held->second != known.second;
           });
  }

  const Allocation& allocation_;
  std::vector<std::optional<Contents>> entries_;
  Contents contents_;
  Instruction* at_ = nullptr;
  std::string fault_;
};

}  // namespace

std::string check_allocation(const Allocation& allocation) { return Checker(allocation).run(); }

}  // namespace minispot::lir
