#include "runtime/code/stack_overflow.h"

#include "runtime/classes/method.h"
#include "runtime/code/stack_walk.h"
#include "runtime/exceptions.h"
#include "runtime/memory/allocation.h"
#include "runtime/threads/java_thread.h"
#include "runtime/threads/thread_object.h"

namespace minispot {
namespace {

bool is_headroom_lent(const JavaThread& thread) {
  return thread.stack_limit < thread.stack_end + thread.stack_headroom;
}

Object* new_stack_overflow_error(JavaThread& thread) {
  forget_scoped_values(thread);
  if (is_headroom_lent(thread)) return new_instance(thread, load_known_class(thread, KnownClass::StackOverflowError));
  const LentHeadroom headroom(thread);
  return new_throwable(thread, KnownClass::StackOverflowError);
}

}  // namespace

LentHeadroom::LentHeadroom(JavaThread& thread) : thread_(thread), earlier_limit_(thread.stack_limit) {
  thread.set_stack_limit(thread.stack_end + thread.stack_headroom / 2);
}

LentHeadroom::~LentHeadroom() { thread_.set_stack_limit(earlier_limit_); }

void raise_stack_overflow(JavaThread& thread) { thread.pending_exception = encode(new_stack_overflow_error(thread)); }

void require_stack(JavaThread& thread) {
  const auto sp = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  if (thread.is_stack_exhausted(sp + thread.stack_headroom / 4)) throw_object(thread, new_stack_overflow_error(thread));
}

bool may_use_reserved_stack(const JavaThread& thread, uintptr_t lowest_address) {
  // Such a method's calls are not deep, and every overflow pays for the search.
  constexpr int kSearchedFrames = 128;
  if (thread.is_stack_exhausted(lowest_address + thread.stack_headroom / 8)) return false;
  int searched = 0;
  for (JavaFrames frames(thread); !frames.done() && searched++ < kSearchedFrames; frames.next()) {
    if (frames.method().hints.has(Hint::ReservedStackAccess)) return true;
  }
  return false;
}

}  // namespace minispot
