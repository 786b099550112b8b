#include "base/scratch_folder.h"

#include <mutex>
#include <set>

namespace minispot {
namespace {

namespace fs = std::filesystem;

std::mutex scratch_mutex;
std::set<fs::path> scratch_folders;

void remove_quietly(const fs::path& folder) {
  std::error_code ignored;
  fs::remove_all(folder, ignored);
}

}  // namespace

ScratchFolder::ScratchFolder(const fs::path& parent) {
  const std::lock_guard lock(scratch_mutex);
  std::string name = fs::absolute(parent / "minispot-XXXXXX");
  if (mkdtemp(name.data()) == nullptr) {
    const int error = errno;
    throw std::system_error(error, std::generic_category(), "cannot make a folder in " + parent.string());
  }
  path_ = name;
  scratch_folders.insert(path_);
}

ScratchFolder::~ScratchFolder() {
  const std::lock_guard lock(scratch_mutex);
  remove_quietly(path_);
  scratch_folders.erase(path_);
}

void ScratchFolder::remove_all() {
  scratch_mutex.lock();
  for (const fs::path& folder : scratch_folders) remove_quietly(folder);
}

}  // namespace minispot
