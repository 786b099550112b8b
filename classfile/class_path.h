// Where the boot loader finds class files: the JDK's module image, folders and jars. All lookups are thread-safe.
// Names have slashes, and no ".class".
#pragma once

#include <memory>
#include <optional>
#include <shared_mutex>
#include <string>
#include <string_view>
#include <vector>

#include "classfile/bytes.h"

namespace minispot {

// Maps the file for good, and only once, so that the VM and the library share its pages. Empty if that fails.
ByteSpan map_module_image(const std::string& path);
bool lies_in_module_image(const void* address);

// The JDK's lib/modules. It stays mapped for good, so what it returns may be kept.
class ModuleImage {
 public:
  // Null on failure, and then `error` says why.
  static std::unique_ptr<ModuleImage> open(const std::string& path, std::string& error);

  // The module that holds a package, such as "java/lang"; empty if there is none.
  std::string_view module_of_package(std::string_view package) const;
  // Empty if there is no such class.
  ByteSpan find_class(std::string_view module, std::string_view class_name) const;
  // What `jlink --add-options` has stored.
  std::string_view built_in_options() const;

 private:
  struct Location;

  ModuleImage() = default;
  std::optional<Location> find(std::string_view path) const;
  ByteSpan contents(const Location& location) const;
  ByteSpan decompressed(ByteSpan stored) const;
  std::string_view string_at(uint64_t offset) const;

  uint32_t table_length_ = 0;
  const int32_t* redirects_ = nullptr;
  const uint32_t* location_offsets_ = nullptr;
  ByteSpan locations_;
  ByteSpan strings_;
  ByteSpan resources_;
};

// A jar or a folder.
class ClassPathEntry {
 public:
  // Null if `path` is neither, which a class path ignores.
  static std::unique_ptr<ClassPathEntry> open(const std::string& path);

  explicit ClassPathEntry(std::string path) : path_(std::move(path)) {}
  virtual ~ClassPathEntry() = default;

  const std::string& path() const { return path_; }
  // The file at this relative path, if there is one that can be read.
  virtual std::optional<std::vector<uint8_t>> read(const std::string& file_name) = 0;

 private:
  std::string path_;
};

class ClassPath {
 public:
  struct Found {
    std::vector<uint8_t> bytes;
    std::string_view source;  // The entry's path.
  };

  // Adds the entries of a list with colons between them.
  void append(std::string_view paths);
  // False if it is neither a jar nor a folder.
  bool append_entry(const std::string& path);
  std::optional<Found> find_class(std::string_view class_name) const;

 private:
  mutable std::shared_mutex lock_;
  std::vector<std::unique_ptr<ClassPathEntry>> entries_;
};

}  // namespace minispot
