// What the latest collections did to each space. Only a collection changes the history, so a Running thread may read
// it until its next safepoint.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/runtime_events.h"
#include "heap/heap_statistics.h"

namespace minispot {

class JavaThread;

struct CollectionRecord {
  bool is_major() const { return phase == CollectionPhase::Full || phase == CollectionPhase::MarkEnd; }

  CollectionPhase phase{};
  int32_t threads = 1;
  std::string_view cause;
  int64_t number = 0;  // Among the collections of its kind, from 1.
  int64_t start = 0;   // These two are nanoseconds of uptime.
  int64_t end = 0;
  SpaceUsages before{};
  SpaceUsages after{};
};

// With the world stopped.
void record_collection(const CollectionRecord& record);

int32_t recorded_collections();
// Counted from 0. Null once newer ones have displaced it.
const CollectionRecord* collection_record(int32_t index);
// Null if there has been none of that kind.
const CollectionRecord* last_collection(bool is_major);
// Returns once `recorded_collections()` is no longer `count`, or earlier.
void wait_for_collection(JavaThread& thread, int32_t count);

// The most that each space has held and has been given. Looking brings it up to date.
SpaceUsages peak_space_usages();
void reset_peak_usage(HeapSpace space);

}  // namespace minispot
