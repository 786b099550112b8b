#include "explain/tagged_log.h"

#include <fmt/core.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>

#include "base/runtime_events.h"
#include "explain/log_file.h"
#include "explain/wording.h"

namespace minispot {
namespace {

using namespace std::chrono_literals;

template <auto break_down>
std::string date_and_time(const TopicRow& /*row*/) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  const std::time_t seconds = now / 1s;
  std::tm parts{};
  char text[sizeof("2000-01-01T00:00:00.000+0000")];
  const std::string format = fmt::format("%FT%T.{:03}%z", now % 1s / 1ms);
  return {text, std::strftime(text, sizeof(text), format.c_str(), break_down(&seconds, &parts))};
}

std::string host_name(const TopicRow& /*row*/) {
  utsname system{};
  uname(&system);
  return system.nodename;
}

struct Decorator {
  std::string_view name;
  std::string_view short_name;
  std::string (*text)(const TopicRow& row);

  bool is_called(std::string_view word) const { return word == name || word == short_name; }
};

// In the order in which a line has them.
constexpr Decorator kDecorators[] = {
    {"time", "t", date_and_time<localtime_r>},
    {"utctime", "utc", date_and_time<gmtime_r>},
    {"uptime", "u", [](const TopicRow&) { return fmt::format("{:.3f}s", uptime() / 1s); }},
    {"timemillis", "tm",
     [](const TopicRow&) { return fmt::format("{}ms", std::chrono::system_clock::now().time_since_epoch() / 1ms); }},
    {"uptimemillis", "um", [](const TopicRow&) { return fmt::format("{:.0f}ms", uptime() / 1ms); }},
    {"timenanos", "tn",
     [](const TopicRow&) { return fmt::format("{}ns", std::chrono::steady_clock::now().time_since_epoch() / 1ns); }},
    {"uptimenanos", "un", [](const TopicRow&) { return fmt::format("{:.0f}ns", uptime() / 1ns); }},
    {"hostname", "hn", host_name},
    {"pid", "p", [](const TopicRow&) { return std::to_string(getpid()); }},
    {"tid", "ti", [](const TopicRow&) { return std::to_string(gettid()); }},
    {"level", "l", [](const TopicRow& row) { return std::string(kLogLevelNames[static_cast<int>(row.level)]); }},
    {"tags", "tg", [](const TopicRow& row) { return std::string(row.tags); }},
};

}  // namespace

bool is_log_decorator(std::string_view name) {
  return std::ranges::any_of(kDecorators, [&](const Decorator& each) { return each.is_called(name); });
}

void TaggedLog::select(LogTopics topics) {
  topics_ = topics;
  noted_topics |= topics;
  const auto if_selected = [&](LogTopic topic, EventKind kind) {
    return (topics & mask_of(topic)) != 0 ? mask_of(kind) : 0;
  };
  change_interests(*this, if_selected(LogTopic::Collections, EventKind::Collected) |
                              if_selected(LogTopic::ClassLoad, EventKind::ClassLoaded) | mask_of(EventKind::Noted));
}

void TaggedLog::on_event(AnyEvent event) {
  if (event.kind == EventKind::Noted) return print_line(event.as<Noted>().topic, event.as<Noted>().message);
  if (event.kind == EventKind::ClassLoaded) {
    const auto& loaded = event.as<ClassLoaded>();
    return print_line(LogTopic::ClassLoad, fmt::format("{} source: {}", class_text(loaded.name), loaded.source));
  }
  const auto& collected = event.as<Collected>();
  const std::chrono::duration<double, std::milli> pause = std::chrono::nanoseconds(collected.nanoseconds);
  print_line(LogTopic::Collections, fmt::format("GC({}) Pause {} ({}) {}M->{}M({}M) {:.3f}ms", collected.number,
                                                name_of(collected.phase), collected.cause, collected.used_before / kMiB,
                                                collected.used_after / kMiB, collected.capacity / kMiB, pause.count()));
}

void TaggedLog::print_line(LogTopic topic, std::string_view message) {
  if ((topics_ & mask_of(topic)) == 0) return;
  std::string prefix;
  for (const Decorator& decorator : kDecorators) {
    const auto names_it = [&](const std::string& word) { return decorator.is_called(word); };
    if (std::ranges::any_of(decorators_, names_it))
      prefix += fmt::format("[{}]", decorator.text(kTopicRows[static_cast<int>(topic)]));
  }
  print_(fmt::format("{}{}{}\n", prefix, prefix.empty() ? "" : " ", message));
}

}  // namespace minispot
