#include "jtreg-lite/support/files.h"

#include <cstring>
#include <fstream>
#include <mutex>
#include <set>
#include <sstream>

#include "jtreg-lite/support/error.h"

namespace minispot::jtreg {
namespace {

std::mutex scratch_mutex;
std::set<Path> scratch_folders;

void remove_quietly(const Path& folder) {
  std::error_code ignored;
  fs::remove_all(folder, ignored);
}

}  // namespace

std::string read_file(const Path& path) {
  if (fs::is_directory(path)) fail("cannot read {}: it is a folder", path.string());
  const std::ifstream file(path, std::ios::binary);
  if (!file) fail("cannot read {}: {}", path.string(), std::strerror(errno));
  std::ostringstream content;
  content << file.rdbuf();
  return std::move(content).str();
}

void write_file(const Path& path, std::string_view content) {
  std::error_code reported_below;
  fs::create_directories(path.parent_path(), reported_below);
  std::ofstream file(path, std::ios::binary);
  file << content << std::flush;
  if (!file) fail("cannot write {}: {}", path.string(), std::strerror(errno));
}

ScratchFolder::ScratchFolder(const Path& parent) {
  const std::lock_guard lock(scratch_mutex);
  std::string name = fs::absolute(parent / "jtreg-lite-XXXXXX");
  if (mkdtemp(name.data()) == nullptr) fail("cannot make a folder in {}: {}", parent.string(), std::strerror(errno));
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
  for (const Path& folder : scratch_folders) remove_quietly(folder);
}

}  // namespace minispot::jtreg
