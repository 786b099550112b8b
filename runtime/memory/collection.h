// The heap as the rest of the VM sees it: starting it, asking for a collection, and its statistics.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/function_ref.h"
#include "heap/heap_statistics.h"
#include "heap/mutator.h"
#include "heap/reference_layout.h"

namespace minispot {

class JavaThread;

// Sizes the heap from the flags and maps it. Returns null, or a message for the user that says why it cannot.
[[nodiscard]] const char* initialize_heap();
// Once java.lang.ref's classes are loaded. Until then a referent is an ordinary field.
void set_reference_layout(const ReferenceLayout& layout);
// Ends the process if the heap is damaged.
void verify_heap(std::string_view moment);
// After a change of MinHeapFreeRatio or MaxHeapFreeRatio.
void update_free_ratios();

// A full collection, as for System.gc(); the caller heeds DisableExplicitGC.
void collect_garbage(JavaThread& thread);
// The same for a tool. `inspect` runs while the world is still stopped, and so sees only live objects.
void collect_and_inspect(std::string_view cause, FunctionRef<void()> inspect);
// Unloads dead classes. `Soon` may leave that to a concurrent marking, and `AtAnyPrice` clears all soft references.
enum class MetadataNeed : uint8_t { Soon, Now, AtAnyPrice };
void collect_for_metadata(JavaThread& thread, MetadataNeed need);
// A full one, or else a young one and the marking that is due. Not from inside a critical region.
void collect_for_stress(bool is_full, std::string_view cause);

// Whether the calling thread is. A signal handler may ask.
bool is_collecting();

// With the world stopped. Dead objects count.
void for_each_heap_object(FunctionRef<void(Object*)> visit);

// Exact to the byte for the calling thread's allocations.
HeapUsage heap_usage();
SpaceUsages space_usages();
size_t initial_capacity(HeapSpace space);
CollectionTotals young_collection_totals();
CollectionTotals full_collection_totals();
// The markings that have ended, and the time of all pauses to mark or evacuate.
CollectionTotals concurrent_collection_totals();

// Between these no object moves, whatever the thread's state. They nest. Entering may wait for a collection.
void enter_critical_region(JavaThread& thread);
void leave_critical_region(JavaThread& thread);

// The references that collections have cleared, chained through `discovered`, for the Reference Handler.
bool has_pending_references();
Object* take_pending_references();
void wait_for_pending_references(JavaThread& thread);

}  // namespace minispot
