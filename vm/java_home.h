// Finds the JDK whose class library minispot runs.
#pragma once

#include <string>

namespace minispot {

inline constexpr const char* kSystemJdkFolder = "/usr/lib/jvm";

// `preferred` if it is a JDK 17; otherwise, with a warning unless `preferred` is empty, one that is installed in
// `jdk_folder`. The result has no links in it. Throws OptionError if there is none.
std::string find_java_home(const std::string& preferred, const std::string& jdk_folder = kSystemJdkFolder);

}  // namespace minispot
