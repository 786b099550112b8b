// The releases of Java whose class libraries minispot runs. jdk/release/ says what is particular to each.
#pragma once

#include <array>

namespace minispot {

inline constexpr std::array kSupportedReleases = {17, 21, 25};

// That of the JDK in use. It is set with the options, before any class is read.
inline int java_release = kSupportedReleases.front();

// Where the messages of that release's `java` differ.
struct Wording {
  bool describes_missing_field;  // a NoSuchFieldError gives the class and the type too
  bool any_default_counts;       // for an AbstractMethodError's short form, and not only one of the same name
};
inline Wording wording() {
  return {.describes_missing_field = java_release >= 21, .any_default_counts = java_release >= 25};
}

}  // namespace minispot
