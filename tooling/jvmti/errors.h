// How a JVMTI function fails: it throws, and the adapter returns the error.
#pragma once

#include <jvmti.h>

namespace minispot::jvmti {

// Since JDK 21.
inline constexpr auto kUnsupportedOperation = static_cast<jvmtiError>(73);

struct Failure {
  jvmtiError error;
};

[[noreturn]] inline void fail(jvmtiError error) { throw Failure{error}; }

inline void require(bool holds, jvmtiError otherwise) {
  if (!holds) fail(otherwise);
}

}  // namespace minispot::jvmti
