// Brings about collections: one thread at a time waits until no other is in a critical region, and stops the world.
#include "runtime/threads/collection.h"

#include <thread>

#include "base/events.h"
#include "base/flags.h"
#include "base/runtime_events.h"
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
std::atomic<bool> is_collection_wanted = false;  // Set only under `collector_mutex`.
std::atomic<int32_t> threads_in_critical_regions = 0;
std::atomic<int32_t> collections_with_pending_references = 0;
std::atomic<int64_t> stress_chances = 0;

bool is_stressed() { return flags.ScavengeALot || flags.FullGCALot; }

void count_out_of_critical_region() {
  threads_in_critical_regions--;
  if (is_collection_wanted) futex_wake_all(threads_in_critical_regions);
}

void wait_for_critical_regions(JavaThread& thread) {
  for (int32_t count = threads_in_critical_regions; count != 0; count = threads_in_critical_regions) {
    const SafeScope safe(thread);
    futex_wait(threads_in_critical_regions, count);
  }
}

// The caller holds `collector_mutex`.
void stop_for_collection(JavaThread& thread, FunctionRef<void()> operation) {
  is_collection_wanted = true;
  wait_for_critical_regions(thread);
  stop_the_world([&] {
    for_each_thread([](JavaThread& stopped) { heap->retire_tlab(stopped); });
    operation();
  });
  is_collection_wanted = false;
  if (has_pending_references()) {
    collections_with_pending_references++;
    futex_wake_all(collections_with_pending_references);
  }
}

void collect_and_report(Collection kind, std::string_view cause) {
  const size_t used_before = heap->usage().used;
  const int64_t start = monotonic_nanoseconds();
  heap->collect(kind, runtime_roots());
  if (!wants<Collected>()) return;
  const HeapUsage after = heap->usage();
  report(Collected{.is_full = kind != Collection::Young,
                   .cause = cause,
                   .used_before = used_before,
                   .used_after = after.used,
                   .capacity = after.capacity,
                   .nanoseconds = static_cast<uint64_t>(monotonic_nanoseconds() - start)});
}

// Does nothing inside a critical region, where the thread would wait for itself.
void collect(JavaThread& thread, Collection kind, std::string_view cause) {
  if (thread.critical_depth != 0) return;
  const std::lock_guard lock(collector_mutex);
  stop_for_collection(thread, [&] { collect_and_report(kind, cause); });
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
  if (object != nullptr) return object;
  stop_for_collection(thread, [&] {
    object = heap->collect_and_allocate(thread, size,
                                        [](Collection kind) { collect_and_report(kind, "Allocation Failure"); });
  });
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

CollectionTotals young_collection_totals() { return heap->young_totals(); }
CollectionTotals full_collection_totals() { return heap->full_totals(); }

void enter_critical_region(JavaThread& thread) {
  while (thread.critical_depth == 0) {
    threads_in_critical_regions++;
    if (!is_collection_wanted) break;
    count_out_of_critical_region();
    const std::lock_guard wait_for_the_collection(collector_mutex);
  }
  thread.critical_depth++;
}

void leave_critical_region(JavaThread& thread) {
  if (--thread.critical_depth == 0) count_out_of_critical_region();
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
