// The interpreter's side of runtime/debugging/debugger.h.
#pragma once

namespace minispot {

class JavaThread;
struct Method;

// While this is on, each instruction first looks for a breakpoint, and at JavaThread::watched. That takes a second
// dispatch table, so it costs nothing while it is off. With the world stopped.
void watch_instructions(bool is_on);

// Hooks::watched_entry_for: where a call goes while the thread's calls are watched. That is never compiled code.
const void* watched_entry_for(JavaThread& thread, Method& method);

}  // namespace minispot
