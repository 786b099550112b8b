// What other natives need of java.lang.invoke.MemberName.
#pragma once

#include "heap/handles.h"

namespace minispot {

class JavaThread;
struct Method;

Object* new_resolved_method_name(JavaThread& thread, const Method& method);
// MemberName.flags, without the kind of reference.
int32_t member_flags_of(const Method& method);
// Resolves `member` to `method`. Its name and type stay as they are.
void set_member_name(JavaThread& thread, Handle<Object> member, Method& method);

}  // namespace minispot
