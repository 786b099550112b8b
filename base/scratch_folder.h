// A new, empty folder, which goes with this object.
#pragma once

#include <filesystem>

namespace minispot {

class ScratchFolder {
 public:
  // Throws std::system_error if it cannot be made.
  explicit ScratchFolder(const std::filesystem::path& parent = std::filesystem::temp_directory_path());
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }

  // For a process that is interrupted: no other can be made afterwards.
  static void remove_all();

 private:
  std::filesystem::path path_;
};

}  // namespace minispot
