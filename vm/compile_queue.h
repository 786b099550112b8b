// The compilations that wait for one compiler, and the threads that run them. The threads are no Java threads, and
// start when there is work for them.
#pragma once

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <vector>

#include "heap/object.h"
#include "jit/compilation.h"

namespace minispot {

class JavaThread;

// It must outlive its threads, which never end.
class CompileQueue {
 public:
  // Runs on the compile thread, before anyone who waits is woken.
  using Listener = void (*)(const CompileRequest& request, const CompileResult& result);

  CompileQueue(const char* thread_name, Compiler compiler, int max_threads, Listener on_finished)
      : thread_name_(thread_name), compiler_(compiler), max_threads_(max_threads), on_finished_(on_finished) {}

  // Gives the request its id. If `is_blocking`, waits for the result, and so may collect.
  void submit(JavaThread& thread, CompileRequest request, bool is_blocking);
  size_t length();
  // No further compilation starts, and nobody waits for one.
  void stop();

 private:
  using Clock = std::chrono::steady_clock;

  struct Task {
    CompileRequest request;
    bool is_blocking;
    Ref* class_handle;  // weak while the task waits; then it keeps the method from being unloaded
    int64_t heat_at_submission;
    Clock::time_point submitted;
    bool is_done = false;
  };

  void start_thread();
  [[noreturn]] void serve();
  // Null if no task is left.
  std::shared_ptr<Task> take_most_urgent();
  CompileResult compile(const Task& task);
  void run(const Task& task);

  const char* thread_name_;
  Compiler compiler_;
  int max_threads_;
  Listener on_finished_;

  std::mutex lock_;
  std::condition_variable has_work_;
  std::condition_variable has_finished_;
  std::vector<std::shared_ptr<Task>> waiting_;
  int thread_count_ = 0;
  int idle_threads_ = 0;
  bool is_stopped_ = false;
};

}  // namespace minispot
