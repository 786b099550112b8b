// The file that a heap dump goes to, plain or in gzip's format. It is written front to back.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

struct gzFile_s;

namespace minispot {

class DumpFile {
 public:
  // Only its owner can read it. A `gzip_level` of 0 means no compression.
  DumpFile(const std::string& path, int gzip_level, bool may_overwrite);
  DumpFile(const DumpFile&) = delete;
  ~DumpFile() { close(); }

  // After a failure this does nothing.
  void write(std::span<const std::byte> bytes);
  void close();

  // The first failure, or an empty string.
  const std::string& error() const { return error_; }
  // Once it is closed.
  uint64_t size() const { return size_; }

 private:
  void note_failure();

  int descriptor_ = -1;
  gzFile_s* compressor_ = nullptr;
  uint64_t size_ = 0;
  std::string error_;
};

}  // namespace minispot
