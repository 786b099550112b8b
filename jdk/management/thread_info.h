// java.lang.management.ThreadInfo: a thread's state, stack and locks, all at one moment.
#pragma once

#include <span>

#include "runtime/threads/java_thread.h"

namespace minispot {

struct ThreadQuery {
  size_t max_depth = 0;
  bool with_monitors = false;
  bool with_synchronizers = false;
  bool with_times = false;
};

// A ThreadInfo[] with one element for each java.lang.Thread; null for one that is null or not alive.
RefArray* new_thread_infos(JavaThread& thread, std::span<const Handle<Object>> threads, const ThreadQuery& query);

}  // namespace minispot
