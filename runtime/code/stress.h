// DeoptimizeALot: deoptimizes frames for no reason, to test the debug info of every kind of site.
#pragma once

namespace minispot {

class JavaThread;

// At a runtime call. Every StressInterval-th one marks all the thread's frames that can deoptimize.
void take_chance_to_deoptimize(JavaThread& thread);

// Hot code makes no runtime calls, so a background thread also stops all threads now and then and marks their frames.
// Does nothing without the flag.
void start_deoptimization_stress();

}  // namespace minispot
