// Whole files, and folders that do not last.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace minispot::jtreg {

namespace fs = std::filesystem;
using Path = fs::path;

std::string read_file(const Path& path);
// Makes the file's folder too.
void write_file(const Path& path, std::string_view content);

// A new, empty folder, which goes with this object or when the process is interrupted.
class ScratchFolder {
 public:
  explicit ScratchFolder(const Path& parent = fs::temp_directory_path());
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const Path& path() const { return path_; }

  // For the end of the process: no other can be made afterwards.
  static void remove_all();

 private:
  Path path_;
};

}  // namespace minispot::jtreg
