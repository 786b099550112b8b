// Brings about collections: one thread at a time waits until no other is in a critical region, and stops the world.
#include "runtime/threads/collection.h"

#include <thread>

#include "base/events.h"
#include "base/flags.h"
#include "base/runtime_events.h"
#include "runtime/classes/unloading.h"
#include "runtime/statistics.h"
#include "runtime/threads/collection_history.h"
#include "runtime/threads/futex.h"
#include "runtime/threads/java_heap.h"
#include "runtime/threads/roots.h"
#include "runtime/threads/safepoint.h"
#include "runtime/threads/threads.h"

namespace minispot {
namespace {

constexpr size_t kSmallestHeap = 2 * kMiB;
constexpr size_t kLargestHeap = 30 * kGiB;

Heap* heap = nullptr;

VmMutex collector_mutex;
Gate critical_regions;
std::atomic<int32_t> collections_with_pending_references = 0;
std::atomic<int64_t> stress_chances = 0;

bool is_stressed() { return flags.ScavengeALot || flags.FullGCALot; }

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

void collect_and_report(Collection kind, std::string_view cause, bool may_unload) {
  const size_t used_before = heap->usage().used;
  CollectionRecord record = {.is_full = kind != Collection::Young,
                             .cause = cause,
                             .start = statistics.uptime_nanoseconds(),
                             .before = heap->space_usages()};
  collect_with_runtime_roots(*heap, kind, may_unload);
  record.number = static_cast<int64_t>((record.is_full ? heap->full_totals() : heap->young_totals()).count);
  record.end = statistics.uptime_nanoseconds();
  record.after = heap->space_usages();
  record_collection(record);
  if (!wants<Collected>()) return;
  const HeapUsage after = heap->usage();
  report(Collected{.is_full = record.is_full,
                   .cause = cause,
                   .used_before = used_before,
                   .used_after = after.used,
                   .capacity = after.capacity,
                   .nanoseconds = static_cast<uint64_t>(record.end - record.start)});
}

// Does nothing inside a critical region, where the thread would wait for itself.
void collect(JavaThread& thread, Collection kind, std::string_view cause) {
  if (thread.critical_depth != 0) return;
  const std::lock_guard lock(collector_mutex);
  const Unloading unloading =
      kind == Collection::Explicit ? Unloading::AfterCompilations : Unloading::IfCompilersAreIdle;
  stop_for_collection(unloading, [&](bool may_unload) { collect_and_report(kind, cause, may_unload); });
}

Object* collect_and_allocate(JavaThread& thread, size_t size, Unloading unloading) {
  Object* object = nullptr;
  stop_for_collection(unloading, [&](bool may_unload) {
    const auto collector = [&](Collection kind) { collect_and_report(kind, "Allocation Failure", may_unload); };
    object = heap->collect_and_allocate(thread, size, collector);
  });
  return object;
}

void collect_if_stress_is_due(JavaThread& thread) {
  if (++stress_chances % std::max<int64_t>(flags.StressInterval, 1) != 0) return;
  if (flags.ScavengeALot) collect(thread, Collection::Young, "ScavengeALot");
  if (flags.FullGCALot) collect(thread, Collection::Full, "FullGCALot");
}

HeapSizes sizes_from_flags() {
  const size_t by_default = std::max({default_heap_limit(), flags.InitialHeapSize, flags.NewSize});
  const size_t limit = flags.MaxHeapSize != 0 ? flags.MaxHeapSize : by_default;
  return {.limit = limit, .initial = flags.InitialHeapSize, .young = flags.NewSize};
}

}  // namespace

const char* initialize_heap() {
  HeapSizes sizes = sizes_from_flags();
  if (sizes.limit < kSmallestHeap) return "Too small maximum heap";
  if (sizes.limit > kLargestHeap) return "The maximum heap size is more than the 30 GB that references can address";
  if (sizes.initial > sizes.limit) return "Initial heap size set to a larger value than the maximum heap size";
  sizes.limit = align_up(sizes.limit, kMiB);
  heap = Heap::create({.sizes = sizes, .verify = flags.VerifyHeap, .stress = is_stressed()}).release();
  return heap == nullptr ? "Could not reserve enough space for object heap" : nullptr;
}

Heap& java_heap() { return *heap; }

void set_reference_layout(const ReferenceLayout& layout) { heap->references().set_layout(layout); }

Object* allocate_outside_tlab(JavaThread& thread, size_t size) {
  if (is_stressed()) collect_if_stress_is_due(thread);
  if (Object* object = heap->try_allocate(thread, size)) return object;
  if (thread.critical_depth != 0 || thread.is_making_out_of_memory_error) return heap->try_allocate_old(thread, size);

  const std::lock_guard lock(collector_mutex);
  Object* object = heap->try_allocate(thread, size);  // Another thread may just have collected.
  if (object == nullptr) object = collect_and_allocate(thread, size, Unloading::IfCompilersAreIdle);
  if (object == nullptr && has_unloadable_loaders()) {
    object = collect_and_allocate(thread, size, Unloading::AfterCompilations);
  }
  return object;
}

void collect_garbage(JavaThread& thread) {
  collect(thread, Collection::Explicit, "System.gc()");
  // Programs call System.gc() in a loop until another thread has done something, so let the others run.
  const SafeScope safe(thread);
  std::this_thread::sleep_for(std::chrono::microseconds(200));
}

HeapUsage heap_usage() {
  HeapUsage usage = heap->usage();
  if (const JavaThread* thread = JavaThread::current()) usage.used -= thread->tlab.remaining();
  return usage;
}

SpaceUsages space_usages() { return heap->space_usages(); }

CollectionTotals young_collection_totals() { return heap->young_totals(); }
CollectionTotals full_collection_totals() { return heap->full_totals(); }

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
