// The logs of -Xlog, -verbose:gc and -verbose:class, in HotSpot's form:
//
//     [0.412s][info][gc] GC(3) Pause Young (Allocation Failure) 5M->1M(37M) 0.310ms
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/log_topics.h"
#include "base/sizes.h"

namespace minispot {

struct TopicRow {
  LogTopic topic;
  std::string_view tags;  // with commas between them
  LogLevel level;
  std::string_view meaning;
};

// In the order of LogTopic.
inline constexpr TopicRow kTopicRows[] = {
#define MINISPOT_TOPIC_ROW(name, tags, level, meaning) {LogTopic::name, tags, LogLevel::level, meaning},
    MINISPOT_LOG_TOPICS(MINISPOT_TOPIC_ROW)
#undef MINISPOT_TOPIC_ROW
};

// In the order of LogLevel.
inline constexpr std::string_view kLogLevelNames[] = {"trace", "debug", "info", "warning", "error", "off"};

struct LogOutput {
  static constexpr std::string_view kStandardOutput = "stdout";
  static constexpr std::string_view kStandardError = "stderr";

  bool is_file() const { return name != kStandardOutput && name != kStandardError; }

  std::string name;  // One of those two, or a file's path.
  LogTopics topics = 0;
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

  // Only once it is a listener, and while no other thread reports the kinds of event that come or go.
  void select(LogTopics topics);
  LogTopics topics() const { return topics_; }
  void on_event(AnyEvent event) override;

 private:
  void print_line(LogTopic topic, std::string_view message);

  std::vector<std::string> decorators_;
  std::function<void(std::string_view line)> print_;
  LogTopics topics_ = 0;
};

}  // namespace minispot
