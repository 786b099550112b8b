// The logs of -Xlog, -verbose:gc and -verbose:class, in HotSpot's form:
//
//     [0.412s][info][gc] GC(3) Pause Young (Allocation Failure) 5M->1M(37M) 0.310ms
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/events.h"
#include "base/sizes.h"

namespace minispot {

struct LogTopics {
  bool collections = false;
  bool class_loads = false;
};

struct LogOutput {
  static constexpr std::string_view kStandardOutput = "stdout";
  static constexpr std::string_view kStandardError = "stderr";

  std::string name;  // One of those two, or a file's path.
  LogTopics topics{};
  std::vector<std::string> decorators = {"uptime", "level", "tags"};
  size_t file_count = 5;
  size_t file_size = 20 * kMiB;
};

// By its long name or its short one.
bool is_log_decorator(std::string_view name);

class TaggedLog : public EventListener {
 public:
  TaggedLog(std::vector<std::string> decorators, std::function<void(std::string_view line)> print)
      : decorators_(std::move(decorators)), print_(std::move(print)) {}

  static EventMask interests(LogTopics topics);
  void on_event(AnyEvent event) override;

 private:
  void print_line(std::string_view tags, std::string_view message);

  std::vector<std::string> decorators_;
  std::function<void(std::string_view line)> print_;
  int collections_ = 0;  // Collections never overlap.
};

}  // namespace minispot
