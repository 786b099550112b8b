// What SIGQUIT prints: every thread's stack with its locks, and then the deadlocks, in HotSpot's format.
#pragma once

#include <cstdio>

namespace minispot {

// Stops the world.
void print_thread_dump(std::FILE* out);

}  // namespace minispot
