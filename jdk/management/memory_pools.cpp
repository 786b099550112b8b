#include "jdk/management/memory_pools.h"

#include <algorithm>

#include "base/flags.h"
#include "jdk/java_objects.h"
#include "jdk/management/milliseconds.h"
#include "jdk/vm_natives.h"
#include "runtime/calls.h"
#include "runtime/classes/boxes.h"
#include "runtime/classes/metadata_limit.h"
#include "runtime/classes/metadata_pool.h"
#include "runtime/classes/strings.h"
#include "runtime/code/code_cache.h"
#include "runtime/memory/collection.h"

namespace minispot {
namespace {

constexpr std::array kPools = {kEdenPool, kSurvivorPool, kOldPool, kMetadataPool, kCodePool};
constexpr std::array kManagers = {kYoungCollector, kFullCollector, kMetadataManager, kCodeManager};
// As in HotSpot, Metaspace reports a maximum only if a flag has set one.
constexpr size_t kNoLimit = SIZE_MAX;

constexpr std::string_view kPoolNames[] = {"Eden Space", "Survivor Space", "Tenured Gen", "Metaspace", "CodeCache"};
constexpr std::string_view kManagerNames[] = {"Copy", "MarkSweepCompact", "Metaspace Manager", "CodeCacheManager"};
constexpr int64_t kUnsupportedThreshold = -1;

std::atomic<Ref*> pool_beans[kMemoryPoolCount];
std::atomic<Ref*> manager_beans[kMemoryManagerCount];
std::atomic<size_t> peaks_outside_heap[kMemoryPoolCount];

size_t index_of_bean(Object* bean, std::span<const std::string_view> names) {
  return std::ranges::find(names, string_to_utf8(read_field(bean, "name").as_object())) - names.begin();
}

// Of threads that race to make a bean, the first wins.
Object* the_only(std::atomic<Ref*>& slot, FunctionRef<Object*()> make) {
  if (slot == nullptr) {
    Ref* made = new_global_handle(make());
    if (Ref* none = nullptr; !slot.compare_exchange_strong(none, made)) delete_global_handle(made);
  }
  return decode(*slot.load());
}

Object* bean_of(JavaThread& thread, MemoryPool pool) {
  return the_only(pool_beans[pool], [&] {
    Class& bean_class = jdk_class(thread, "sun/management/MemoryPoolImpl");
    const int64_t usage_threshold = pool == kEdenPool || pool == kSurvivorPool ? kUnsupportedThreshold : 0;
    const int64_t collection_threshold = is_heap_pool(pool) ? 0 : kUnsupportedThreshold;
    Object* name = new_string(thread, kPoolNames[pool]);
    return construct(thread, bean_class, "(Ljava/lang/String;ZJJ)V",
                     {name, is_heap_pool(pool), usage_threshold, collection_threshold});
  });
}

Class& bean_class_of(JavaThread& thread, MemoryManager manager) {
  if (manager > kFullCollector) return jdk_class(thread, "sun/management/MemoryManagerImpl");
  // The richer class is in the module jdk.management, which may be absent.
  Class* extended = load_boot_class(thread, "com/sun/management/internal/GarbageCollectorExtImpl");
  return extended != nullptr ? *extended : jdk_class(thread, "sun/management/GarbageCollectorImpl");
}

template <typename Ids, typename Predicate>
RefArray* new_beans(JavaThread& thread, std::string_view interface, const Ids& ids, Predicate is_wanted) {
  std::vector<typename Ids::value_type> wanted;
  std::ranges::copy_if(ids, std::back_inserter(wanted), is_wanted);
  return map_to_array(thread, jdk_class(thread, interface), wanted, [&](auto id) { return bean_of(thread, id); });
}

// With a null bean, these two give them all.
RefArray* pools_of(JavaThread& thread, Object* manager) {
  return new_beans(thread, "java/lang/management/MemoryPoolMXBean", kPools,
                   [&](MemoryPool pool) { return manager == nullptr || manages(manager_of_bean(manager), pool); });
}

RefArray* managers_of(JavaThread& thread, Object* pool) {
  return new_beans(thread, "java/lang/management/MemoryManagerMXBean", kManagers,
                   [&](MemoryManager manager) { return pool == nullptr || manages(manager, pool_of_bean(pool)); });
}

RefArray* all_pools(JavaThread& thread, Unused /*klass*/) { return pools_of(thread, nullptr); }
RefArray* all_managers(JavaThread& thread, Unused /*klass*/) { return managers_of(thread, nullptr); }

Object* total_usage(JavaThread& thread, Unused /*self*/, bool of_heap) {
  const auto initial = static_cast<int64_t>(flags.InitialHeapSize);
  if (of_heap) return new_memory_usage(thread, heap_usage(), initial != 0 ? initial : kUndefinedSize);
  const HeapUsage metadata = usage_of(kMetadataPool);
  const HeapUsage code = usage_of(kCodePool);
  const size_t limit = metadata.limit == kNoLimit ? kNoLimit : metadata.limit + code.limit;
  return new_memory_usage(thread, {metadata.used + code.used, metadata.capacity + code.capacity, limit});
}

Object* new_pool_usage(JavaThread& thread, MemoryPool pool, HeapUsage usage) {
  const size_t initial = is_heap_pool(pool) ? initial_capacity(static_cast<HeapSpace>(pool)) : 0;
  return new_memory_usage(thread, usage, static_cast<int64_t>(initial));
}

Object* present_usage(JavaThread& thread, Object* self) {
  const MemoryPool pool = pool_of_bean(self);
  return new_pool_usage(thread, pool, usage_of(pool));
}

Object* peak_usage(JavaThread& thread, Object* self) {
  const MemoryPool pool = pool_of_bean(self);
  if (is_heap_pool(pool)) return new_pool_usage(thread, pool, peak_space_usages()[pool]);
  const size_t limit = usage_of(pool).limit;  // This also brings the peak up to date.
  return new_pool_usage(thread, pool, {peaks_outside_heap[pool], peaks_outside_heap[pool], limit});
}

void reset_peak(JavaThread& /*thread*/, Object* self) {
  const MemoryPool pool = pool_of_bean(self);
  peaks_outside_heap[pool] = 0;
  if (is_heap_pool(pool)) reset_peak_usage(static_cast<HeapSpace>(pool));
}

// Null if there has been none. Only a major collection collects the old space.
const CollectionRecord* last_collection_of(MemoryPool pool) {
  const int32_t count = recorded_collections();
  return pool == kOldPool || count == 0 ? last_collection(/*is_major=*/true) : collection_record(count - 1);
}

Object* usage_after_collection(JavaThread& thread, Object* self) {
  const MemoryPool pool = pool_of_bean(self);
  if (!is_heap_pool(pool)) return nullptr;
  const CollectionRecord* last = last_collection_of(pool);
  return new_pool_usage(thread, pool, last != nullptr ? last->after[pool] : HeapUsage{0, 0, usage_of(pool).limit});
}

CollectionTotals totals_of(Object* bean) {
  return manager_of_bean(bean) == kFullCollector ? full_collection_totals() + concurrent_collection_totals()
                                                 : young_collection_totals();
}

int64_t collection_count(JavaThread& /*thread*/, Object* self) { return static_cast<int64_t>(totals_of(self).count); }

int64_t collection_milliseconds(JavaThread& /*thread*/, Object* self) {
  return whole_milliseconds(static_cast<int64_t>(totals_of(self).nanoseconds));
}

// A GcInfo has one attribute beyond the standard ones.
int32_t extra_attribute_count(JavaThread& /*thread*/, Unused /*self*/, Unused /*collector*/) { return 1; }

void describe_extra_attribute(JavaThread& thread, Unused /*self*/, Unused /*collector*/, int32_t /*count*/,
                              Handle<RefArray> names, Handle<Array> types, Handle<RefArray> descriptions) {
  const Object* name = new_string(thread, "GcThreadCount");
  names->store(0, name);
  types->data<char16_t>()[0] = letter_of(BasicType::Int);
  const Object* description = new_string(thread, "Number of GC threads");
  descriptions->store(0, description);
}

Object* last_gc_info(JavaThread& thread, Handle<Object> builder, Object* collector, int32_t /*extra_count*/,
                     Unused /*extra_values*/, Unused /*extra_types*/, Unused /*before*/, Unused /*after*/) {
  const CollectionRecord* record = last_collection(manager_of_bean(collector) == kFullCollector);
  return record == nullptr ? nullptr : new_gc_info(thread, builder, *record);
}

// A collection is not credited with what it frees outside the heap.
RefArray* new_usages(JavaThread& thread, const SpaceUsages& spaces) {
  return map_to_array(thread, jdk_class(thread, "java/lang/management/MemoryUsage"), kPools, [&](MemoryPool pool) {
    return new_pool_usage(thread, pool, is_heap_pool(pool) ? spaces[pool] : usage_of(pool));
  });
}

}  // namespace

bool manages(MemoryManager manager, MemoryPool pool) {
  switch (manager) {
    case kYoungCollector: return pool == kEdenPool || pool == kSurvivorPool;
    case kFullCollector: return is_heap_pool(pool);
    case kMetadataManager: return pool == kMetadataPool;
    default: return pool == kCodePool;
  }
}

std::string_view name_of(MemoryManager manager) { return kManagerNames[manager]; }

MemoryPool pool_of_bean(Object* bean) { return kPools.at(index_of_bean(bean, kPoolNames)); }
MemoryManager manager_of_bean(Object* bean) { return kManagers.at(index_of_bean(bean, kManagerNames)); }

Object* bean_of(JavaThread& thread, MemoryManager manager) {
  return the_only(manager_beans[manager], [&] {
    Class& bean_class = bean_class_of(thread, manager);
    Object* name = new_string(thread, name_of(manager));
    return construct(thread, bean_class, "(Ljava/lang/String;)V", {name});
  });
}

HeapUsage usage_of(MemoryPool pool) {
  if (is_heap_pool(pool)) return space_usages()[pool];
  const size_t used = pool == kCodePool ? code_cache_used_bytes() : metadata_in_use();
  peaks_outside_heap[pool] = std::max(peaks_outside_heap[pool].load(), used);
  if (pool == kCodePool) return {used, used, flags.ReservedCodeCacheSize};
  return {used, used, flags.MaxMetaspaceSize != 0 ? metadata_limit() : kNoLimit};
}

// The library insists that used <= committed <= max, which figures read at different moments need not obey.
Object* new_memory_usage(JavaThread& thread, HeapUsage usage, int64_t initial) {
  const auto used = static_cast<int64_t>(usage.used);
  const int64_t committed = std::max(used, static_cast<int64_t>(usage.capacity));
  const int64_t max = usage.limit == kNoLimit ? kUndefinedSize : std::max(committed, static_cast<int64_t>(usage.limit));
  return construct(thread, jdk_class(thread, "java/lang/management/MemoryUsage"), "(JJJJ)V",
                   {initial, used, committed, max});
}

Object* new_gc_info(JavaThread& thread, Handle<Object> builder, CollectionRecord record) {
  HandleScope scope(thread);
  Class& info_class = jdk_class(thread, "com/sun/management/GcInfo");
  const Handle<Object> before = scope.keep(new_usages(thread, record.before));
  const Handle<Object> after = scope.keep(new_usages(thread, record.after));
  const std::array values = {scope.keep(new_box(thread, BasicType::Int, record.threads))};
  const Handle<Object> extras = scope.keep(new_object_array(thread, *known_class(KnownClass::Object), values));
  return construct(thread, info_class,
                   "(Lcom/sun/management/internal/GcInfoBuilder;JJJ[Ljava/lang/management/MemoryUsage;"
                   "[Ljava/lang/management/MemoryUsage;[Ljava/lang/Object;)V",
                   {builder, record.number, whole_milliseconds(record.start), whole_milliseconds(record.end), before,
                    after, extras});
}

VM_NATIVES(kMemoryBeanNatives) = {
    {"sun/management/MemoryImpl",
     {
         {"getMemoryPools0", direct<all_pools>},
         {"getMemoryManagers0", direct<all_managers>},
         {"getMemoryUsage0", direct<total_usage>},
     }},
    {"sun/management/MemoryManagerImpl", {{"getMemoryPools0", direct<pools_of>}}},
    {"sun/management/MemoryPoolImpl",
     {
         {"getMemoryManagers0", direct<managers_of>},
         {"getUsage0", direct<present_usage>},
         {"getPeakUsage0", direct<peak_usage>},
         {"resetPeakUsage0", direct<reset_peak>},
         {"getCollectionUsage0", direct<usage_after_collection>},
     }},
    {"sun/management/GarbageCollectorImpl",
     {{"getCollectionCount", direct<collection_count>}, {"getCollectionTime", direct<collection_milliseconds>}}},
    {"com/sun/management/internal/GcInfoBuilder",
     {
         {"getNumGcExtAttributes", direct<extra_attribute_count>},
         {"fillGcAttributeInfo", direct<describe_extra_attribute>},
         {"getLastGcInfo0", direct<last_gc_info>},
     }},
};

}  // namespace minispot
