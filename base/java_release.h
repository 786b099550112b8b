// The releases of Java whose class libraries minispot runs. jdk/release/ says what is particular to each.
#pragma once

#include <array>

namespace minispot {

inline constexpr std::array kSupportedReleases = {17, 21, 25};

// That of the JDK in use. It is set with the options, before any class is read.
inline int java_release = kSupportedReleases.front();

}  // namespace minispot
