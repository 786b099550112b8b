#include "runtime/code/stack_overflow.h"

#include "runtime/exceptions.h"
#include "runtime/threads/allocation.h"
#include "runtime/threads/java_thread.h"

namespace minispot {
namespace {

// How much of the headroom the error's constructor may use.
constexpr size_t kLentHeadroom = JavaThread::kStackHeadroom / 2;

class LentHeadroom {
 public:
  explicit LentHeadroom(JavaThread& thread) : thread_(thread), limit_(thread.stack_limit) {
    thread.set_stack_limit(limit_ - kLentHeadroom);
  }
  LentHeadroom(const LentHeadroom&) = delete;
  ~LentHeadroom() { thread_.set_stack_limit(limit_); }

 private:
  JavaThread& thread_;
  uintptr_t limit_;
};

Object* new_stack_overflow_error(JavaThread& thread) {
  const bool is_already_lent = thread.stack_limit < thread.stack_end + JavaThread::kStackHeadroom;
  if (is_already_lent) return new_instance(thread, load_known_class(thread, KnownClass::StackOverflowError));
  LentHeadroom headroom(thread);
  return new_throwable(thread, KnownClass::StackOverflowError);
}

}  // namespace

void raise_stack_overflow(JavaThread& thread) { thread.pending_exception = encode(new_stack_overflow_error(thread)); }

}  // namespace minispot
