// What an application cache takes for granted about the files of the class path. A file counts by its contents alone,
// so a cache outlives a move or a copy of the program, and no edit escapes it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "vm/options.h"

namespace minispot::image {

// A file or folder, as seen from one entry of the class path.
struct Place {
  size_t entry = 0;
  std::string relative;  // As in a URL: inside a folder, or beside a jar. Empty for the entry itself.
};

class ClassPathFacts {
 public:
  explicit ClassPathFacts(const VmOptions& options);

  // Absolute, and free of links.
  const std::vector<std::string>& entries() const { return entries_; }
  std::string path_of(const Place& place) const;

  // Notes that there is nothing, a folder, or a file with just these contents. Do so before reading it.
  void note(const Place& place);
  const std::string& noted() const { return noted_; }
  // The path of the first place that is no longer as `noted` says; empty if all are.
  std::string first_change(std::string_view noted) const;

 private:
  std::vector<std::string> entries_;
  std::vector<std::string> bases_;  // For each entry, the folder that relative paths start from.
  std::string noted_;
};

// What has been written to the class path since this run began. A program that writes a class and then loads it may
// write another next time, after the facts have been checked.
class ClassPathWrites {
 public:
  // Call one of these before the program runs. Neither misses a write, but after `start_now` a file that was written
  // within a tick of the kernel's clock before the run counts too. The other waits for that tick to pass.
  static void start_now();
  static void start_at_next_tick();

  explicit ClassPathWrites(const VmOptions& options);

  bool may_include(std::string_view class_name) const;

 private:
  std::vector<std::string> folders_;
  bool has_written_jar_ = false;
};

}  // namespace minispot::image
