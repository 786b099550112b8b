#include "base/machine.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <mutex>

#include "base/control_group.h"
#include "base/flags.h"

namespace minispot {
namespace {

const ControlGroups& own_groups() {
  static const ControlGroups groups = flags.UseContainerSupport ? ControlGroups("/proc/self") : ControlGroups();
  return groups;
}

// Libraries ask often, and neither the quota nor the affinity changes often.
int64_t recent_processor_count() {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kLifetime(20);
  static std::mutex mutex;
  static Clock::time_point expiry;
  static int64_t count;
  const std::lock_guard lock(mutex);
  if (const Clock::time_point now = Clock::now(); now >= expiry) {
    cpu_set_t allowed;
    count = sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : CPU_SETSIZE;
    count = std::min(count, own_groups().processor_limit());
    expiry = now + kLifetime;
  }
  return count;
}

size_t soft_limit_of(int resource) {
  static_assert(RLIM_INFINITY == SIZE_MAX);
  rlimit limit = {};
  return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : SIZE_MAX;
}

}  // namespace

int available_processors() {
  return static_cast<int>(flags.ActiveProcessorCount > 0 ? flags.ActiveProcessorCount : recent_processor_count());
}

size_t available_memory() {
  return std::min(sysconf(_SC_PHYS_PAGES) * static_cast<int64_t>(kPageSize), own_groups().memory_limit());
}

bool is_limited_by_control_group() {
  return std::min(own_groups().memory_limit(), own_groups().processor_limit()) != ControlGroups::kUnlimited;
}

size_t address_space_limit() { return soft_limit_of(RLIMIT_AS); }
size_t data_limit() { return soft_limit_of(RLIMIT_DATA); }

}  // namespace minispot
