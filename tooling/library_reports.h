// What the class library writes for tools.
#pragma once

#include <string>

#include "runtime/java_value.h"

namespace minispot {

class JavaThread;

// Both are in the format of Properties.store. The second has the command line, and the addresses that agents publish.
std::string serialized_system_properties(JavaThread& thread);
std::string serialized_agent_properties(JavaThread& thread);

// Of a byte[].
std::string text_of_bytes(JavaValue array);

}  // namespace minispot
