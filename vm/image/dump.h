// Makes an image: a run notes what it used, and a VM with -Xshare:dump assembles that, and saves itself.
#pragma once

#include "vm/options.h"

namespace minispot {
class JavaThread;
}

namespace minispot::image {

// At exit: for BootImageListOutput, and to fill an application cache.
void record_run_if_asked();

// For -Xshare:dump: before the heap is made, just before the library boots, and after it has.
void configure_for_dump(const VmOptions& options);
void begin_dump();
[[noreturn]] void finish_dump(JavaThread& thread);

}  // namespace minispot::image
