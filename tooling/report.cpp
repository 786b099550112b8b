#include "tooling/report.h"

#include <ctime>

#include "runtime/classes/modules.h"

namespace minispot {

std::string name_and_version(const Module& module) {
  return module.version.empty() ? std::string(module.name) : fmt::format("{}@{}", module.name, module.version);
}

std::string local_time(const char* format) {
  const std::time_t now = std::time(nullptr);
  std::tm parts = {};
  char text[64];
  return {text, std::strftime(text, sizeof(text), format, localtime_r(&now, &parts))};
}

}  // namespace minispot
