// An application cache: an image that also holds one program's classes, linked and compiled.
//
//     a run --recipe--> a second process boots, assembles the installed recipe and this one --image--> later runs
//
// This file decides which cache a run may use, and when it fills one. docs/application-cache.md has the whole story.
#pragma once

#include <string>
#include <vector>

#include "vm/options.h"

namespace minispot::image {

// The files to try, the likeliest first. Empty unless a flag asks for a cache.
std::vector<std::string> application_cache_candidates(const VmOptions& options, const std::string& key);
void note_application_cache_in_use(const std::string& path);
// A cache fits the program, but not this run's properties or heap.
void note_application_cache_refused();

// Before the program runs.
void prepare_to_fill_application_cache();
// At exit. Waits until the file is written, so that the next run finds it. Failing costs nothing but time.
void fill_application_cache(const VmOptions& options, const std::string& key);

}  // namespace minispot::image
