// Tells which handlers have yet to see the present locals, so that a walk does not visit every handler at every
// instruction.
#pragma once

#include <vector>

#include "classfile/verifier/method_state.h"

namespace minispot::verifier {

class CoveringHandlers {
 public:
  explicit CoveringHandlers(MethodState& state) : state_(state) {
    if (state.code.handlers().empty()) return;
    range_starts_here_.resize(state.code.length);
    for (const HandlerEntry& handler : state.code.handlers()) {
      state.bci = handler.handler;
      caught_.push_back(caught_type(state, handler));
      range_starts_here_[handler.start] = true;
    }
    versions_seen_.resize(caught_.size());
    state.bci = 0;
  }

  // Calls `visit(handler_bci, frame)` with the frame that an exception at `state.bci` would give the handler.
  template <typename Visit>
  void for_each_new(Visit visit) {
    if (caught_.empty() || (last_version_ == state_.locals_version() && !range_starts_here_[state_.bci])) return;
    scan(visit);
  }

 private:
  template <typename Visit>
  void scan(Visit visit) {
    last_version_ = state_.locals_version();
    state_.spend_on_scan(caught_.size());
    for (size_t i = 0; i < caught_.size(); i++) {
      const HandlerEntry& handler = state_.code.handlers()[i];
      if (!handler.covers(state_.bci) || std::exchange(versions_seen_[i], last_version_) == last_version_) continue;
      if (state_.code.max_stack == 0) state_.fail("Operand stack overflow in exception handler {}", handler.handler);
      FrameTypes frame = state_.frame();
      frame.stack = {&caught_[i], 1};
      visit(handler.handler, frame);
    }
  }

  MethodState& state_;
  std::vector<Type> caught_;
  std::vector<uint32_t> versions_seen_;
  std::vector<bool> range_starts_here_;
  uint32_t last_version_ = 0;
};

}  // namespace minispot::verifier
