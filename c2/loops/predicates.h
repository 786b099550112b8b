// Guards in front of a loop, which bet on all its trips at once. One that fails leaves the whole loop to the
// interpreter, so an exception still comes from the trip that throws it, after the effects of those before.
// After HotSpot's loop predication.
#pragma once

#include "c2/ir/frame_state.h"

namespace minispot::c2 {

class Predicates {
 public:
  Predicates(Graph& graph, const Loop& loop) : graph_(graph), loop_(loop), state_(state_at_entry(graph, loop)) {}

  bool may_bet(TrapReason reason) const { return state_ != nullptr && c2::may_bet(state_, reason); }

  // Returns the guard.
  Node* require(Node* condition, bool expected, TrapReason reason) {
    return graph_.create_before(loop_.preheader()->last, Op::Guard, {}, {condition, state_},
                                Expectation{reason, expected});
  }

  // Of a check in `block`: the reason of the bet that it would pass if it were made in front of the loop. It is
  // `if_certain` unless only some trips make the check. None if that bet has been lost, or would seldom pay.
  std::optional<TrapReason> reason_to_move_from(const Block* block, TrapReason if_certain) const {
    constexpr double kLeastShareOfTrips = 0.1;
    const bool is_certain = loop_.runs_on_every_trip(block);
    if (!is_certain && block->frequency < kLeastShareOfTrips * loop_.header->frequency) return std::nullopt;
    const TrapReason reason = is_certain ? if_certain : TrapReason::ProfilePredicate;
    return may_bet(reason) ? std::optional(reason) : std::nullopt;
  }

 private:
  Graph& graph_;
  const Loop& loop_;
  Node* state_;
};

}  // namespace minispot::c2
