// Brings about collections: one thread at a time waits until no other is in a critical region, and stops the world.
#include "runtime/memory/collection.h"

#include <cstring>
#include <optional>
#include <thread>

#include "base/events.h"
#include "base/flags.h"
#include "base/log_topics.h"
#include "base/machine.h"
#include "base/runtime_events.h"
#include "heap/chosen_sizes.h"
#include "runtime/classes/unloading.h"
#include "runtime/hooks.h"
#include "runtime/memory/collection_history.h"
#include "runtime/memory/collection_stress.h"
#include "runtime/memory/java_heap.h"
#include "runtime/memory/roots.h"
#include "runtime/observers.h"
#include "runtime/statistics.h"
#include "runtime/threads/futex.h"
#include "runtime/threads/safepoint.h"
#include "runtime/threads/threads.h"

namespace minispot {
namespace {

Heap* heap = nullptr;
SpaceUsages initial_spaces;

VmMutex collector_mutex;
Gate critical_regions;
thread_local bool is_in_collection = false;
std::atomic<int32_t> collections_with_pending_references = 0;

enum class Unloading : uint8_t { IfCompilersAreIdle, AfterCompilations };

bool close_unloading_gate(Unloading unloading) {
  if (unloading == Unloading::IfCompilersAreIdle || !has_unloadable_loaders()) return unloading_gate().try_close();
  unloading_gate().close();
  return true;
}

// The caller holds `collector_mutex`. `operation` is told whether it may unload classes.
void stop_for_collection(Unloading unloading, FunctionRef<void(bool)> operation) {
  const bool may_unload = close_unloading_gate(unloading);
  critical_regions.close();
  stop_the_world([&] {
    for_each_thread([](JavaThread& stopped) { heap->retire_tlab(stopped); });
    operation(may_unload);
  });
  critical_regions.open();
  if (may_unload) unloading_gate().open();
  if (has_pending_references()) {
    collections_with_pending_references++;
    futex_wake_all(collections_with_pending_references);
  }
}

uint64_t number_of_last_collection() { return heap->young_totals().count + heap->major_totals().count - 1; }

void note_spaces(const CollectionRecord& record) {
  constexpr std::string_view kSpaceNames[] = {"Eden", "Survivor", "Tenured"};
  const uint64_t number = number_of_last_collection();
  for (const HeapSpace space : {kEdenSpace, kSurvivorSpace, kOldSpace}) {
    note(LogTopic::Spaces, "GC({}) {}: {}K({}K)->{}K({}K)", number, kSpaceNames[space],
         record.before[space].used / kKiB, record.before[space].capacity / kKiB, record.after[space].used / kKiB,
         record.after[space].capacity / kKiB);
  }
}

CollectionPhase phase_of(Collection kind, bool was_marking, bool is_major) {
  if (kind == Collection::Young) return CollectionPhase::Young;
  if (is_full(kind)) return CollectionPhase::Full;
  if (kind == Collection::Evacuate) return CollectionPhase::Evacuate;
  if (is_major) return CollectionPhase::MarkEnd;
  return was_marking ? CollectionPhase::Mark : CollectionPhase::MarkStart;
}

void note_marking(const CollectionRecord& record) {
  static std::optional<int64_t> start;
  if (record.phase == CollectionPhase::MarkStart) start = record.end;
  if (!record.is_major() || !start) return;
  note(LogTopic::Marking, "GC({}) Concurrent Mark {} after {:.3f}ms", number_of_last_collection(),
       record.phase == CollectionPhase::Full ? "abandoned" : "ended", static_cast<double>(record.start - *start) / 1e6);
  start.reset();
}

// The beans count a marking once, when it ends.
void count_collection(CollectionRecord& record) {
  record.number = static_cast<int64_t>((record.is_major() ? heap->major_totals() : heap->young_totals()).count);
  record.after = heap->space_usages();
  record_collection(record);
  note_spaces(record);
  if (hooks.collection_ended != nullptr) hooks.collection_ended();
}

void collect_and_report(Collection kind, std::string_view cause, bool may_unload) {
  if (is_full(kind) && flags.HeapDumpBeforeFullGC) hooks.dump_heap();
  const size_t used_before = heap->usage().used;
  const bool was_marking = heap->is_marking();
  CollectionRecord record = {.cause = cause, .start = statistics.uptime_nanoseconds(), .before = heap->space_usages()};
  observers.collection_begins();
  is_in_collection = true;
  const bool is_major = collect_with_runtime_roots(*heap, kind, may_unload);
  is_in_collection = false;
  observers.weak_handles_cleared();
  observers.collection_ended();
  record.end = statistics.uptime_nanoseconds();
  record.phase = phase_of(kind, was_marking, is_major);
  if (kind == Collection::Young) record.threads = static_cast<int32_t>(heap->threads_of_last_young_collection());
  if (is_major || kind == Collection::Young) count_collection(record);
  note_marking(record);
  if (is_full(kind) && flags.HeapDumpAfterFullGC) hooks.dump_heap();
  if (!wants<Collected>()) return;
  const HeapUsage after = heap->usage();
  report(Collected{.number = number_of_last_collection(),
                   .phase = record.phase,
                   .cause = cause,
                   .used_before = used_before,
                   .used_after = after.used,
                   .capacity = after.capacity,
                   .nanoseconds = static_cast<uint64_t>(record.end - record.start)});
}

// Not from inside a critical region, where the thread would wait for itself.
void collect(
    Collection kind, std::string_view cause, FunctionRef<void()> afterwards = [] {}) {
  const std::lock_guard lock(collector_mutex);
  const bool must_unload = kind == Collection::Explicit || kind == Collection::LastResort;
  const Unloading unloading = must_unload ? Unloading::AfterCompilations : Unloading::IfCompilersAreIdle;
  stop_for_collection(unloading, [&](bool may_unload) {
    const auto collector = [&](Collection step) { collect_and_report(step, cause, may_unload); };
    kind == Collection::Young ? heap->collect_young_and_old(0, collector) : collector(kind);
    afterwards();
  });
}

Object* collect_and_allocate(JavaThread& thread, size_t size, Unloading unloading) {
  Object* object = nullptr;
  stop_for_collection(unloading, [&](bool may_unload) {
    const auto collector = [&](Collection kind) { collect_and_report(kind, "Allocation Failure", may_unload); };
    object = heap->collect_and_allocate(thread, size, collector);
  });
  return object;
}

// Making an image forks, which no thread of the collector would survive.
size_t collector_threads() {
  if (flags.DumpSharedSpaces) return 1;
  return flags.ParallelGCThreads > 0 ? flags.ParallelGCThreads : available_processors();
}

ConcurrentMarkings concurrent_markings() {
  if (flags.DumpSharedSpaces) return ConcurrentMarkings::Never;
  return flags.MarkALot ? ConcurrentMarkings::Always : ConcurrentMarkings::WhenDue;
}

const char* move_heap_to_file(const std::string& folder) {
  if (!move_to_temporary_file(heap->range(), folder.c_str())) {
    return strdup(fmt::format("Could not create file for Heap in {}: {}", folder, std::strerror(errno)).c_str());
  }
  note(LogTopic::Spaces, "Successfully allocated Java heap at location {}", folder);
  return nullptr;
}

}  // namespace

const char* initialize_heap() {
  HeapOptions options = {.sizes = {},
                         .soft_milliseconds_per_free_mib = flags.SoftRefLRUPolicyMSPerMB,
                         .verifies_before = flags.VerifyHeap || flags.VerifyBeforeGC,
                         .verifies_after = flags.VerifyHeap || flags.VerifyAfterGC,
                         .stress = is_collection_stressed(),
                         .most_threads = collector_threads(),
                         .markings = concurrent_markings()};
  if (const char* error = choose_heap_sizes(options.sizes)) return error;
  heap = Heap::create(options).release();
  if (heap == nullptr) return "Could not reserve enough space for object heap";
  initial_spaces = heap->space_usages();
  // Making an image forks, and the copy must not share the heap.
  return flags.AllocateHeapAt.empty() || flags.DumpSharedSpaces ? nullptr : move_heap_to_file(flags.AllocateHeapAt);
}

void verify_heap(std::string_view moment) {
  const std::lock_guard lock(collector_mutex);
  stop_for_collection(Unloading::IfCompilersAreIdle,
                      [&](bool /*may_unload*/) { verify_with_runtime_roots(*heap, moment); });
}

void for_each_heap_object(FunctionRef<void(Object*)> visit) {
  for_each_thread([](JavaThread& stopped) { heap->retire_tlab(stopped); });
  heap->for_each_object(visit);
}

void update_free_ratios() {
  const std::lock_guard lock(collector_mutex);
  heap->set_free_ratios({flags.MinHeapFreeRatio, flags.MaxHeapFreeRatio});
}

void collect_for_stress(bool is_full, std::string_view cause) {
  collect(is_full ? Collection::Full : Collection::Young, cause);
}

bool is_collecting() { return is_in_collection; }

Heap& java_heap() { return *heap; }

void set_reference_layout(const ReferenceLayout& layout) {
  heap->references().set_layout(layout);
  heap->references().set_soft_clock(0);  // An image holds the time of the process that made it.
}

Object* allocate_outside_tlab(JavaThread& thread, size_t size) {
  if (is_collection_stressed()) collect_if_stress_is_due(thread);
  if (Object* object = heap->try_allocate(thread, size)) return object;
  if (thread.critical_depth != 0 || thread.is_making_out_of_memory_error || is_world_stopped())
    return heap->try_allocate_old(thread, size);

  const std::lock_guard lock(collector_mutex);
  Object* object = heap->try_allocate(thread, size);  // Another thread may just have collected.
  if (object == nullptr) object = collect_and_allocate(thread, size, Unloading::IfCompilersAreIdle);
  if (object == nullptr && has_unloadable_loaders()) {
    object = collect_and_allocate(thread, size, Unloading::AfterCompilations);
  }
  return object;
}

void collect_garbage(JavaThread& thread) {
  if (thread.critical_depth == 0) collect(Collection::Explicit, "System.gc()");
  // Programs call System.gc() in a loop until another thread has done something, so let the others run.
  constexpr std::chrono::microseconds kTimeForOthers(200);
  const SafeScope safe(thread);
  std::this_thread::sleep_for(kTimeForOthers);
}

void collect_and_inspect(std::string_view cause, FunctionRef<void()> inspect) {
  collect(Collection::Explicit, cause, inspect);
}

void collect_for_metadata(JavaThread& thread, MetadataNeed need) {
  constexpr std::string_view kCause = "Metadata GC Threshold";
  if (thread.critical_depth != 0) return;
  if (need == MetadataNeed::AtAnyPrice) return collect(Collection::LastResort, "Metadata GC Clear Soft References");
  if (need == MetadataNeed::Now) return collect(Collection::Explicit, kCause);
  const std::lock_guard lock(collector_mutex);
  stop_for_collection(Unloading::AfterCompilations, [&](bool may_unload) {
    heap->collect_old_soon([&](Collection kind) { collect_and_report(kind, kCause, may_unload); });
  });
}

HeapUsage heap_usage() {
  HeapUsage usage = heap->usage();
  if (const JavaThread* thread = JavaThread::current()) usage.used -= thread->tlab.remaining();
  return usage;
}

SpaceUsages space_usages() { return heap->space_usages(); }
size_t initial_capacity(HeapSpace space) { return initial_spaces[space].capacity; }

CollectionTotals young_collection_totals() { return heap->young_totals(); }
CollectionTotals full_collection_totals() { return heap->full_totals(); }
CollectionTotals concurrent_collection_totals() { return heap->concurrent_totals(); }

void enter_critical_region(JavaThread& thread) {
  if (thread.critical_depth == 0) critical_regions.enter();
  thread.critical_depth++;
}

void leave_critical_region(JavaThread& thread) {
  if (--thread.critical_depth == 0) critical_regions.leave();
}

bool has_pending_references() { return heap->references().pending_list() != 0; }

Object* take_pending_references() { return decode(std::atomic_ref(heap->references().pending_list()).exchange(0)); }

void wait_for_pending_references(JavaThread& thread) {
  while (true) {
    const int32_t collections = collections_with_pending_references;
    if (has_pending_references()) return;
    const SafeScope safe(thread);
    futex_wait(collections_with_pending_references, collections);
  }
}

}  // namespace minispot
