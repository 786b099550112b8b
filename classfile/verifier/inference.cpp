// Verification by type inference (JVMS 4.10.2), for code that has no stack map.
//
//     x = anInteger;
//     while (c) {            the first walk has x as an Integer; the back edge brings a Long
//       x = aLong;           the second has it as a Number, and changes nothing
//     }
//
// It walks from each join, merges the frame into the joins that it reaches, and walks again from those that changed.
// That ends, because a merge only moves a type toward Top.
//
// Needs: sound instruction boundaries, and subroutines inlined. A former jsr or ret is checked against the file's own
// code.
#include <map>
#include <set>

#include "classfile/attributes.h"
#include "classfile/bytecodes.h"
#include "classfile/verifier/covering_handlers.h"

namespace minispot::verifier {
namespace {

class Inference {
 public:
  explicit Inference(MethodState& state) : state_(state), handlers_(state), is_join_(state.code.length) {
    for (BytecodeCursor at(state.code.bytecode()); !at.done(); at.advance()) {
      at.for_each_target([&](int target) { is_join_[target] = true; });
    }
    for (const HandlerEntry& handler : state.code.handlers()) is_join_[handler.handler] = true;
    if (state.code.original_bcis != nullptr) written_code_ = written_bytecode(state.file, state.method);
    state.types.is_inferring = true;
  }

  void run() {
    flow_to(0, state_.frame());
    while (!changed_.empty()) walk_from(changed_.extract(changed_.begin()).value());
  }

 private:
  struct Join {
    std::vector<Type> locals;
    std::vector<Type> stack;
    bool is_this_uninitialized;
  };

  void walk_from(int start) {
    // The walk may change the join, so it starts from a copy. An empty frame first keeps the state from taking
    // that copy for the one before.
    const Join join = joins_.at(start);
    state_.set_frame({});
    state_.set_frame({join.locals, join.stack, join.is_this_uninitialized});
    const auto flow = [&](int target, const FrameTypes& frame) { flow_to(target, frame); };

    for (BytecodeCursor at(state_.code.bytecode(), start);;) {
      state_.bci = at.bci();
      state_.spend(1);
      handlers_.for_each_new(flow);
      step_over_instruction(state_);
      if (!written_code_.empty()) check_subroutine_use(at);
      if (at.op() == Bytecode::invokespecial) handlers_.for_each_new(flow);
      at.for_each_target([&](int target) { flow_to(target, state_.frame()); });
      if (!falls_through(at.op())) return;
      at.advance();
      if (at.done()) state_.fail("Falling off the end of the code");
      if (is_join_[at.bci()]) return flow_to(at.bci(), state_.frame());
    }
  }

  // A jsr has become aconst_null and a jump, and a ret has become a jump.
  void check_subroutine_use(const BytecodeCursor& at) {
    const CodeInfo& code = state_.code;
    const BytecodeCursor written(written_code_, code.original_bci(at.bci()));
    if (written.general_op() == Bytecode::jsr && at.op() == Bytecode::aconst_null) {
      state_.stack().back() = Type(Type::ReturnAddress, written.next_bci());
      const size_t height = state_.stack().size();
      if (subroutine_heights_.try_emplace(written.branch_target(), height).first->second != height) {
        state_.fail("Inconsistent stack height in calls of a subroutine");
      }
    } else if (written.general_op() == Bytecode::ret &&
               state_.local(written.local_index()) !=
                   Type(Type::ReturnAddress, code.original_bci(at.branch_target()))) {
      state_.fail("Local {} does not contain the return address", written.local_index());
    }
  }

  void flow_to(int bci, const FrameTypes& frame) {
    state_.spend(frame.locals.size() + frame.stack.size() + 1);
    const auto known = joins_.find(bci);
    if (known == joins_.end()) {
      joins_[bci] = {{frame.locals.begin(), frame.locals.end()},
                     {frame.stack.begin(), frame.stack.end()},
                     frame.is_this_uninitialized};
    } else if (!merge(known->second, frame, bci)) {
      return;
    }
    changed_.insert(bci);
  }

  // Returns whether the join changed.
  bool merge(Join& join, const FrameTypes& frame, int bci) {
    if (join.stack.size() != frame.stack.size())
      state_.fail("Inconsistent stack height {} != {} at {}", frame.stack.size(), join.stack.size(), bci);
    bool changed = frame.is_this_uninitialized && !std::exchange(join.is_this_uninitialized, true);
    const auto merge_slot = [&](Type& slot, Type incoming) {
      const Type merged = state_.types.merge(slot, incoming);
      changed |= std::exchange(slot, merged) != merged;
    };
    for (size_t i = 0; i < join.stack.size(); i++) {
      merge_slot(join.stack[i], frame.stack[i]);
      if (join.stack[i] == Type::Top) state_.fail("Mismatched stack types at {}", bci);
    }
    for (size_t i = 0; i < join.locals.size(); i++) {
      merge_slot(join.locals[i], i < frame.locals.size() ? frame.locals[i] : Type::Top);
      // A long on one path and a double on the other leave no whole value.
      if (join.locals[i] == Type::SecondHalf && !join.locals[i - 1].is_wide()) join.locals[i] = Type::Top;
    }
    return changed;
  }

  MethodState& state_;
  CoveringHandlers handlers_;
  std::vector<bool> is_join_;
  ByteSpan written_code_;                     // Empty unless it has subroutines.
  std::map<int, size_t> subroutine_heights_;  // Of the stack, by the subroutine's start.
  std::map<int, Join> joins_;
  std::set<int> changed_;  // The lowest goes first, which in javac's code finishes a loop before what follows it.
};

}  // namespace

void infer_types(MethodState& state) {
  // The walks skip dead code, and repeat some of the rest.
  for (BytecodeCursor at(state.code.bytecode()); !at.done(); at.advance()) {
    state.bci = at.bci();
    check_operands(state);
  }
  state.bci = 0;
  Inference(state).run();
}

}  // namespace minispot::verifier
