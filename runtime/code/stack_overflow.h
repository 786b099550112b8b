// The end of a thread's stack. Java frames stay above the limit, and the headroom below it has several users:
//
//     stack_limit ->  | 1/8  calls within a method marked @ReservedStackAccess, such as a lock's
//                     | 1/4  the VM's C++, where it recurses for Java
//                     | 1/2  Java code that makes an error: the limit is lowered to here meanwhile
//       stack_end ->  | all  other C++, such as the collector's, and native code
#pragma once

#include <cstdint>

namespace minispot {

class JavaThread;

// Leaves the error pending, and returns. May collect.
void raise_stack_overflow(JavaThread& thread);
// For C++ that recurses as deeply as a program likes. Throws StackOverflowError.
void require_stack(JavaThread& thread);
// Whether a call that needs the stack down to `lowest_address`, beyond the limit, may go ahead because an error would
// leave a lock half taken.
bool may_use_reserved_stack(const JavaThread& thread, uintptr_t lowest_address);

// Lowers the limit for a scope, unless it is lowered already.
class LentHeadroom {
 public:
  explicit LentHeadroom(JavaThread& thread);
  LentHeadroom(const LentHeadroom&) = delete;
  ~LentHeadroom();

 private:
  JavaThread& thread_;
  uintptr_t earlier_limit_;
};

}  // namespace minispot
