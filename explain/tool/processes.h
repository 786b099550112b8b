// Runs other programs, and gives them a place for their files.
#pragma once

#include <string>
#include <vector>

namespace minispot::explain {

// Finds the program on the PATH and waits for it. Returns its exit code, as a shell would. Throws Failure if it does
// not start. An interrupt from the terminal stops that program, and not this one.
int run_process(const std::vector<std::string>& command, const std::string& output_path = "");

class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace minispot::explain
