#include "tooling/heap_dump/dump_file.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <utility>

namespace minispot {
namespace {

constexpr mode_t kOwnerOnly = S_IRUSR | S_IWUSR;

// Opened on first use, so that no start pays for it.
struct Zlib {
  template <typename Function>
  Function* find(const char* name) const {
    return library != nullptr ? reinterpret_cast<Function*>(dlsym(library, name)) : nullptr;
  }

  void* library = dlopen("libz.so.1", RTLD_LAZY);
  decltype(&gzdopen) open = find<decltype(gzdopen)>("gzdopen");
  decltype(&gzwrite) write = find<decltype(gzwrite)>("gzwrite");
  decltype(&gzclose) close = find<decltype(gzclose)>("gzclose");
};

const Zlib& zlib() {
  static const Zlib functions;
  return functions;
}

bool is_regular_file(int descriptor) {
  struct stat status = {};
  return fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
}

}  // namespace

DumpFile::DumpFile(const std::string& path, int gzip_level, bool may_overwrite) {
  if (gzip_level != 0 && zlib().library == nullptr) {
    error_ = "compression needs libz.so.1";
    return;
  }
  descriptor_ = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | (may_overwrite ? 0 : O_EXCL), kOwnerOnly);
  if (descriptor_ < 0) {
    note_failure();
    return;
  }
  // A file that stays readable by others is left as it was.
  const bool replaces = may_overwrite && is_regular_file(descriptor_);
  if (replaces && (fchmod(descriptor_, kOwnerOnly) != 0 || ftruncate(descriptor_, 0) != 0)) note_failure();
  if (gzip_level == 0 || !error_.empty()) return;
  // zlib closes its descriptor, and the size is known only after that.
  compressor_ = zlib().open(fcntl(descriptor_, F_DUPFD_CLOEXEC, 0), ("wb" + std::to_string(gzip_level)).c_str());
  if (compressor_ == nullptr) note_failure();
}

void DumpFile::write(std::span<const std::byte> bytes) {
  while (!bytes.empty() && error_.empty()) {
    const ssize_t written = compressor_ != nullptr
                                ? zlib().write(compressor_, bytes.data(), bytes.size())
                                : TEMP_FAILURE_RETRY(::write(descriptor_, bytes.data(), bytes.size()));
    if (written <= 0) return note_failure();
    bytes = bytes.subspan(written);
    size_ += written;
  }
}

void DumpFile::close() {
  if (compressor_ != nullptr) {
    if (zlib().close(std::exchange(compressor_, nullptr)) != Z_OK) note_failure();
    size_ = std::max<off_t>(lseek(descriptor_, 0, SEEK_CUR), 0);
  }
  if (descriptor_ >= 0 && ::close(std::exchange(descriptor_, -1)) != 0) note_failure();
}

void DumpFile::note_failure() {
  if (error_.empty()) error_ = std::strerror(errno);
}

}  // namespace minispot
