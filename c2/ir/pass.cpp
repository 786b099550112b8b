#include "c2/ir/pass.h"

#include <ctime>

namespace minispot::c2 {

bool Compilation::is_out_of_time() const {
  constexpr double kSecondsToOptimize = 0.8;
  return processor_seconds() - start_seconds_ > kSecondsToOptimize;
}

double Compilation::processor_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

}  // namespace minispot::c2
