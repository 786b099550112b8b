#include "x64/kernels/long_runs.h"

#include <algorithm>
#include <array>
#include <utility>

#include "runtime/threads/java_thread.h"

namespace minispot::kernels {
namespace {

constexpr int64_t kStepsInStrip = kMostUnstoppableSteps / 16;

struct Progress {
  int64_t at = 0;
  std::array<std::byte, 32> sum{};
  bool is_resumed = false;
};

thread_local Progress progress;

bool is_safepoint_waiting() {
  const JavaThread* thread = JavaThread::current();
  return thread != nullptr && thread->poll_word == JavaThread::kPollArmed;
}

}  // namespace

KernelResult run_long(int64_t count, int64_t steps_for_each, std::span<std::byte> sum, Run run) {
  const bool is_resumed = std::exchange(progress.is_resumed, false);
  if (is_resumed) std::copy_n(progress.sum.begin(), sum.size(), sum.begin());
  const int64_t strip = std::max<int64_t>(kStepsInStrip / steps_for_each, 1);
  for (int64_t at = is_resumed ? progress.at : 0;;) {
    const int64_t end = std::min(at + strip, count);
    at = run(at, end);
    if (at != end || end == count) return at;
    if (!is_safepoint_waiting()) continue;
    progress.at = at;
    std::ranges::copy(sum, progress.sum.begin());
    return kInterrupted;
  }
}

void resume_interrupted_run() { progress.is_resumed = true; }

}  // namespace minispot::kernels
