// Finds the JDK whose class library minispot runs. The VM and the tools share this, so that they agree.
#pragma once

#include <string>
#include <vector>

namespace minispot {

// In a JDK home of minispot's, the link to the JDK that it is made of.
inline constexpr const char* kBaseJdkLink = "base-jdk";

struct Jdk {
  std::string home;  // with no links in it
  int release = 0;   // 0 if `home` is no JDK

  bool is_supported() const;
};

// Where to look. The defaults are the process's environment.
struct JdkSearch {
  JdkSearch();

  std::string java_home;
  std::string path;
  std::string installed_folder = "/usr/lib/jvm";
};

struct JdkChoice {
  Jdk jdk;              // supported, unless there is an error
  std::string error;    // with what to do about it
  std::string warning;  // to print
};

// The one that JAVA_HOME names; else that of the `java` on PATH; else the newest supported one that is installed.
// A JDK of another release is refused, and never passed over.
JdkChoice choose_jdk(const JdkSearch& search = {});

// How to run a class file of a release after the JDK's.
std::string advice_on_newer_release(int release);

}  // namespace minispot
