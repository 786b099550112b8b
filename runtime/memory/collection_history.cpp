#include "runtime/memory/collection_history.h"

#include <algorithm>
#include <mutex>

#include "runtime/memory/collection.h"
#include "runtime/threads/futex.h"
#include "runtime/threads/java_thread.h"

namespace minispot {
namespace {

constexpr int32_t kKeptRecords = 64;

std::array<CollectionRecord, kKeptRecords> records;
CollectionRecord last_young;
CollectionRecord last_major;
std::atomic<int32_t> record_count = 0;
std::atomic<bool> is_awaited = false;

std::mutex peak_mutex;
SpaceUsages peaks{};

void raise_peaks(const SpaceUsages& usages) {
  for (size_t space = 0; space < usages.size(); space++) {
    peaks[space] = {.used = std::max(peaks[space].used, usages[space].used),
                    .capacity = std::max(peaks[space].capacity, usages[space].capacity),
                    .limit = usages[space].limit};
  }
}

}  // namespace

void record_collection(const CollectionRecord& record) {
  (record.is_major() ? last_major : last_young) = record;
  records[static_cast<uint32_t>(record_count) % kKeptRecords] = record;
  raise_peaks(record.before);
  raise_peaks(record.after);
  record_count++;
  if (is_awaited) futex_wake_all(record_count);
}

int32_t recorded_collections() { return record_count; }

const CollectionRecord* collection_record(int32_t index) {
  return record_count - index > kKeptRecords ? nullptr : &records[static_cast<uint32_t>(index) % kKeptRecords];
}

const CollectionRecord* last_collection(bool is_major) {
  const CollectionRecord& record = is_major ? last_major : last_young;
  return record.number == 0 ? nullptr : &record;
}

void wait_for_collection(JavaThread& thread, int32_t count) {
  is_awaited = true;
  const SafeScope safe(thread);
  futex_wait(record_count, count);
}

SpaceUsages peak_space_usages() {
  const std::lock_guard lock(peak_mutex);
  raise_peaks(space_usages());
  return peaks;
}

void reset_peak_usage(HeapSpace space) {
  const std::lock_guard lock(peak_mutex);
  peaks[space] = {};
}

}  // namespace minispot
