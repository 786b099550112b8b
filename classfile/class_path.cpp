// Folders and jars. Jars are read with libzip, which is opened on first use: most runs need none, and loading it takes
// most of a millisecond.
#include "classfile/class_path.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <zip.h>

#include <cstdio>
#include <cstring>
#include <fstream>
#include <map>
#include <mutex>

#include "base/text.h"
#include "base/warning.h"
#include "classfile/format.h"

namespace minispot {
namespace {

using Bytes = std::vector<uint8_t>;

// Of a larger file only this much is read, which is enough for the parser to refuse it.
constexpr size_t kMaxReadSize = kClassFileSizeLimit + 1;

class Folder : public ClassPathEntry {
 public:
  using ClassPathEntry::ClassPathEntry;

  std::optional<Bytes> read(const std::string& file_name) override {
    const std::string full_name = path() + "/" + file_name;
    struct stat status {};
    if (stat(full_name.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    std::FILE* file = std::fopen(full_name.c_str(), "rbe");
    if (file == nullptr) return std::nullopt;
    Bytes bytes(std::min<size_t>(status.st_size, kMaxReadSize));
    bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file));
    std::fclose(file);
    return bytes;
  }
};

struct Libzip {
  // With the version, since the JDK has a libzip.so of its own.
  void* library = dlopen(MINISPOT_LIBZIP, RTLD_NOW | RTLD_LOCAL);
#define MINISPOT_ZIP_FUNCTION(name) \
  decltype(&::name) name = library != nullptr ? reinterpret_cast<decltype(&::name)>(dlsym(library, #name)) : nullptr
  MINISPOT_ZIP_FUNCTION(zip_source_file_create);
  MINISPOT_ZIP_FUNCTION(zip_source_free);
  MINISPOT_ZIP_FUNCTION(zip_open_from_source);
  MINISPOT_ZIP_FUNCTION(zip_discard);
  MINISPOT_ZIP_FUNCTION(zip_get_num_entries);
  MINISPOT_ZIP_FUNCTION(zip_get_name);
  MINISPOT_ZIP_FUNCTION(zip_stat_index);
  MINISPOT_ZIP_FUNCTION(zip_fopen_index);
  MINISPOT_ZIP_FUNCTION(zip_fread);
  MINISPOT_ZIP_FUNCTION(zip_fclose);
#undef MINISPOT_ZIP_FUNCTION
};

const Libzip& libzip() {
  static const Libzip functions;
  return functions;
}

zip_t* open_archive(const std::string& path, uint64_t start) {
  constexpr zip_int64_t kToTheEnd = -1;
  zip_source_t* source = libzip().zip_source_file_create(path.c_str(), start, kToTheEnd, nullptr);
  if (source == nullptr) return nullptr;
  zip_t* archive = libzip().zip_open_from_source(source, ZIP_RDONLY, nullptr);
  if (archive == nullptr) libzip().zip_source_free(source);
  return archive;
}

// A launch script may stand before an archive whose offsets do not count it, which libzip does not expect. The last
// record tells where the directory just before it would be without one.
uint64_t size_of_prefix(const std::string& path, uint64_t file_size) {
  constexpr size_t kRecordSize = 22;
  constexpr size_t kDirectoryFieldsOffset = 12;
  std::string tail(std::min<uint64_t>(file_size, kRecordSize + UINT16_MAX), '\0');
  const uint64_t tail_start = file_size - tail.size();
  std::ifstream(path).seekg(static_cast<std::streamoff>(tail_start)).read(tail.data(), std::ssize(tail));
  const size_t record = tail.size() < kRecordSize ? std::string::npos : tail.rfind("PK\5\6", tail.size() - kRecordSize);
  if (record == std::string::npos) return 0;
  struct {
    uint32_t size;
    uint32_t offset;
  } directory = {};
  std::memcpy(&directory, &tail[record + kDirectoryFieldsOffset], sizeof(directory));
  return tail_start + record - std::min(tail_start + record, uint64_t{directory.size} + directory.offset);
}

class Jar : public ClassPathEntry {
 public:
  Jar(std::string path, zip_t* archive) : ClassPathEntry(std::move(path)), archive_(archive) {
    // Of two entries with one name the last counts, as for the library; libzip would find the first.
    for (zip_int64_t index = 0; index < libzip().zip_get_num_entries(archive, 0); index++) {
      if (const char* name = libzip().zip_get_name(archive, index, ZIP_FL_ENC_RAW)) indices_[name] = index;
    }
  }
  ~Jar() override { libzip().zip_discard(archive_); }

  std::optional<Bytes> read(const std::string& file_name) override {
    std::lock_guard guard(mutex_);
    zip_stat_t status;
    const auto found = indices_.find(file_name);
    if (found == indices_.end() || libzip().zip_stat_index(archive_, found->second, 0, &status) != 0)
      return std::nullopt;
    zip_file_t* file = libzip().zip_fopen_index(archive_, status.index, 0);
    if (file == nullptr) return std::nullopt;
    Bytes bytes(std::min<size_t>(status.size, kMaxReadSize));
    const zip_int64_t length = libzip().zip_fread(file, bytes.data(), bytes.size());
    libzip().zip_fclose(file);
    if (length < 0) return std::nullopt;
    bytes.resize(length);
    return bytes;
  }

 private:
  std::mutex mutex_;
  zip_t* archive_;
  std::map<std::string_view, zip_uint64_t> indices_;
};

}  // namespace

std::unique_ptr<ClassPathEntry> ClassPathEntry::open(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return nullptr;
  if (S_ISDIR(status.st_mode)) return std::make_unique<Folder>(path);
  if (!S_ISREG(status.st_mode)) return nullptr;
  if (libzip().library == nullptr) {
    warn("ignoring {}, since {} is not installed", path, MINISPOT_LIBZIP);
    return nullptr;
  }
  zip_t* archive = open_archive(path, 0);
  if (archive == nullptr) archive = open_archive(path, size_of_prefix(path, status.st_size));
  return archive != nullptr ? std::make_unique<Jar>(path, archive) : nullptr;
}

void ClassPath::append(std::string_view paths) {
  for (std::string_view path : split(paths, ':')) append_entry(std::string(path));
}

bool ClassPath::append_entry(const std::string& path) {
  std::unique_ptr<ClassPathEntry> entry = ClassPathEntry::open(path);
  if (entry == nullptr) return false;
  const std::lock_guard guard(lock_);
  entries_.push_back(std::move(entry));
  return true;
}

std::optional<ClassPath::Found> ClassPath::find_class(std::string_view class_name) const {
  const std::string file_name = fmt::format("{}.class", class_name);
  const std::shared_lock guard(lock_);
  for (const auto& entry : entries_) {
    if (std::optional<Bytes> bytes = entry->read(file_name)) return Found{std::move(*bytes), entry->path()};
  }
  return std::nullopt;
}

}  // namespace minispot
