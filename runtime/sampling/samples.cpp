#include "runtime/sampling/samples.h"

#include <sys/prctl.h>
#include <sys/time.h>

#include <cerrno>
#include <csignal>
#include <map>
#include <random>
#include <ranges>
#include <thread>

#include "base/flags.h"
#include "base/os_thread.h"
#include "base/runtime_events.h"
#include "base/thread_time.h"
#include "base/warning.h"
#include "classfile/bytecodes.h"
#include "classfile/descriptor.h"
#include "runtime/classes/class.h"
#include "runtime/classes/event_names.h"
#include "runtime/code/compiled_method.h"
#include "runtime/memory/collection.h"
#include "runtime/sampling/raw_stack.h"
#include "runtime/threads/java_thread.h"
#include "runtime/threads/safepoint.h"

namespace minispot {
namespace {

constexpr std::chrono::microseconds kTimeBetweenSamples{2000};  // of the process's processor time
constexpr std::chrono::milliseconds kTimeBetweenReports{100};
// The gap between allocation samples grows with what has been allocated, so that a short run has enough of them, and a
// long one pays little.
constexpr uint64_t kLeastGap = 256 * kKiB;
constexpr uint64_t kMostGap = 8 * kMiB;
constexpr uint64_t kGapsSoFar = 512;
constexpr size_t kSlotCount = 1024;
constexpr size_t kMostFramesRemembered = 500'000;

struct SampleSlot {
  enum class State : uint8_t { Free, Claimed, Full };
  // What the thread was at, beyond its Java frames.
  enum class Work : uint8_t { Java, LeafCall, Vm, Collection, NoJavaThread };
  static constexpr size_t kThreadNameSize = 16;

  std::atomic<State> state;
  Work work;
  uint64_t amount;     // nanoseconds, or bytes if there is a class
  const Class* klass;  // no class is unloaded before `flush_samples`
  char thread_name[kThreadNameSize];
  RawStack stack;
};

// C2 calls a kernel without its stub, so only the bytecode of the call names it.
std::string leaf_label(const Activation& caller) {
  if (caller.code == nullptr || caller.bci < 0) return "VM";
  const BytecodeCursor call(caller.body->code.bytecode(), caller.bci);
  if (!is_invoke(call.op()) || call.op() == Bytecode::invokedynamic) return "VM";
  const auto& pool = caller.body->pool();
  return fmt::format("{}::{} [kernel]", dotted_name(pool.class_name(pool.member_class_index(call.pool_index()))),
                     pool.member_name(call.pool_index()));
}

// For what ran below the innermost method, which may be null. Empty if that ran itself.
std::string label_of(const SampleSlot& slot, const Activation* innermost) {
  using enum SampleSlot::Work;
  if (slot.work == NoJavaThread) return slot.thread_name;
  if (slot.work == Collection) return "collector";
  const CodeBlob* blob = find_blob(slot.stack.newest_pc());
  if (blob != nullptr && blob->kind == BlobKind::Stub) return std::string(blob->name);
  if (slot.work == Vm || innermost == nullptr) return "VM";
  return slot.work == LeafCall ? leaf_label(*innermost) : "";
}

// A frame, with indices of others. The root's is 0, which in a link means none.
struct FrameNode {
  int id = 0;
  int code = 0;
  int bci = 0;
  bool is_inlined = false;
  int first_callee = 0;
  int next_sibling = 0;
};

// Numbers the methods and frames of the samples, so that each is reported once.
class SampleTree {
 public:
  void add(const SampleSlot& slot) {
    const std::lock_guard lock(code_lock());
    activations_.clear();
    slot.stack.for_each_activation([&](const Activation& each) { activations_.push_back(each); });
    int frame = slot.stack.is_full() ? labelled(0, "older frames") : 0;
    for (const Activation& each : activations_ | std::views::reverse) frame = frame_of(frame, each);
    const Activation* innermost = activations_.empty() ? nullptr : &activations_.front();
    if (const std::string label = label_of(slot, innermost); !label.empty()) frame = labelled(frame, label);

    Sample& sample = samples_.emplace_back(
        Sample{.frame = nodes_[frame].id, .is_in_java_thread = slot.work != SampleSlot::Work::NoJavaThread});
    (slot.klass != nullptr ? sample.bytes : sample.nanoseconds) = slot.amount;
    if (slot.klass != nullptr) sample.class_name = slot.klass->name;
    if (innermost == nullptr || innermost->code == nullptr) return;
    sample.tier = innermost->code->level;
    sample.compile_id = innermost->code->compile_id;
    sample.pc = innermost->pc;
  }

  void report_news() {
    if (!samples_.empty()) report(Sampled{new_codes_, new_frames_, samples_});
    new_codes_.clear();
    new_frames_.clear();
    samples_.clear();
    if (nodes_.size() > kMostFramesRemembered) forget_methods();
  }

  // They get new numbers if they come again.
  void forget_methods() {
    body_ids_.clear();
    nodes_ = {FrameNode{}};
  }

 private:
  int labelled(int caller, std::string_view label) {
    const auto [entry, is_new] = label_ids_.try_emplace(std::string(label), last_code_ + 1);
    if (is_new) new_codes_.push_back({.id = ++last_code_, .label = entry->first});
    return callee_of(caller, entry->second, {});
  }

  int frame_of(int caller, const Activation& activation) {
    const auto [entry, is_new] = body_ids_.try_emplace(activation.body, last_code_ + 1);
    if (is_new) new_codes_.push_back({.id = ++last_code_, .method = event_name(*activation.body)});
    return callee_of(caller, entry->second, activation);
  }

  int callee_of(int caller, int code, const Activation& at) {
    for (int index = nodes_[caller].first_callee; index != 0; index = nodes_[index].next_sibling) {
      const FrameNode& node = nodes_[index];
      if (node.code == code && node.bci == at.bci && node.is_inlined == at.is_inlined) return index;
    }
    const int line = at.body != nullptr ? std::max(at.body->line_at(at.bci), -1) : -1;
    new_frames_.push_back({++last_frame_, nodes_[caller].id, code, at.bci, line, at.is_inlined});
    nodes_.push_back({last_frame_, code, at.bci, at.is_inlined, 0, nodes_[caller].first_callee});
    return nodes_[caller].first_callee = static_cast<int>(nodes_.size() - 1);
  }

  std::vector<Activation> activations_;
  std::unordered_map<const MethodBody*, int> body_ids_;
  std::map<std::string, int> label_ids_;
  std::vector<FrameNode> nodes_{FrameNode{}};
  int last_code_ = 0;
  int last_frame_ = 0;
  std::vector<SampledCode> new_codes_;
  std::vector<SampledFrame> new_frames_;
  std::vector<Sample> samples_;
};

// The kernel looks at the timer only on its ticks, and the coarse clock moves on those too.
std::chrono::nanoseconds sample_period() {
  timespec tick{};
  clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
  return std::max<std::chrono::nanoseconds>(std::chrono::nanoseconds(tick.tv_nsec), kTimeBetweenSamples);
}

struct SampleStore {
  // Null if all are taken.
  SampleSlot* claim() {
    for (size_t next = 0; (next = slots_tried++) < kSlotCount;) {
      auto expected = SampleSlot::State::Free;
      if (!slots[next].state.compare_exchange_strong(expected, SampleSlot::State::Claimed)) continue;
      slots[next].stack.clear();
      return &slots[next];
    }
    return nullptr;
  }

  // The caller keeps safepoints away, or is in one. A slot that is only claimed has frames that are still on a stack,
  // so it can wait for the next time.
  void drain(bool forgets_methods = false) {
    const std::lock_guard lock(mutex);
    if (has_ended) return;
    slots_used = std::max(slots_used, std::min(slots_tried.exchange(0), kSlotCount));
    for (SampleSlot& slot : std::span(slots, slots_used)) {
      if (slot.state != SampleSlot::State::Full) continue;
      tree.add(slot);
      slot.state = SampleSlot::State::Free;
    }
    tree.report_news();
    if (forgets_methods) tree.forget_methods();
  }

  uint64_t random_size_below(uint64_t limit) {
    const std::lock_guard lock(random_mutex);
    return align_down(random() % limit, kObjectAlignment);
  }

  SampleSlot* const slots = static_cast<SampleSlot*>(std::calloc(kSlotCount, sizeof(SampleSlot)));
  const std::chrono::nanoseconds period = sample_period();
  std::atomic<size_t> slots_tried = 0;
  std::atomic<uint64_t> bytes_sampled = 0;
  bool has_timer = false;

  std::mutex random_mutex;
  std::mt19937_64 random;  // One for all threads, since the first numbers from similar seeds are alike.

  std::mutex mutex;
  size_t slots_used = 0;
  SampleTree tree;
  std::atomic<bool> has_ended = false;
};

constinit std::atomic<SampleStore*> sample_store = nullptr;
constinit thread_local std::chrono::nanoseconds time_at_last_sample{0};

SampleSlot::Work work_of(const JavaThread* thread, const void* pc) {
  using enum SampleSlot::Work;
  if (thread == nullptr) return NoJavaThread;
  if (is_collecting()) return Collection;
  if (kCodeRange.contains(pc) || thread->state == ThreadState::Native) return Java;
  return thread->exit_frame == nullptr ? LeafCall : Vm;
}

// A sample stands for all the time since the thread's last, so signals that are merged or find no slot lose nothing.
// The first stands for a whole period at least, which makes up for the threads that end before they get one.
std::chrono::nanoseconds time_since_last_sample(const SampleStore& store) {
  const std::chrono::nanoseconds now = thread_time();
  const std::chrono::nanoseconds last = std::exchange(time_at_last_sample, now);
  return last.count() != 0 ? now - last : std::max(now, store.period);
}

void sample_time(int /*signal*/, siginfo_t* /*info*/, void* context) {
  SampleStore& store = *sample_store;
  SampleSlot* slot = store.claim();
  if (slot == nullptr) return;
  const int error = errno;
  const mcontext_t& machine = static_cast<ucontext_t*>(context)->uc_mcontext;
  const JavaThread* thread = JavaThread::current();
  slot->amount = time_since_last_sample(store).count();
  slot->klass = nullptr;
  slot->work = work_of(thread, reinterpret_cast<const void*>(machine.gregs[REG_RIP]));
  if (thread == nullptr) {
    prctl(PR_GET_NAME, slot->thread_name);
  } else if (slot->work != SampleSlot::Work::Collection) {
    slot->stack.copy_interrupted(*thread, machine);
  }
  slot->state = SampleSlot::State::Full;
  errno = error;
}

bool set_sample_timer(std::chrono::microseconds period) {
  const timeval interval{.tv_sec = 0, .tv_usec = period.count()};
  const itimerval timer{interval, interval};
  return setitimer(ITIMER_PROF, &timer, nullptr) == 0;
}

// Not if another profiler has the signal.
bool start_sample_timer() {
  struct sigaction action = {};
  if (sigaction(SIGPROF, nullptr, &action) != 0 || (action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN))
    return false;
  action.sa_sigaction = sample_time;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  time_at_last_sample = thread_time();
  return sigaction(SIGPROF, &action, nullptr) == 0 && set_sample_timer(kTimeBetweenSamples);
}

void keep_reporting_samples() {
  while (true) {
    std::this_thread::sleep_for(kTimeBetweenReports);
    const HeapAccessScope no_safepoint;
    sample_store.load()->drain();
  }
}

void record_allocation(SampleStore& store, const JavaThread& thread, const Class& klass, uint64_t bytes) {
  store.bytes_sampled += bytes;
  SampleSlot* slot = nullptr;
  while ((slot = store.claim()) == nullptr) {
    store.drain();
    if (store.has_ended) return;
  }
  slot->amount = bytes;
  slot->klass = &klass;
  slot->work = SampleSlot::Work::Java;
  slot->stack.copy_from_exit(thread);
  slot->state = SampleSlot::State::Full;
}

}  // namespace

void start_samples() {
  if (!wants<Sampled>() || flags.DumpSharedSpaces) return;
  auto* store = new SampleStore;
  if (store->slots == nullptr) return warn("the event log gets no samples, for lack of memory");
  sample_store = store;
  store->has_timer = start_os_thread("Profiler", keep_reporting_samples) && start_sample_timer();
  if (!store->has_timer) warn("the event log gets no samples of time, for lack of a thread or of the signal SIGPROF");
}

void end_samples() {
  SampleStore* store = sample_store;
  if (store == nullptr) return;
  if (store->has_timer) set_sample_timer({});
  const HeapAccessScope no_safepoint;
  store->drain();
  const std::lock_guard lock(store->mutex);
  store->has_ended = true;
}

// The gaps are random, so no pattern of allocations can fall into step with them. A sampled byte stands for the gap
// that follows it, so the samples add up to what was allocated.
void sample_allocation(JavaThread& thread, const Class& klass, size_t size) {
  SampleStore* store = sample_store;
  if (store == nullptr) return;
  const uint64_t allocated = thread.bytes_taken - thread.tlab.remaining();
  const uint64_t gap = std::clamp(store->bytes_sampled / kGapsSoFar, kLeastGap, kMostGap);
  if (thread.next_sampled_byte == 0) thread.next_sampled_byte = allocated - size + store->random_size_below(gap);
  uint64_t bytes = 0;
  while (thread.next_sampled_byte + bytes < allocated)
    bytes += store->random_size_below(gap) + align_down(gap / 2, kObjectAlignment);
  if (bytes != 0) record_allocation(*store, thread, klass, bytes);
  thread.next_sampled_byte += bytes;
  thread.tlab.end = std::min(thread.tlab.end, thread.tlab.top + (thread.next_sampled_byte - allocated));
}

void flush_samples() {
  if (SampleStore* store = sample_store) store->drain(/*forgets_methods=*/true);
}

}  // namespace minispot
