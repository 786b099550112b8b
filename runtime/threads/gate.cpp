#include "runtime/threads/gate.h"

#include <optional>

#include "runtime/threads/futex.h"
#include "runtime/threads/java_thread.h"

namespace minispot {
namespace {

void wait_for_zero(const std::atomic<int32_t>& word) {
  JavaThread* thread = JavaThread::current();
  for (int32_t value = word; value != 0; value = word) {
    std::optional<SafeScope> safe;
    if (thread != nullptr && thread->state == ThreadState::Running) safe.emplace(*thread);
    futex_wait(word, value);
  }
}

}  // namespace

void Gate::enter() {
  while (true) {
    // Counted before looking, so that either this thread sees the gate closed or the closer sees it inside.
    inside_++;
    if (closed_ == 0) return;
    leave();
    wait_for_zero(closed_);
  }
}

void Gate::leave() {
  inside_--;
  if (closed_ != 0) futex_wake_all(inside_);
}

void Gate::close() {
  closed_ = 1;
  wait_for_zero(inside_);
}

bool Gate::try_close() {
  closed_ = 1;
  if (inside_ == 0) return true;
  open();
  return false;
}

void Gate::open() {
  closed_ = 0;
  futex_wake_all(closed_);
}

}  // namespace minispot
