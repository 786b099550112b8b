// One permit that a thread can sleep for: the primitive under monitors, sleep and Unsafe.park.
#pragma once

#include <atomic>
#include <cstdint>

#include "runtime/threads/clock.h"

namespace minispot {

class Parker {
 public:
  // For the owning thread only. Takes the permit, waiting for it until the deadline at most.
  void park(Deadline deadline);
  // Takes the permit if it is there.
  bool try_take();
  void unpark();

 private:
  enum State : int32_t { Asleep = -1, Empty, Permit };
  std::atomic<int32_t> state_ = Empty;
};

}  // namespace minispot
