#include "vm/sampler.h"

#include <thread>

#include "base/os_thread.h"
#include "base/warning.h"
#include "runtime/classes/method.h"
#include "runtime/code/stack_walk.h"
#include "runtime/threads/safepoint.h"
#include "runtime/threads/threads.h"

namespace minispot {
namespace {

constexpr std::chrono::milliseconds kSamplingInterval{2};

// A thread that waits has a native method on top, or is entering a monitor.
void sample(const JavaThread& thread, SampleListener listener) {
  const JavaFrames frames(thread);
  if (frames.done() || !frames.method().has_bytecode() || thread.awaited != 0) return;
  const Frame& frame = frames.physical_frame();
  if (frame.kind() == FrameKind::Compiled) {
    listener(*frame.compiled_method().body, frame.compiled_method().level);
  } else {
    listener(frames.body(), 0);
  }
}

}  // namespace

void start_sampling(SampleListener listener) {
  const bool is_started = start_os_thread("Sampler", [listener] {
    while (true) {
      std::this_thread::sleep_for(kSamplingInterval);
      stop_the_world([&] { for_each_thread([&](JavaThread& thread) { sample(thread, listener); }); });
    }
  });
  if (!is_started) warn("the system refuses the thread that UseSampling needs");
}

}  // namespace minispot
