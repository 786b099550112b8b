#include "runtime/memory/collection_stress.h"

#include <algorithm>

#include "base/flags.h"
#include "base/os_thread.h"
#include "base/stress_trigger.h"
#include "base/warning.h"
#include "runtime/memory/collection.h"
#include "runtime/threads/java_thread.h"
#include "runtime/threads/safepoint.h"

namespace minispot {
namespace {

struct Stress {
  bool is_on() const { return flags.*flag; }
  void act() const {
    collect_for_stress(is_full, name);
    trigger.count_action();
  }

  std::string_view name;
  bool Flags::*flag;
  StressTrigger& trigger;
  bool is_full;
};

// With MarkALot a marking is always due, so young collections are all that it takes.
constexpr Stress kStresses[] = {
    {"ScavengeALot", &Flags::ScavengeALot, scavenge_stress, false},
    {"MarkALot", &Flags::MarkALot, marking_stress, false},
    {"FullGCALot", &Flags::FullGCALot, full_collection_stress, true},
};

[[noreturn]] void keep_collecting(const Stress& stress) {
  while (true) {
    stress.trigger.wait_until_due();
    stress.act();
  }
}

}  // namespace

bool is_collection_stressed() { return std::ranges::any_of(kStresses, &Stress::is_on); }

void collect_if_stress_is_due(JavaThread& thread) {
  if (thread.critical_depth != 0 || is_world_stopped()) return;
  for (const Stress& stress : kStresses) {
    if (stress.is_on() && stress.trigger.is_due()) stress.act();
  }
}

void start_collection_stress() {
  for (const Stress& stress : kStresses) {
    if (stress.is_on() && !start_os_thread("Collection stress", [&stress] { keep_collecting(stress); }))
      warn("the system refuses a thread, so only allocations bring about stress");
  }
}

}  // namespace minispot
