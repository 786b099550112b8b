// Calls Java methods from the VM's C++. A Java exception comes back as a JavaException.
//
// References among the arguments are raw, and stay good: nothing here reaches a safepoint before the callee has them.
// So read them from handles in the argument list, and allocate nothing there.
#pragma once

#include <initializer_list>
#include <span>
#include <string_view>

#include "runtime/java_value.h"

namespace minispot {

class JavaThread;
struct Class;
struct Method;

using Arguments = std::initializer_list<JavaValue>;

// Runs exactly `method`, whose class the caller has initialized. One value for each argument, the receiver first.
JavaValue call_method(JavaThread& thread, Method& method, std::span<const JavaValue> arguments);

// Declared or inherited. It is fatal if the JDK lacks it, here and in the functions below.
Method& required_method(Class& klass, std::string_view name, std::string_view descriptor);

// Initializes the class first, keeping the arguments in handles meanwhile.
JavaValue call_static(JavaThread& thread, Class& klass, std::string_view name, std::string_view descriptor,
                      Arguments arguments = {});
// The first argument is the receiver, which is not null.
JavaValue call_virtual(JavaThread& thread, std::string_view name, std::string_view descriptor, Arguments arguments);
// Initializes the class, allocates an instance and runs the constructor. The arguments leave the receiver out.
Object* construct(JavaThread& thread, Class& klass, std::string_view descriptor, Arguments arguments = {});

}  // namespace minispot
