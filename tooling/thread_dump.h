// What SIGQUIT and jstack print: every thread's stack with its locks, and then the deadlocks, in HotSpot's format.
#pragma once

#include <string>

namespace minispot {

struct ThreadDumpOptions {
  bool with_synchronizers = false;  // The locks of java.util.concurrent, which takes a walk of the heap.
  bool with_allocation = false;
};

// Stops the world.
std::string describe_threads(const ThreadDumpOptions& options);

}  // namespace minispot
