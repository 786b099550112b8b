#include "runtime/code/stress.h"

#include <chrono>
#include <thread>

#include "base/flags.h"
#include "runtime/code/frame.h"
#include "runtime/threads/safepoint.h"
#include "runtime/threads/threads.h"

namespace minispot {
namespace {

constexpr std::chrono::microseconds kShortestPause{200};

void mark_frames(JavaThread& thread) {
  for (Frame frame = Frame::newest(thread); !frame.is_end(); frame = frame.caller()) {
    if (frame.kind() == FrameKind::Compiled && frame.site().resume != Resume::Never) frame.deoptimize_on_return();
  }
}

[[noreturn]] void keep_marking_frames() {
  for (;;) {
    std::this_thread::sleep_for(kShortestPause + std::chrono::microseconds(flags.StressInterval));
    stop_the_world([] { for_each_thread(&mark_frames); });
  }
}

}  // namespace

void take_chance_to_deoptimize(JavaThread& thread) {
  static thread_local uint64_t chances = 0;
  const uint64_t interval = std::max<int64_t>(flags.StressInterval, 1);
  if ((++chances + flags.StressSeed) % interval == 0) mark_frames(thread);
}

void start_deoptimization_stress() {
  if (flags.DeoptimizeALot) std::thread(keep_marking_frames).detach();
}

}  // namespace minispot
