// java.lang.LiveStackFrame: a frame's locals, operands and monitors, for the library's internal stack walker.
#pragma once

#include "heap/handles.h"

namespace minispot {

class JavaFrames;
class JavaThread;

// Fills a LiveStackFrameInfo from one of the current thread's frames. As on HotSpot, a dead value shows as zero, an
// object that compiled code has kept off the heap as null, and a long or a double in the second of its two slots.
void fill_live_values(JavaThread& thread, Handle<Object> info, const JavaFrames& frame);

}  // namespace minispot
