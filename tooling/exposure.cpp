#include "tooling/exposure.h"

#include <algorithm>
#include <vector>

#include "deopt/opening.h"
#include "runtime/memory/allocation.h"
#include "runtime/threads/threads.h"

namespace minispot {

bool with_objects_exposed(JavaThread& thread, FunctionRef<bool(JavaThread&)> is_wanted, FunctionRef<void()> operation) {
  // An agent has heard that the deoptimizer found no room, and the thread would wait for itself.
  if (thread.is_deoptimizing) return false;
  bool is_done = false;
  // A thread that is deoptimizing has half of its objects, and soon has all.
  const auto attempt = [&] {
    std::vector<JavaThread*> wanted;
    for_each_thread([&](JavaThread& each) {
      if (is_wanted(each)) wanted.push_back(&each);
    });
    if (std::ranges::any_of(wanted, &JavaThread::is_deoptimizing)) return;
    for (JavaThread* each : wanted) open_frames(thread, *each);
    operation();
    is_done = true;
  };
  while (!is_done) {
    if (!stop_the_world_to_allocate(thread, attempt)) return false;
  }
  return true;
}

bool expose_own_objects(JavaThread& thread) {
  const auto is_this_one = [&](const JavaThread& each) { return &each == &thread; };
  return !has_closed_frames(thread) || with_objects_exposed(thread, is_this_one, [] {});
}

}  // namespace minispot
