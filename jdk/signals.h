// The signals that Java code may handle, through jdk.internal.misc.Signal.
#pragma once

#include "heap/handles.h"

namespace minispot {

class JavaThread;

// Ignores SIGPIPE and SIGXFSZ, so that I/O reports them as errors. Unless -Xrs is given, SIGQUIT prints the threads,
// and the library may handle HUP, INT and TERM. Before any Java code runs.
void prepare_signals();

// Starts the daemon on which Java's handlers are called.
void start_signal_dispatcher(JavaThread& thread);

}  // namespace minispot
