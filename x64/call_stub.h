// The way from C++ into Java code: a stub that builds an entry frame.
#pragma once

#include <cstdint>

namespace minispot {

class JavaThread;
struct Method;

void generate_call_stub();
// Hooks::call_java.
uint64_t call_java(JavaThread& thread, Method& method, const uint64_t* arguments);

}  // namespace minispot
