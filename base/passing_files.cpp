#include "base/passing_files.h"

#include <unistd.h>

#include <mutex>
#include <vector>

namespace minispot {
namespace {

struct PassingFile {
  std::string path;
  pid_t owner;  // A forked copy of the process must leave it.
};

std::recursive_mutex passing_files_mutex;  // A thread may crash while it holds this.
std::vector<PassingFile> passing_files;
bool is_process_ending = false;

}  // namespace

bool create_passing_file(const std::string& path, FunctionRef<bool()> create) {
  const std::lock_guard lock(passing_files_mutex);
  if (is_process_ending || !create()) return false;
  passing_files.push_back({path, getpid()});
  return true;
}

// Native code may call `exit` without a word to the VM.
[[gnu::destructor]] void remove_passing_files() {
  const std::lock_guard lock(passing_files_mutex);
  is_process_ending = true;
  for (const PassingFile& file : passing_files) {
    if (file.owner == getpid()) unlink(file.path.c_str());
  }
}

}  // namespace minispot
