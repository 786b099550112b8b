// Java exceptions inside the VM's C++.
//
// The throwable waits in `thread.pending_exception`, where the collector sees it, while an empty C++ exception
// unwinds to the wrapper of the entry from Java or JNI. A C++ throw costs microseconds, so code on a hot path makes the
// throwable with new_throwable and hands it to Java's own unwinding.
#pragma once

#include <fmt/core.h>

#include <string_view>

#include "heap/handles.h"
#include "runtime/classes/known_classes.h"

namespace minispot {

class JavaThread;

struct JavaException {};

// An empty message is null. If the throwable cannot be made, the error that prevented it is thrown.
Object* new_throwable(JavaThread& thread, Class& klass, std::string_view message = {}, Handle<Object> cause = {});
Object* new_throwable(JavaThread& thread, KnownClass kind, std::string_view message = {}, Handle<Object> cause = {});

[[noreturn]] void throw_object(JavaThread& thread, Object* throwable);
[[noreturn]] void throw_new(JavaThread& thread, KnownClass kind, std::string_view message = {},
                            Handle<Object> cause = {});

template <typename... Args>
[[noreturn]] void throw_formatted(JavaThread& thread, KnownClass kind, fmt::format_string<Args...> format,
                                  Args&&... arguments) {
  throw_new(thread, kind, fmt::vformat(format, fmt::make_format_args(arguments...)));
}

// In a `catch (const JavaException&)`: takes the throwable, and leaves none pending.
Object* take_pending_exception(JavaThread& thread);
// Loads `kind` if need be, which may collect.
bool is_throwable_of(JavaThread& thread, Handle<Object> throwable, KnownClass kind);

// The messages of the exceptions that bytecodes throw, the same in every tier.
std::string index_out_of_bounds_message(int32_t index, int32_t length);
std::string class_cast_message(const Class& actual, const Class& wanted);

}  // namespace minispot
