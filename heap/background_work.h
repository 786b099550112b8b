// Work that a thread of its own does in short steps, except while somebody holds it still.
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>

namespace minispot {

// Held through std::lock_guard, by one thread at a time. Its own thread starts when a holder first leaves work behind.
// If the system refuses that thread, the work is left to the holders.
class BackgroundWork {
 public:
  BackgroundWork(std::string name, std::function<bool()> has_work, std::function<void()> step);
  ~BackgroundWork() { end(); }

  // Waits for the end of its thread.
  void end();
  // Waits for the end of the present step.
  void lock();
  void unlock();
  // For another thread that has made work, while nobody holds it. It never waits, and so now and then has no effect.
  void wake() {
    if (mutex_.try_lock()) unlock();
  }

 private:
  void run();

  const std::string name_;
  const std::function<bool()> has_work_;
  const std::function<void()> step_;

  std::mutex mutex_;  // The thread has it while it works.
  std::condition_variable changed_;
  std::atomic<bool> is_held_ = false;
  bool is_running_ = false;
  bool must_end_ = false;
};

}  // namespace minispot
