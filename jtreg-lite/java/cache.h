// Folders on disk, each named by a hash of all that went into it. Several processes may share them.
#pragma once

#include <functional>

#include "jtreg-lite/support/files.h"

namespace minispot::jtreg {

class CacheKey {
 public:
  CacheKey& add(std::string_view text);
  // A program or a jar, known by its place, size and time.
  CacheKey& add_file_identity(const Path& path);

  std::string name() const;

 private:
  size_t hash_ = 0;
};

class Cache {
 public:
  static Path default_folder();

  // Removes the entries that have not been used for two weeks.
  explicit Cache(const Path& folder);

  // The entry for `key`. If there is none, `fill` gets an empty folder to make it in; if that throws, nothing is kept.
  Path entry(const CacheKey& key, const std::function<void(const Path&)>& fill) const;
  void forget(const CacheKey& key) const { fs::remove_all(folder_ / key.name()); }

 private:
  Path folder_;
};

}  // namespace minispot::jtreg
