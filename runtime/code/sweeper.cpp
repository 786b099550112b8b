#include "runtime/code/sweeper.h"

#include <algorithm>
#include <chrono>

#include "runtime/classes/class.h"
#include "runtime/classes/loader.h"
#include "runtime/classes/metadata_limit.h"
#include "runtime/code/code_keepers.h"
#include "runtime/code/frame.h"
#include "runtime/code/frame_roots.h"
#include "runtime/code/stack_walk.h"
#include "runtime/threads/safepoint.h"
#include "runtime/threads/threads.h"

namespace minispot {
namespace {

void for_each_frame(FunctionRef<void(const Frame&)> visit) {
  for_each_thread([&](const JavaThread& thread) {
    for (Frame frame = Frame::newest(thread); !frame.is_end(); frame = frame.caller()) visit(frame);
  });
}

bool names_dead_metadata(const CompiledMethod& code) {
  bool found = false;
  code.for_each_owner([&](const Loader& owner) { found |= !owner.roots.is_reached(); });
  return found;
}

bool is_nearly_full() { return code_usage.compiled > compiled_code_limit() / 8 * 7; }

// A sweep takes time in proportion to all the code, so it waits for a share of that.
bool is_worth_sweeping() {
  constexpr size_t kLeastWorthSweeping = 1 * kMiB;
  return code_usage.retired_since_sweep > std::max(kLeastWorthSweeping, code_usage.compiled / 4);
}

// Each turn makes the next one wait twice as long.
bool take_turn_to_evict() {
  using Clock = std::chrono::steady_clock;
  constexpr Clock::duration kLongestPause = std::chrono::seconds(5);
  static Clock::duration pause = std::chrono::milliseconds(10);
  static Clock::time_point next_turn;
  if (Clock::now() < next_turn) return false;
  next_turn = Clock::now() + pause;
  pause = std::min(2 * pause, kLongestPause);
  return true;
}

void retire_oldest_code() {
  size_t remaining = code_usage.compiled;
  for (CompiledMethod* code : all_compiled_methods()) {
    if (remaining <= compiled_code_limit() / 2) return;
    if (!code->on_stack && make_not_entrant(*code, "the code cache is full")) remaining -= code->blob_size;
  }
}

}  // namespace

CodeSweep::CodeSweep() {
  for (CompiledMethod* code : all_compiled_methods()) {
    if (code->on_stack) code->on_stack = false;  // A needless store would copy a page of an image.
  }
  for_each_frame([](const Frame& frame) {
    if (frame.kind() == FrameKind::Compiled) frame.compiled_method().on_stack = true;
  });
}

void CodeSweep::visit_strong_constants(RefVisitor visitor) const {
  for (CompiledMethod* code : all_compiled_methods()) {
    if (code->on_stack) visit_object_constants(*code, visitor);
  }
}

void CodeSweep::visit_weak_constants(RefVisitor visitor) {
  for (CompiledMethod* code : all_compiled_methods()) {
    if (code->on_stack) continue;
    visit_object_constants(*code, [&](Ref& constant) {
      if (constant == 0) return;
      visitor(constant);
      if (constant == 0) lost_a_constant_.insert(code);
    });
  }
}

void CodeSweep::for_each_group_in_use(FunctionRef<void(RootGroup&)> action) const {
  const auto keep = [&](Loader& owner) {
    if (!owner.roots.is_permanent()) action(owner.roots);
  };
  for_each_frame([&](const Frame& frame) {
    for_each_body_in(frame, [&](const MethodBody& body) { keep(*body.edition->owner); });
    if (frame.kind() == FrameKind::Compiled) frame.compiled_method().for_each_owner(keep);
    if (frame.is_entering_method()) keep(*frame.entered_method().holder->loader);
  });
}

void CodeSweep::free_dead_code() const {
  bool have_classes_died = false;
  for_each_loader([&](const Loader& loader) { have_classes_died |= !loader.roots.is_reached(); });
  free_compiled_methods([&](const CompiledMethod& code) {
    if (code.on_stack || living_keeper(code) != 0) return false;
    return !code.is_in_use() || lost_a_constant_.contains(&code) || (have_classes_died && names_dead_metadata(code));
  });
}

bool make_room_for_code() {
  if (!has_spare_metadata()) return false;  // A compiler makes profiles and links.
  std::unique_lock lock(code_lock());
  const bool evicts = is_nearly_full();
  if (evicts && !take_turn_to_evict()) return false;
  if (!evicts && !is_worth_sweeping()) return true;
  lock.unlock();
  stop_the_world([evicts] {
    const CodeSweep sweep;
    sweep.free_dead_code();
    if (!evicts) return;
    retire_oldest_code();
    sweep.free_dead_code();
  });
  return true;
}

}  // namespace minispot
