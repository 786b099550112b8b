// The signals that Java code may handle, through jdk.internal.misc.Signal.
#pragma once

#include "runtime/threads/clock.h"

namespace minispot {

class JavaThread;

// Ignores SIGPIPE and SIGXFSZ, so that I/O reports them as errors. Unless -Xrs is given, SIGQUIT is the VM's,
// and the library may handle HUP, INT and TERM. Before any Java code runs.
void prepare_signals();

// What else the dispatcher does. It is idle, and there in every run, so the chores need no thread of their own.
struct DispatcherDuties {
  void (*on_quit)(JavaThread& thread);
  // Returns when it wants to be called again. If it throws, that is never.
  Deadline (*do_chores)(JavaThread& thread);
  int64_t milliseconds_before_chores;
};

// Starts the daemon on which Java's handlers are called.
void start_signal_dispatcher(JavaThread& thread, const DispatcherDuties& duties);

}  // namespace minispot
