// The numbers that the library gives to threads.
#pragma once

namespace minispot {

// At the end of the boot, so that a program's threads get the ids that they have on `java`.
void skip_reserved_thread_ids();

}  // namespace minispot
