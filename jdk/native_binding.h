// Finds the function behind a native method.
#pragma once

#include <string>
#include <vector>

#include "heap/handles.h"
#include "runtime/hooks.h"

namespace minispot {

class Object;

// Opens the JDK's libjava, which has most natives of java.base. Returns what went wrong, or an empty string.
std::string open_java_library(const std::string& java_home);
// Has libjava decode text that is in the encoding of the user's locale, such as a part of the command line.
Object* new_platform_string(JavaThread& thread, const std::string& text);
// The other way, such as for the name of a file.
std::string platform_text_of(JavaThread& thread, Handle<Object> string);

// Hooks::bind_native. Looks among the VM's own natives, then at what was registered, then in libjava, and last in the
// libraries of the method's loader.
NativeFunction bind_native(JavaThread& thread, Method& method);

// JNI's RegisterNatives; null undoes it. The VM's own natives stay as they are.
void register_native(JavaThread& thread, Method& method, void* function);

// A library that is searched after those of a method's loader.
void add_agent_library(void* library);
bool has_agent_libraries();
// For agents that wrap a native method in one of its name, and give the native one a prefix. In the order of wrapping.
void set_native_prefixes(std::vector<std::string> prefixes);
// The native method that such an agent has renamed, or else `method`.
Method& wrapped_native(Method& method);

// For -XX:+CriticalJNINatives: the function that takes no JNIEnv and no class, and each array as its length and its
// elements. It runs with safepoints held off. Null if there is none.
const void* find_critical_native(JavaThread& thread, const Method& method);

}  // namespace minispot
