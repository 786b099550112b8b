#include "runtime/classes/metadata_limit.h"

#include <algorithm>
#include <atomic>

#include "base/flags.h"
#include "heap/root_group.h"
#include "runtime/classes/metadata_pool.h"
#include "runtime/classes/unloading.h"
#include "runtime/memory/allocation.h"
#include "runtime/memory/collection.h"
#include "runtime/threads/java_thread.h"

namespace minispot {
namespace {

// The rest of the range is for what classes need after they are defined: profiles, links and interface tables.
constexpr size_t kLargestMetadataLimit = kMetadataRange.size / 4 * 3;
constexpr size_t kLeastMetadataGrowth = 48 * kMiB;
// The profile of the largest method takes half of this.
constexpr size_t kSpareMetadata = 2 * kMiB;
constexpr size_t kSpareRootSlots = 16 * kKiB;
// How many times as much a definition leaves.
constexpr size_t kMarginOfDefinitions = 4;

std::atomic<size_t> collection_threshold = 0;

bool class_fits(size_t size) {
  // A program that catches the error goes on linking, and should stay under its limit.
  const size_t for_linking = std::min(metadata_limit() / 32, kMiB);
  return metadata_in_use() + size + for_linking <= metadata_limit() &&
         can_take_metadata(size + kMarginOfDefinitions * kSpareMetadata) &&
         RootGroup::has_room_for(kMarginOfDefinitions * kSpareRootSlots);
}

size_t next_threshold() { return metadata_in_use() + std::max(metadata_in_use(), kLeastMetadataGrowth); }

void collect_until(JavaThread& thread, FunctionRef<bool()> has_room) {
  // Making the error may need a little more. And nothing is collected while an image is assembled.
  if (thread.is_making_out_of_memory_error) return;
  if (!flags.DumpSharedSpaces && has_unloadable_loaders()) {
    collection_threshold = SIZE_MAX;  // One thread's collection serves all.
    collect_for_metadata(thread, has_room() ? MetadataNeed::Soon : MetadataNeed::Now);
    if (!has_room()) collect_for_metadata(thread, MetadataNeed::AtAnyPrice);
  }
  collection_threshold = next_threshold();
  if (!has_room()) throw_out_of_memory(thread, "Metaspace");
}

}  // namespace

bool reserve_class_memory() {
  collection_threshold = flags.MetaspaceSize;
  return reserve_metadata_range() && RootGroup::reserve_slots();
}

void note_unloading() {
  const size_t least = std::max<size_t>(next_threshold(), flags.MetaspaceSize);
  if (collection_threshold != SIZE_MAX && collection_threshold > least) collection_threshold = least;
}

size_t metadata_limit() {
  const bool is_given = flags.MaxMetaspaceSize != 0 && !flags.DumpSharedSpaces;
  return is_given ? std::min<size_t>(flags.MaxMetaspaceSize, kLargestMetadataLimit) : kLargestMetadataLimit;
}

void make_room_for_class(JavaThread& thread, size_t size) {
  const auto fits = [size] { return class_fits(size); };
  if (metadata_in_use() > collection_threshold || !fits()) collect_until(thread, fits);
}

bool has_spare_metadata() { return can_take_metadata(kSpareMetadata) && RootGroup::has_room_for(kSpareRootSlots); }

void require_spare_metadata(JavaThread& thread) {
  if (!has_spare_metadata()) collect_until(thread, [] { return has_spare_metadata(); });
}

}  // namespace minispot
