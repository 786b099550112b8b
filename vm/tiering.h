// Decides which methods are compiled, when and by which compiler. See docs/tiers.md.
#pragma once

#include <cstdint>

namespace minispot {

class JavaThread;
struct Method;
struct MethodBody;
struct PortableCode;

// Fills in the hooks for entries and counters. Before any Java code.
void initialize_tiering();
// Starts no more compilations. It does not wait for those that are running.
void shut_down_tiering();

// The calls and back edges that the body's counters and its profile have seen.
int64_t total_heat(const MethodBody& body);

// For making an image.

// No method is compiled for being hot.
void suspend_tiering();
// The method has new counters. Spares it the review that their first overflow would bring.
void schedule_first_review(Method& method);
// On the calling thread, at a level from which the method still climbs.
void compile_for_image(JavaThread& thread, Method& method);
// The same for the application cache. False if there is no code.
bool compile_for_later_runs(MethodBody& body, PortableCode& portable);

}  // namespace minispot
