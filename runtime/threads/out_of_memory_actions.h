// What the flags ask for when the VM is about to throw OutOfMemoryError.
#pragma once

#include <string_view>

namespace minispot {

// May end the process. No safepoint, and it needs no heap.
void act_on_lack_of_memory(std::string_view message);

}  // namespace minispot
