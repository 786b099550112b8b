#include "vm/image/class_path_facts.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <thread>

#include "base/text.h"

namespace minispot::image {
namespace {

namespace fs = std::filesystem;
using std::chrono::nanoseconds;

// A fact is an entry's number, a relative path and a fingerprint, each followed by a NUL.
constexpr size_t kWordsPerFact = 3;

std::string fingerprint_of_file(const std::string& path, size_t size) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  void* bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file, 0);
  close(file);
  if (bytes == MAP_FAILED) return "unreadable";
  const size_t hash = std::hash<std::string_view>{}({static_cast<const char*>(bytes), size});
  munmap(bytes, size);
  return fmt::format("{} {:x}", size, hash);
}

std::string fingerprint_of(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return "absent";
  if (S_ISDIR(status.st_mode)) return "folder";
  return S_ISREG(status.st_mode) ? fingerprint_of_file(path, status.st_size) : "special";
}

nanoseconds since_epoch(const timespec& time) { return std::chrono::seconds(time.tv_sec) + nanoseconds(time.tv_nsec); }

// The kernel dates files by a clock that lags the true time by up to one tick, of some milliseconds.
nanoseconds file_clock() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME_COARSE, &now);
  return since_epoch(now);
}

nanoseconds start_on_file_clock;

bool is_written_in_this_run(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && since_epoch(status.st_ctim) >= start_on_file_clock;
}

}  // namespace

// As the library has it: an empty entry is the working folder, but a main module needs no class path at all.
ClassPathFacts::ClassPathFacts(const VmOptions& options) {
  const std::string& class_path = *options.find_property("java.class.path");
  if (class_path.empty() && options.main_module() != nullptr) return;
  for (const std::string_view entry : split(class_path, ':')) {
    std::error_code ignored;
    const fs::path path = fs::weakly_canonical(fs::absolute(entry.empty() ? "." : entry, ignored), ignored);
    entries_.push_back(path);
    bases_.push_back(fs::is_directory(path, ignored) ? path : path.parent_path());
  }
}

std::string ClassPathFacts::path_of(const Place& place) const {
  if (place.relative.empty()) return entries_[place.entry];
  return (fs::path(bases_[place.entry]) / place.relative).lexically_normal();
}

void ClassPathFacts::note(const Place& place) {
  for (const std::string& word : {std::to_string(place.entry), place.relative, fingerprint_of(path_of(place))}) {
    noted_.append(word).push_back('\0');
  }
}

std::string ClassPathFacts::first_change(std::string_view noted) const {
  const std::vector<std::string_view> words = split(noted, '\0');
  for (size_t i = 0; i + kWordsPerFact < words.size(); i += kWordsPerFact) {
    const Place place{std::strtoul(words[i].data(), nullptr, 10), std::string(words[i + 1])};
    if (place.entry >= entries_.size()) return "the class path";
    if (std::string path = path_of(place); fingerprint_of(path) != words[i + 2]) return path;
  }
  return "";
}

void ClassPathWrites::start_now() { start_on_file_clock = file_clock(); }

void ClassPathWrites::start_at_next_tick() {
  constexpr std::chrono::microseconds kPollInterval(250);
  const nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
  // A tick can be late. The limit is for a clock that is set back meanwhile.
  constexpr int kMaxPolls = 400;
  for (int polls = 0; polls < kMaxPolls && file_clock() <= now; polls++) std::this_thread::sleep_for(kPollInterval);
  start_now();
}

ClassPathWrites::ClassPathWrites(const VmOptions& options) {
  const ClassPathFacts class_path(options);
  for (const std::string& entry : class_path.entries()) {
    std::error_code ignored;
    if (fs::is_directory(entry, ignored)) {
      folders_.push_back(entry);
    } else if (is_written_in_this_run(entry)) {
      has_written_jar_ = true;
    }
  }
}

bool ClassPathWrites::may_include(std::string_view class_name) const {
  return has_written_jar_ || std::ranges::any_of(folders_, [&](const std::string& folder) {
           return is_written_in_this_run(fmt::format("{}/{}.class", folder, class_name));
         });
}

}  // namespace minispot::image
