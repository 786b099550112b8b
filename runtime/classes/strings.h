// java.lang.String, from the VM's side.
#pragma once

#include <string>
#include <string_view>

#include "heap/handles.h"

namespace minispot {

class JavaThread;

// `text` is modified UTF-8, as in class files and JNI. Standard UTF-8 is read too.
Object* new_string(JavaThread& thread, std::string_view text);
Object* new_string(JavaThread& thread, std::u16string_view text);

Object* intern_string(JavaThread& thread, std::string_view text);
Object* intern_string(JavaThread& thread, Handle<Object> string);

// For the collector, to which the table of interned strings is weak. It is tidied after each collection.
void visit_interned_strings(RefVisitor visitor);
void visit_young_interned_strings(RefVisitor visitor);
void tidy_interned_strings();

int32_t string_length(Object* string);
std::u16string string_to_utf16(Object* string);
// Modified UTF-8.
std::string string_to_utf8(Object* string);

// How full the table of interned strings is, in HotSpot's words.
std::string describe_string_table();

}  // namespace minispot
