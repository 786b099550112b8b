// Samples where the threads spend their processor time, and what they allocate, for the event `Sampled`.
//
// A timer's signal interrupts whichever thread is running, wherever it is, so safepoints bias nothing. Allocations are
// sampled on their slow path, by ending a thread's TLAB at a random byte, so the compilers make the same code as ever.
// Both only copy a stack into a free slot. A thread of its own turns the slots into events, a few times a second.
#pragma once

#include <cstddef>

namespace minispot {

class JavaThread;
struct Class;

// Does nothing unless somebody listens for the event.
void start_samples();
// Reports the last ones.
void end_samples();

// After the thread has allocated outside the fast path. No safepoint.
void sample_allocation(JavaThread& thread, const Class& klass, size_t size);

// With the world stopped, before code or classes are freed, and their addresses come to mean others.
void flush_samples();

}  // namespace minispot
