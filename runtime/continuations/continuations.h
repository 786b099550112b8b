// Mounting and suspending continuations. x64/continuation_stubs.h has the code that switches between them.
//
// Objects are not put in the stack region while one is mounted: the region mirrors one carrier's stack, and a frame
// cannot learn that its objects have moved. They go to the heap, as those of a very deep frame do.
#pragma once

#include <cstdint>

#include "runtime/continuations/continuation_entry.h"
#include "runtime/threads/java_thread.h"

namespace minispot {

class Freezer;

// As Continuation.pinnedReason numbers them.
enum class Pinned : int32_t { No = 0, InCriticalSection = 2, ByNativeFrame = 3, ByMonitor = 4, ByException = 5 };

// What enterSpecial gets in place of a result for the newest frame, if the thread has to wait for a monitor again.
inline constexpr uint64_t kStaysSuspended = UINT64_MAX;

// Makes the entry the thread's innermost, and sets its gap. Returns what the newest frame is to find in rax.
// Throws StackOverflowError, and has then done nothing.
uint64_t mount_continuation(JavaThread& thread, std::byte* entry_fp);
// After its last frame has returned, or it has been suspended. No safepoint.
void unmount_continuation(JavaThread& thread);

// Continuation.doYield. It freezes, and its caller then leaves for the entry; or it says why it cannot.
Pinned yield_continuation(JavaThread& thread);
// Of all continuations out to the one of that scope.
Pinned why_pinned(JavaThread& thread, const Object* scope);

// Freezes, and has the runtime function or native method that is running leave for the entry as it returns. It travels
// as an exception would, with kSuspension pending, so no usual return pays for it. No safepoint may follow.
void suspend(JavaThread& thread, Freezer& freezer);
inline constexpr Ref kSuspension = 1;

// Null unless the thread is running a virtual thread's continuation.
ContinuationEntry* entry_of_virtual_thread(const JavaThread& thread);

}  // namespace minispot
