#include "runtime/code/stress.h"

#include <thread>

#include "base/flags.h"
#include "base/stress_trigger.h"
#include "runtime/code/frame.h"
#include "runtime/threads/safepoint.h"
#include "runtime/threads/threads.h"

namespace minispot {
namespace {

void mark_frames(JavaThread& thread) {
  for (Frame frame = Frame::newest(thread); !frame.is_end(); frame = frame.caller()) {
    if (frame.kind() != FrameKind::Compiled || frame.site().resume == Resume::Never) continue;
    if (!frame.deoptimizes_on_return()) deoptimization_stress.count_action();
    frame.deoptimize_on_return();
  }
}

[[noreturn]] void keep_marking_frames() {
  for (;;) {
    deoptimization_stress.wait_until_due();
    stop_the_world([] { for_each_thread(&mark_frames); });
  }
}

}  // namespace

void take_chance_to_deoptimize(JavaThread& thread) {
  if (deoptimization_stress.is_due()) mark_frames(thread);
}

void start_deoptimization_stress() {
  if (flags.DeoptimizeALot) std::thread(keep_marking_frames).detach();
}

}  // namespace minispot
