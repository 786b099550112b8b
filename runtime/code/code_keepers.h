// What keeps compiled code for a frame that is on no stack, but in a continuation's chunk.
//
// A keeper is an Object[] of the code's constants and classes. The code refers to it weakly, and stays while it lives.
#pragma once

#include "heap/object.h"
#include "runtime/code/compiled_method.h"

namespace minispot {

class JavaThread;

// 0 if it has none.
inline Ref living_keeper(const CompiledMethod& code) {
  Ref* slot = code.keeper.load(std::memory_order_acquire);
  return slot != nullptr ? std::atomic_ref(*slot).load(std::memory_order_acquire) : 0;
}
// `code` has a frame on the thread's stack. May collect, and throws OutOfMemoryError.
Object* keeper_of(JavaThread& thread, CompiledMethod& code);

// With the world stopped.
void forget_keeper(CompiledMethod& code);

}  // namespace minispot
