// What the process's environment says.
#pragma once

#include <cstdlib>
#include <string>

namespace minispot {

// Empty if it is not set.
inline std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// minispot's folder in one of the user's XDG folders, such as ("XDG_CACHE_HOME", ".cache"). It may not exist.
// Empty if the environment has neither that variable nor HOME.
inline std::string user_folder(const char* variable, const char* default_in_home) {
  if (const std::string named = environment_variable(variable); named.starts_with('/')) return named + "/minispot";
  const std::string home = environment_variable("HOME");
  return home.starts_with('/') ? home + "/" + default_in_home + "/minispot" : "";
}

}  // namespace minispot
