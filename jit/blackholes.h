// -XX:CompileCommand=blackhole, by which a benchmark keeps a value from being optimized away at no cost of its own.
#pragma once

#include "base/compile_commands.h"
#include "runtime/classes/event_names.h"
#include "runtime/classes/method.h"

namespace minispot {

// Whether a call of the method becomes a use of each argument, and no code. It must be static, and do nothing.
inline bool is_blackhole(const Method& method) {
  const bool is_empty = method.body().code.length == 1 && method.signature.result == BasicType::Void;
  return is_empty && method.is_static() && !method.is_synchronized() &&
         compile_commands.matches(CompileVerb::Blackhole, event_name(method));
}

}  // namespace minispot
