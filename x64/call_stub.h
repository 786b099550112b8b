// The way from C++ into Java.
#pragma once

namespace minispot {

// Generates the code of entry frames, and fills in hooks.call_java.
void generate_call_stub();

}  // namespace minispot
