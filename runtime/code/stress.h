// DeoptimizeALot: deoptimizes frames for no reason, to test the debug info of every kind of site.
//
// Each poll, method entry, allocation and runtime call is a chance. Generated code counts them down in the thread
// (x64/stress.h), and takes its slow path, which is a runtime call, when one is due.
#pragma once

namespace minispot {

class JavaThread;

// At a runtime call. If it is due, marks some of the thread's newest frames.
void take_chance_to_deoptimize(JavaThread& thread);

}  // namespace minispot
