#include "c1/scope.h"

#include "base/compile_events.h"
#include "jit/portable_code.h"
#include "jit/view/liveness.h"
#include "runtime/classes/intrinsics.h"

namespace minispot::c1 {
namespace {

// A method that has been compiled again this often gets a pad at every site.
constexpr uint32_t kRecompilationsBeforeAllPads = 2;

HeatCounters* heat_counters(const Compilation& compilation, MethodBody& body, bool is_inlined) {
  if (!compilation.counts()) return nullptr;
  if (compilation.is_portable()) return is_inlined ? nullptr : &compilation.request.portable->counters->heat;
  return compilation.profiles() ? &profile_of(body).heat : &counters_of(body).heat;
}

bool expects_exception(const MethodProfile* history, int bci) {
  if (history == nullptr) return false;
  return history->exceptions_seen[bci] || history->recompilations >= kRecompilationsBeforeAllPads;
}

}  // namespace

Scope::Scope(Compilation& owner, MethodBody& parsed, Scope* inliner, int entry_bci)
    : compilation(owner),
      body(parsed),
      caller(inliner),
      flow(arena, body.code, entry_bci),
      liveness(liveness_of(arena, body, flow)),
      profile(compilation.profiles() ? &profile_of(body) : nullptr),
      heat(heat_counters(compilation, body, !is_root())),
      at(body.code.bytecode(), entry_bci),
      frame(arena, body.code.max_locals, body.code.max_stack) {}

void Scope::begin_instruction() {
  top_before_ = frame.top;
  state_before_ = state_in_call_ = position_ = nullptr;
  if (is_root()) pads.begin_instruction(frame, at.bci(), has_handlers() && expects_exception(body.profile, at.bci()));
  if (!wants<CodeEmitted>()) return;
  source_position_ = arena.make<lir::SourcePosition>(&body, at.bci(), is_root() ? nullptr : caller->source_position_);
  lir.set_position(source_position_);
}

const lir::State* Scope::make_state(int bci, int top, Resume resume, const BitSet& live) {
  int used_locals = frame.local_count;
  while (used_locals > 0 && !live.contains(used_locals - 1)) used_locals--;
  const std::span<Value> locals = arena.make_array<Value>(used_locals);
  live.for_each([&](size_t i) { locals[i] = frame.slots[i]; });
  return lir.state({.caller = is_root() ? nullptr : caller->state_in_call(),
                    .body = &body,
                    .bci = bci,
                    .resume = resume,
                    .locals = locals,
                    .stack = arena.copy<Value>(frame.slots.subspan(frame.local_count, top - frame.local_count)),
                    .monitors = frame.monitors});
}

const lir::State* Scope::state_before() {
  if (state_before_ == nullptr) {
    state_before_ = make_state(at.bci(), top_before_, Resume::Reexecute, liveness.live_at(at.bci()));
  }
  return state_before_;
}

const lir::State* Scope::state_in_call() {
  if (state_in_call_ == nullptr) {
    state_in_call_ = make_state(at.bci(), frame.top, Resume::AfterCall, liveness.live_at(at.bci()));
  }
  return state_in_call_;
}

// With no handler to go to, the frame needs no values: only its place for the trace, and its locks. But a
// debugger may stop it there, and the exception's constructor may check a permission.
const lir::State* Scope::state_for_throw() {
  bool is_privileged = false;
  for (const Scope* scope = this; scope != nullptr; scope = scope->caller) {
    is_privileged |= scope->body.method->intrinsic == Intrinsic::ExecutePrivileged;
  }
  return has_handlers() || debugging.is_prepared || is_privileged ? state_before() : position_only();
}

const lir::State* Scope::position_only() {
  if (position_ == nullptr) {
    const lir::State* outer = is_root() ? nullptr : caller->position_only();
    position_ = lir.state({.caller = outer, .body = &body, .bci = at.bci(), .monitors = frame.monitors});
  }
  return position_;
}

void Scope::profile_type(Value object) {
  if (profile != nullptr) lir.profile_type(profile->types_at(at.bci()), object, !facts.is_non_null(object));
}

}  // namespace minispot::c1
