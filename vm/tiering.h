// Decides which methods are compiled, when and by which compiler. See docs/tiers.md.
#pragma once

namespace minispot {

// Generates the interpreter, and fills in the hooks for entries and counters. After the stubs, before any Java code.
void initialize_tiering();
// Starts no more compilations. It does not wait for those that are running.
void shut_down_tiering();

}  // namespace minispot
