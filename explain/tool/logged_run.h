// Runs a program on minispot, with the event log on.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/scratch_folder.h"

namespace minispot::explain {

struct LoggedRun {
  int exit_code = 0;
  std::string source_path;             // Where the arguments suggest that the sources are.
  std::vector<std::string> arguments;  // They run the same classes again, for as long as `classes` is kept.
  std::unique_ptr<ScratchFolder> classes;
};

// `arguments` are as for `java`.
LoggedRun run_with_log(std::vector<std::string> arguments, const std::string& log_path);

}  // namespace minispot::explain
