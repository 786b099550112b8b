// Works out the next cache from the VM's memory at the end of a run, and from the cache that the run began with.
#pragma once

#include <string>

#include "image/cached_run.h"

namespace minispot::image {

// Both need the world stopped for good.

// Whether the run has done much that its cache did not help with. It is quick, since an exit waits for it.
bool has_outgrown_cache(const CachedRun& run);
// Verifies and compiles, which takes up to seconds. Returns what went wrong, or an empty string.
std::string write_cache(CachedRun& run, const std::string& path, const std::string& key);

}  // namespace minispot::image
