#include "runtime/code/stress.h"

#include "base/stress_trigger.h"
#include "runtime/code/frame.h"
#include "runtime/threads/java_thread.h"

namespace minispot {
namespace {

// A bound keeps deep recursion from taking quadratic time. Older frames get their turn as the stack shrinks.
constexpr int kMostFramesVisited = 8;

}  // namespace

void take_chance_to_deoptimize(JavaThread& thread) {
  int64_t& chances_left = thread.chances_until_deoptimization;
  if (chances_left > 0) {
    chances_left--;
    return;
  }
  chances_left = static_cast<int64_t>(deoptimization_stress.chances_until_due());
  Frame frame = Frame::newest(thread);
  for (int visited = 0; visited < kMostFramesVisited && !frame.is_end(); visited++, frame = frame.caller()) {
    if (!frame.can_deoptimize()) continue;
    if (!frame.deoptimizes_on_return()) deoptimization_stress.count_action();
    frame.deoptimize_on_return();
  }
}

}  // namespace minispot
