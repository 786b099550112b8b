// What other natives need of java.lang.invoke.MemberName.
#pragma once

#include "heap/handles.h"

namespace minispot {

class JavaThread;
struct Method;

// Resolves `member` to `method`. Its name and type stay as they are.
void set_member_name(JavaThread& thread, Handle<Object> member, Method& method);

}  // namespace minispot
