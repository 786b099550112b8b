// The topics of -Xlog. Most are only ever read as text, so their event is just a line:
//
//     note(LogTopic::ClassUnload, "unloading class {}", name);
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string_view>

#include "base/events.h"

namespace minispot {

// clang-format off
#define MINISPOT_LOG_TOPICS(TOPIC) \
  TOPIC(Collections, "gc", Info, "each collection") \
  TOPIC(Spaces, "gc,heap", Info, "the size of each space before and after it, and the heap's file") \
  TOPIC(Marking, "gc,marking", Info, "how long each concurrent marking took") \
  TOPIC(HeapChecks, "gc,verify", Info, "each check that a flag such as VerifyAfterGC asks for") \
  TOPIC(ClassLoad, "class,load", Info, "each class that is loaded, and from where") \
  TOPIC(Images, "class,load,image", Info, "why the boot image or the application cache is not used") \
  TOPIC(ClassUnload, "class,unload", Info, "each class that is unloaded") \
  TOPIC(ClassInit, "class,init", Info, "each class that is verified or initialized") \
  TOPIC(Verification, "verification", Info, "each class and method that is verified") \
  TOPIC(Exceptions, "exceptions", Info, "each frame that an exception reaches") \
  TOPIC(OddThrowsClauses, "exceptions", Warning, "a `throws` clause that reflection finds to name no Throwable") \
  TOPIC(StackTraces, "stacktrace", Info, "each stack trace that is filled in, and its depth") \
  TOPIC(Threads, "os,thread", Info, "each thread that starts or ends") \
  TOPIC(ThreadStacks, "os,thread", Debug, "where each thread's stack lies") \
  TOPIC(Stops, "vmoperation", Debug, "each time that all threads are stopped, and for how long") \
  TOPIC(Natives, "jni,resolve", Debug, "each native method that is bound, and how signals are shared")
// clang-format on

enum class LogLevel : uint8_t { Trace, Debug, Info, Warning, Error, Off };

enum class LogTopic : uint8_t {
#define MINISPOT_TOPIC_NAME(name, tags, level, meaning) name,
  MINISPOT_LOG_TOPICS(MINISPOT_TOPIC_NAME)
#undef MINISPOT_TOPIC_NAME
};

using LogTopics = uint32_t;
constexpr LogTopics mask_of(LogTopic topic) { return LogTopics{1} << static_cast<int>(topic); }

struct Noted {
  static constexpr EventKind kKind = EventKind::Noted;

  LogTopic topic{};
  std::string_view message{};
};

// Those that some output wants as Noted events. Set before the VM starts.
inline LogTopics noted_topics = 0;

// For a caller whose arguments cost something.
inline bool is_noted(LogTopic topic) { return (noted_topics & mask_of(topic)) != 0; }

template <typename... Args>
void note(LogTopic topic, fmt::format_string<Args...> format, Args&&... arguments) {
  if (is_noted(topic)) report(Noted{topic, fmt::vformat(format, fmt::make_format_args(arguments...))});
}

}  // namespace minispot
