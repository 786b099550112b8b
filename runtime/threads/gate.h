// Keeps an activity apart from collections: any number of threads may be inside, or one collector may hold it closed.
#pragma once

#include <atomic>
#include <cstdint>

namespace minispot {

// A Running Java thread is Blocked while it waits here, so these may collect. One thread at a time closes a gate.
class Gate {
 public:
  // Waits while the gate is closed. A thread that is inside does not enter again.
  void enter();
  void leave();

  // Waits until all have left.
  void close();
  // Closes the gate only if nobody is inside.
  bool try_close();
  void open();

 private:
  std::atomic<int32_t> inside_ = 0;
  std::atomic<int32_t> closed_ = 0;
};

}  // namespace minispot
