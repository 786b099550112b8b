// Joins the counters' overflows to the policy, and the policy's decisions to the compile queues.
#include "vm/tiering.h"

#include <algorithm>
#include <optional>
#include <thread>

#include "base/compile_commands.h"
#include "base/flags.h"
#include "base/machine.h"
#include "base/os_thread.h"
#include "base/warning.h"
#include "c1/compiler.h"
#include "c2/compiler.h"
#include "explain/logs.h"
#include "interp/interpreter.h"
#include "jit/portable_code.h"
#include "runtime/classes/event_names.h"
#include "runtime/classes/intrinsics.h"
#include "runtime/classes/method.h"
#include "runtime/code/frame.h"
#include "runtime/code/profile.h"
#include "runtime/code/stack_walk.h"
#include "runtime/debugging/breakpoints.h"
#include "runtime/earlier_runs.h"
#include "runtime/hooks.h"
#include "runtime/threads/java_thread.h"
#include "runtime/threads/safepoint.h"
#include "runtime/threads/threads.h"
#include "vm/compile_queue.h"
#include "vm/tiering_logs.h"
#include "vm/tiering_policy.h"
#include "x64/kernels/kernels.h"

namespace minispot {
namespace {

// With more tasks than this in C2's queue, a method would spend long in the slow code of tier 3.
constexpr size_t kLongC2Queue = 32;
constexpr int kMaxC1Threads = 2;
constexpr int kMaxC2Threads = 6;
constexpr uint8_t kAllLevels = UINT8_MAX;

void note_result(const CompileRequest& request, const CompileResult& result);

int given_thread_count() { return static_cast<int>(std::min<int64_t>(flags.CICompilerCount, INT32_MAX)); }

int c1_thread_limit() {
  if (given_thread_count() == 0) return std::clamp(available_processors() / 4, 1, kMaxC1Threads);
  const bool is_alone = flags.NeverActAsServerClassMachine || flags.TieredStopAtLevel < kOptimized;
  return is_alone ? given_thread_count() : std::max(given_thread_count() / 3, 1);
}

int c2_thread_limit() {
  if (given_thread_count() == 0) return std::clamp(available_processors() / 2, 1, kMaxC2Threads);
  return flags.TieredCompilation ? std::max(given_thread_count() - c1_thread_limit(), 1) : given_thread_count();
}

struct Tiering {
  std::mutex lock;  // guards the policy and MethodCounters; never held across a safepoint, and taken after code_lock()
  const std::unique_ptr<TieringPolicy> policy = TieringPolicy::for_flags(flags);
  bool is_suspended = false;
  CompileQueue c1{"C1 compiler", c1::compile, c1_thread_limit(), note_result};
  CompileQueue c2{"C2 compiler", c2::compile, c2_thread_limit(), note_result};
};

Tiering* tiering = nullptr;

uint8_t& queued_levels(const CompileRequest& request) {
  MethodCounters& counters = *request.body->counters;
  return request.is_osr() ? counters.queued_osr_levels : counters.queued_levels;
}

void note_result(const CompileRequest& request, const CompileResult& result) {
  if (flags.PrintCodeCacheOnCompilation) print_log(describe_code_cache());
  std::lock_guard guard(tiering->lock);
  MethodCounters& counters = *request.body->counters;
  queued_levels(request) &= ~(1 << request.level);
  if (result.code == nullptr && !result.may_retry) {
    (request.is_osr() ? counters.refused_osr_levels : counters.refused_levels) |= 1 << request.level;
  }
  // The interpreter enters the new code at its next back edge.
  const bool is_c1_loop = result.code != nullptr && request.is_osr() && request.level != kOptimized;
  if (is_c1_loop) counters.heat.back_edges.overflow_after(1);
}

// Compiled bytecode would replace an entry that was written by hand. A running loop may be compiled all the same.
bool keeps_its_entry(const Method& method) {
  const void* entry = method.interpreted_entry;
  const Kernel* kernel = kernel_of(method);
  const bool is_by_hand = entry != nullptr && find_blob(entry)->kind != BlobKind::Interpreter;
  return is_by_hand && (kernel == nullptr || !kernel->may_be_replaced());
}

bool may_be_compiled(const MethodBody& body, bool is_for_loop = false) {
  const Method& method = *body.method;
  if (!is_for_loop && keeps_its_entry(method)) return false;
  if (compile_commands.may_compile(event_name(body))) return true;
  if (flags.PrintCompilation && body.counters != nullptr && body.counters->refused_levels != kAllLevels) {
    print_log(fmt::format("made not compilable on all levels  {} ({} bytes)   excluded by CompileCommand\n",
                          method.log_name(), body.code.length));
  }
  return false;
}

// Under the lock. One compilation of each kind at a time, so that a lower level never lands on a higher one.
std::optional<CompileRequest> claim(MethodBody& body, Level present, Level wanted, int osr_bci) {
  const CompileRequest request{.body = &body, .level = wanted, .osr_bci = osr_bci};
  if (!request.is_osr() && !body.is_current()) return std::nullopt;
  if (wanted == present || queued_levels(request) != 0 || tiering->is_suspended) return std::nullopt;
  if (is_left_to_interpreter(body)) return std::nullopt;
  if (!may_be_compiled(body, request.is_osr())) {
    body.counters->refused_levels = kAllLevels;
    if (request.is_osr()) body.counters->refused_osr_levels = kAllLevels;
    return std::nullopt;
  }
  queued_levels(request) |= 1 << wanted;
  tiering->policy->note_compilation(body, present);
  return request;
}

void submit(JavaThread& thread, const std::optional<CompileRequest>& request, bool is_blocking) {
  if (!request) return;
  if (flags.PrintTieredEvents && is_tiered(flags)) {
    print_log(describe_request(*request, tiering->c1.length(), tiering->c2.length()));
  }
  CompileQueue& queue = request->level == kOptimized ? tiering->c2 : tiering->c1;
  queue.submit(thread, *request, is_blocking);
}

bool waits_for_compilers() { return !flags.BackgroundCompilation || !flags.UseInterpreter; }
bool is_c2_behind() { return tiering->c2.length() > kLongC2Queue; }
Level level_of(const CompiledMethod* code) { return code == nullptr ? kInterpreted : static_cast<Level>(code->level); }

// Once for each method, while it has no other code, which would go on counting in the old place.
void take_cached_code(MethodBody& body) {
  if (earlier_runs == nullptr || body.counters == nullptr || body.method->compiled != nullptr) return;
  bool is_claimed = false;
  earlier_runs->install_code(body, [&](MethodCounters& fixed) {
    const std::lock_guard guard(tiering->lock);
    const bool has_other_code = body.counters->queued_levels != 0 || body.counters->queued_osr_levels != 0 ||
                                body.osr_compiled != nullptr || body.method->compiled != nullptr;
    if (body.counters == &fixed || has_other_code || !may_be_compiled(body)) return false;
    fixed = *body.counters;
    fixed.queued_levels = 1 << kCounting;
    body.counters = &fixed;
    tiering->policy->schedule_review(body, /*is_waiting=*/false);
    return is_claimed = true;
  });
  if (!is_claimed) return;
  const std::lock_guard guard(tiering->lock);
  body.counters->queued_levels = 0;
}

void review_method(JavaThread& thread, MethodBody& body) {
  // The boot image's methods have their entries already.
  take_cached_code(body);
  std::unique_lock guard(tiering->lock);
  counters_of(body);
  tiering->policy->update_counters(body);
  const Level present = level_of(compiled_code_of(*body.method));
  const Level wanted = tiering->policy->next_level(body, present, Occasion::Call, is_c2_behind());
  const std::optional<CompileRequest> request = claim(body, present, wanted, CompileRequest::kNoOsr);
  tiering->policy->schedule_review(body, /*is_waiting=*/true);
  guard.unlock();
  submit(thread, request, waits_for_compilers());
}

// The level of the code that has called the runtime.
Level running_level(const JavaThread& thread) {
  const Frame frame = Frame::newest(thread).caller();
  return frame.kind() == FrameKind::Compiled ? level_of(&frame.compiled_method()) : kInterpreted;
}

// Plain code is the end of the way, so it ranks with optimized code.
int rank_of(Level level) { return level == kPlain ? kOptimized : level; }

Level better_of(Level first, Level second) { return rank_of(first) >= rank_of(second) ? first : second; }

CompiledMethod* review_loop(JavaThread& thread, MethodBody& body, int bci) {
  const bool may_replace = flags.UseOnStackReplacement;
  const Level running = running_level(thread);
  std::unique_lock guard(tiering->lock);
  counters_of(body);
  tiering->policy->update_counters(body);
  std::optional<CompileRequest> request;
  if (may_replace) {
    const Level present = better_of(running, level_of(osr_code_of(body, bci)));
    request = claim(body, present, tiering->policy->next_level(body, present, Occasion::Loop, is_c2_behind()), bci);
  }
  tiering->policy->schedule_review(body, body.counters->queued_levels != 0);
  guard.unlock();
  submit(thread, request, waits_for_compilers());

  CompiledMethod* code = may_replace ? osr_code_of(body, bci) : nullptr;
  if (rank_of(level_of(code)) <= rank_of(running)) return nullptr;
  // C1 code gets there through the interpreter, which should not linger.
  if (running != kInterpreted) body.counters->heat.back_edges.overflow_after(1);
  return code;
}

void compile_before_first_call(JavaThread& thread, Method& method) {
  std::unique_lock guard(tiering->lock);
  const Level present = level_of(compiled_code_of(method));
  if (present != kInterpreted) return;
  const Level wanted = tiering->policy->next_level(method.body(), present, Occasion::FirstCall, /*is_c2_behind=*/false);
  const std::optional<CompileRequest> request = claim(method.body(), present, wanted, CompileRequest::kNoOsr);
  guard.unlock();
  submit(thread, request, /*is_blocking=*/true);
}

const void* entry_for(JavaThread& thread, Method& method) {
  const void* entry = interpreted_entry_for(thread, method);
  take_cached_code(method.body());
  const bool is_counted = method.body().counters != nullptr && flags.UseCompiler;
  if (!flags.UseInterpreter && is_counted && !method.is_class_initializer()) compile_before_first_call(thread, method);
  return entry;
}

void start_over(CompiledMethod& code) {
  std::lock_guard guard(tiering->lock);
  tiering->policy->start_over(*code.body, level_of(&code));
}

// A thread that waits has a native method on top, or is entering a monitor.
void sample_newest_frame(const JavaThread& thread) {
  const JavaFrames frames(thread);
  if (frames.done() || !frames.method().has_bytecode() || thread.awaited != 0) return;
  const Frame& frame = frames.physical_frame();
  const CompiledMethod* code = frame.kind() == FrameKind::Compiled ? &frame.compiled_method() : nullptr;
  const std::lock_guard guard(tiering->lock);
  count_sample(code != nullptr ? *code->body : frames.body(), level_of(code));
}

// UseSampling finds hot methods by looking at the top of each running thread's stack.
[[noreturn]] void keep_sampling() {
  constexpr std::chrono::milliseconds kSamplingInterval{2};
  while (true) {
    std::this_thread::sleep_for(kSamplingInterval);
    stop_the_world([] { for_each_thread(&sample_newest_frame); });
  }
}

}  // namespace

void initialize_tiering() {
  tiering = new Tiering;
  hooks.entry_for = entry_for;
  hooks.invocations_overflowed = review_method;
  hooks.back_edges_overflowed = review_loop;
  hooks.code_discarded = start_over;
  if (flags.UseSampling && flags.UseCompiler && !start_os_thread("Sampler", keep_sampling)) {
    warn("the system refuses the thread that UseSampling needs");
  }
}

void shut_down_tiering() {
  if (tiering == nullptr) return;
  tiering->c1.stop();
  tiering->c2.stop();
}

int64_t total_heat(const MethodBody& body) {
  auto total = [](const HeatCounters& heat) { return heat.invocations.count() + heat.back_edges.count(); };
  return (body.counters != nullptr ? total(body.counters->heat) : 0) +
         (body.profile != nullptr ? total(body.profile->heat) : 0);
}

void suspend_tiering() { tiering->is_suspended = true; }

void schedule_first_review(Method& method) { tiering->policy->schedule_review(method.body(), /*is_waiting=*/false); }

void compile_for_image(JavaThread& thread, Method& method) {
  if (!may_be_compiled(method.body())) return;
  const SafeScope as_a_compiler(thread);
  JavaThread::set_current(nullptr);
  c1::compile({.body = &method.body(), .level = level_for_image(method.body())});
  JavaThread::set_current(&thread);
}

bool compile_for_later_runs(MethodBody& body, PortableCode& portable) {
  portable.level = level_for_image(body);
  return may_be_compiled(body) &&
         c1::compile({.body = &body, .level = portable.level, .portable = &portable}).reason.empty();
}

}  // namespace minispot
