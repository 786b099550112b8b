// Folders and jars. Jars are read with libzip, which is opened on first use: most runs need none, and loading it takes
// most of a millisecond.
#include "classfile/class_path.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <zip.h>

#include <cstdio>
#include <filesystem>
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

  std::vector<std::string> list() override {
    namespace fs = std::filesystem;
    std::vector<std::string> names;
    for (const auto& file : fs::recursive_directory_iterator(path(), fs::directory_options::skip_permission_denied)) {
      names.push_back(file.path().lexically_relative(path()));
    }
    return names;
  }
};

struct Libzip {
  // With the version, since the JDK has a libzip.so of its own.
  void* library = dlopen(MINISPOT_LIBZIP, RTLD_NOW | RTLD_LOCAL);
#define MINISPOT_ZIP_FUNCTION(name) \
  decltype(&::name) name = library != nullptr ? reinterpret_cast<decltype(&::name)>(dlsym(library, #name)) : nullptr
  MINISPOT_ZIP_FUNCTION(zip_open);
  MINISPOT_ZIP_FUNCTION(zip_discard);
  MINISPOT_ZIP_FUNCTION(zip_get_num_entries);
  MINISPOT_ZIP_FUNCTION(zip_get_name);
  MINISPOT_ZIP_FUNCTION(zip_stat);
  MINISPOT_ZIP_FUNCTION(zip_fopen_index);
  MINISPOT_ZIP_FUNCTION(zip_fread);
  MINISPOT_ZIP_FUNCTION(zip_fclose);
#undef MINISPOT_ZIP_FUNCTION
};

const Libzip& libzip() {
  static const Libzip functions;
  return functions;
}

class Jar : public ClassPathEntry {
 public:
  Jar(std::string path, zip_t* archive) : ClassPathEntry(std::move(path)), archive_(archive) {}
  ~Jar() override { libzip().zip_discard(archive_); }

  std::optional<Bytes> read(const std::string& file_name) override {
    std::lock_guard guard(mutex_);
    zip_stat_t status;
    if (libzip().zip_stat(archive_, file_name.c_str(), ZIP_FL_ENC_RAW, &status) != 0) return std::nullopt;
    zip_file_t* file = libzip().zip_fopen_index(archive_, status.index, 0);
    if (file == nullptr) return std::nullopt;
    Bytes bytes(std::min<size_t>(status.size, kMaxReadSize));
    const zip_int64_t length = libzip().zip_fread(file, bytes.data(), bytes.size());
    libzip().zip_fclose(file);
    if (length < 0) return std::nullopt;
    bytes.resize(length);
    return bytes;
  }

  std::vector<std::string> list() override {
    std::lock_guard guard(mutex_);
    std::vector<std::string> names(libzip().zip_get_num_entries(archive_, 0));
    for (size_t i = 0; i < names.size(); i++) names[i] = libzip().zip_get_name(archive_, i, ZIP_FL_ENC_RAW);
    return names;
  }

 private:
  std::mutex mutex_;
  zip_t* archive_;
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
  zip_t* archive = libzip().zip_open(path.c_str(), ZIP_RDONLY, nullptr);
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
