#include "vm/log_options.h"

#include <unistd.h>

#include <algorithm>
#include <ctime>

#include "base/print.h"
#include "base/text.h"
#include "vm/option_parser.h"

namespace minispot {
namespace {

constexpr size_t kMostLogFiles = 1000;

// The four parts of the option. A colon within quotes belongs to a file's name.
std::vector<std::string> log_option_parts(const std::string& text) {
  constexpr size_t kPartCount = 4;
  std::vector<std::string> parts(1);
  bool is_quoted = false;
  for (const char next : text) {
    if (next == '"') {
      is_quoted = !is_quoted;
    } else if (next == ':' && !is_quoted) {
      parts.emplace_back();
    } else {
      parts.back() += next;
    }
  }
  if (is_quoted || parts.size() > kPartCount) option_error("Invalid -Xlog option '-Xlog:{}'", text);
  parts.resize(kPartCount);
  return parts;
}

// %p stands for the process's id, and %t for the time of its start.
std::string output_name(std::string_view given) {
  if (given.empty()) return std::string(LogOutput::kStandardOutput);
  if (given.starts_with("file=")) given.remove_prefix(given.find('=') + 1);
  std::string name(given);
  if (const size_t at = name.find("%p"); at != std::string::npos) name.replace(at, 2, std::to_string(getpid()));
  if (const size_t at = name.find("%t"); at != std::string::npos) {
    static const std::time_t start = std::time(nullptr);
    char text[sizeof("2000-01-01_00-00-00")];
    name.replace(at, 2, text, std::strftime(text, sizeof(text), "%F_%H-%M-%S", std::localtime(&start)));
  }
  return name;
}

// "gc", "class+load=off", "gc*=debug" or "all".
void apply_selection(std::string_view selection, bool& collections, bool& class_loads) {
  const size_t equals = std::min(selection.find('='), selection.size());
  const std::string_view level = equals < selection.size() ? selection.substr(equals + 1) : "info";
  const bool is_on = level == "info" || level == "debug" || level == "trace";
  if (!is_on && level != "off" && level != "warning" && level != "error") {
    option_error("Invalid level '{}' in log selection '{}'", level, selection);
  }
  const auto is_one_of = [tags = selection.substr(0, equals)](std::initializer_list<std::string_view> spellings) {
    return tags.empty() || tags == "all" || std::ranges::count(spellings, tags) != 0;
  };
  const bool has_collections = is_one_of({"gc", "gc*"});
  const bool has_class_loads = is_one_of({"class+load", "class+load*", "load+class", "load+class*", "class*", "load*"});
  if (has_collections) collections = is_on;
  if (has_class_loads) class_loads = is_on;
  if (is_on && !has_collections && !has_class_loads) {
    print_to(stderr, "minispot: warning: ignoring -Xlog:{}; only gc and class+load are logged\n", selection);
  }
}

std::vector<std::string> decorators_in(std::string_view list) {
  if (list == "none") return {};
  const std::vector<std::string_view> names = split(list, ',');
  for (const std::string_view name : names) {
    if (!is_log_decorator(name)) option_error("Invalid decorator '{}' in -Xlog", name);
  }
  return {names.begin(), names.end()};
}

void apply_output_option(std::string_view option, LogOutput& output) {
  const std::optional<uint64_t> number = parse_size(option.substr(option.find('=') + 1));
  if (option.starts_with("filecount=") && number && *number <= kMostLogFiles) {
    output.file_count = *number;
  } else if (option.starts_with("filesize=") && number) {
    output.file_size = *number;
  } else {
    option_error("Invalid option '{}' in -Xlog; it takes filesize=SIZE, and filecount=N up to {}", option,
                 kMostLogFiles);
  }
}

}  // namespace

void read_log_option(const std::string& text, std::vector<LogOutput>& outputs, Flags& flags) {
  if (text == "async") return;
  if (text == "disable") {
    outputs.clear();
    flags.PrintGC = flags.TraceClassLoading = false;
    return;
  }
  const std::vector<std::string> parts = log_option_parts(text);
  const std::string name = output_name(parts[1]);
  const auto known = std::ranges::find(outputs, name, &LogOutput::name);
  LogOutput& output = known != outputs.end() ? *known : outputs.emplace_back(LogOutput{.name = name});
  for (const std::string_view selection : split(parts[0], ',')) {
    if (name == LogOutput::kStandardOutput) {
      apply_selection(selection, flags.PrintGC, flags.TraceClassLoading);
    } else {
      apply_selection(selection, output.topics.collections, output.topics.class_loads);
    }
  }
  if (!parts[2].empty()) output.decorators = decorators_in(parts[2]);
  if (parts[3].empty()) return;
  for (const std::string_view option : split(parts[3], ',')) apply_output_option(option, output);
}

}  // namespace minispot
