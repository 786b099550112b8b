#include "explain/logs.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "base/warning.h"
#include "explain/compile_times.h"
#include "explain/json_log.h"
#include "explain/log_file.h"
#include "explain/rotating_file.h"
#include "explain/text_log.h"
#include "explain/xml_log.h"

namespace minispot {
namespace {

constexpr EventMask kEventsInJson = ~mask_of(EventKind::Noted);

LogFile standard_output(STDOUT_FILENO);
LogFile standard_error(STDERR_FILENO);
TaggedLog* verbose_log = nullptr;
bool has_other_output_for_class_loads = false;
CompileTimes* compile_times = nullptr;
JsonLog* json_log = nullptr;
XmlLog* xml_log = nullptr;

void start_xml_log() {
  const std::string path = flags.LogFile.empty() ? fmt::format("hotspot_pid{}.log", getpid()) : flags.LogFile;
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (descriptor < 0) return warn("cannot write '{}': {}", path, std::strerror(errno));
  xml_log = new XmlLog([file = new LogFile(descriptor)](std::string_view text) { file->write(text); });
  add_listener(*xml_log, XmlLog::kInterests);
}

// The one on standard output is always there, since a program can turn it on.
std::optional<std::string> start_tagged_logs(std::span<const LogOutput> outputs) {
  const auto standard = std::ranges::find(outputs, LogOutput::kStandardOutput, &LogOutput::name);
  verbose_log = new TaggedLog(standard != outputs.end() ? standard->decorators : LogOutput().decorators,
                              [](std::string_view line) { standard_output.write(line); });
  add_listener(*verbose_log, 0);
  verbose_log->select(with_verbose_topics(standard != outputs.end() ? standard->topics : 0, flags));
  for (const LogOutput& output : outputs) {
    if (output.name == LogOutput::kStandardOutput) continue;
    std::function<void(std::string_view)> print = [](std::string_view line) { standard_error.write(line); };
    if (output.name != LogOutput::kStandardError) {
      const auto file = std::make_shared<RotatingFile>(output.name, output.file_count, output.file_size);
      if (!file->start_new_file())
        return fmt::format("Could not write the log '{}': {}", output.name, std::strerror(errno));
      print = [file](std::string_view line) { file->write(line); };
    }
    auto* log = new TaggedLog(output.decorators, print);
    add_listener(*log, 0);
    log->select(output.topics);
    has_other_output_for_class_loads |= (output.topics & mask_of(LogTopic::ClassLoad)) != 0;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> start_logs(std::span<const std::string> arguments, std::string_view java_home,
                                      std::span<const LogOutput> outputs) {
  if (std::optional<std::string> fault = start_tagged_logs(outputs)) return fault;
  auto* text_log = new TextLog(flags, compile_commands, print_log);
  add_listener(*text_log, text_log->interests());

  if (flags.CITime) {
    compile_times = new CompileTimes();
    add_listener(*compile_times, CompileTimes::kInterests);
  }

  if (flags.LogCompilation) start_xml_log();

  if (flags.EventLog.empty()) return std::nullopt;
  const int descriptor = open(flags.EventLog.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (descriptor < 0)
    return fmt::format("Could not write the event log '{}': {}", flags.EventLog, std::strerror(errno));
  auto* file = new LogFile(descriptor);
  json_log = new JsonLog(arguments, java_home, [file](std::string_view lines) { file->write(lines); });
  add_listener(*json_log, kEventsInJson);
  return std::nullopt;
}

LogTopics with_verbose_topics(LogTopics topics, const Flags& values) {
  constexpr LogTopics kCollections = mask_of(LogTopic::Collections);
  return (topics & ~kCollections) | (values.PrintGC ? kCollections : 0) |
         (values.TraceClassLoading ? kVerboseClassTopics : 0);
}

void update_verbose_logs(bool Flags::*changed) {
  const LogTopics decided = changed == &Flags::TraceClassLoading ? kVerboseClassTopics : 0;
  verbose_log->select(with_verbose_topics(verbose_log->topics() & ~decided, flags));
}

bool logs_class_loads() {
  return (verbose_log->topics() & mask_of(LogTopic::ClassLoad)) != 0 || has_other_output_for_class_loads;
}

void end_logs() {
  if (json_log != nullptr) json_log->end();
  if (xml_log != nullptr) xml_log->end();
  if (compile_times != nullptr) print_log(compile_times->table());
}

void print_log(std::string_view text) {
  (flags.DisplayVMOutputToStderr ? standard_error : standard_output).write(text);
}

}  // namespace minispot
