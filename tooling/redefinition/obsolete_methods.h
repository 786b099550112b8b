// A frame that runs code which has since been replaced has a method of its own, as agents see it.
#pragma once

#include "runtime/classes/method.h"

namespace minispot::jvmti {

// The body's own method, unless the body is obsolete. That other one lasts as long as the body. No safepoint.
Method& method_as_agents_see(MethodBody& body);

inline bool is_obsolete(const Method& method) { return method.body().method != &method; }

}  // namespace minispot::jvmti
