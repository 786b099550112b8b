// An application cache: what earlier runs have learned of a program's classes. See runtime/earlier_runs.h.
//
// This file decides which cache a run uses, and when it fills one. docs/application-cache.md has the whole story.
#pragma once

namespace minispot {
class JavaThread;
}

namespace minispot::image {

// Each does nothing unless a flag asks for a cache. Failing costs nothing but time.

// Just after any boot image is loaded.
void reserve_application_cache();
// Once the stubs are there, before any class is built.
void open_application_cache();
// With the world stopped for good. It waits only for a file that AOTCacheOutput names.
void fill_application_cache();

// For AOTCompileAll: before the heap is made, and once the library has booted.
void configure_to_compile_all();
[[noreturn]] void compile_all_and_exit(JavaThread& thread);

}  // namespace minispot::image
