#include "vm/log_options.h"

#include <algorithm>
#include <ctime>

#include "base/text.h"
#include "base/user_commands.h"
#include "base/warning.h"
#include "explain/logs.h"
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
  std::string name = with_process_id(given);
  if (const size_t at = name.find("%t"); at != std::string::npos) {
    static const std::time_t start = std::time(nullptr);
    char text[sizeof("2000-01-01_00-00-00")];
    name.replace(at, 2, text, std::strftime(text, sizeof(text), "%F_%H-%M-%S", std::localtime(&start)));
  }
  return name;
}

// `selected` is "all", or tags with + between them, and a * at the end if a topic may have others too.
bool is_selected(const TopicRow& row, std::string_view selected) {
  if (selected.empty() || selected == "all") return true;
  const bool may_have_others = selected.ends_with('*');
  if (may_have_others) selected.remove_suffix(1);
  const std::vector<std::string_view> wanted = split(selected, '+');
  const std::vector<std::string_view> present = split(row.tags, ',');
  const auto is_present = [&](std::string_view tag) { return std::ranges::count(present, tag) != 0; };
  return std::ranges::all_of(wanted, is_present) && (may_have_others || wanted.size() == present.size());
}

// "gc", "class+load=off", "gc*=debug" or "all".
void apply_selection(std::string_view selection, LogTopics& topics) {
  const size_t equals = std::min(selection.find('='), selection.size());
  const std::string_view level_name = equals < selection.size() ? selection.substr(equals + 1) : "info";
  const auto* found = std::ranges::find(kLogLevelNames, level_name);
  if (found == std::end(kLogLevelNames))
    option_error("Invalid level '{}' in log selection '{}'", level_name, selection);
  const auto level = static_cast<LogLevel>(found - std::begin(kLogLevelNames));
  bool selects_any = false;
  for (const TopicRow& row : kTopicRows) {
    if (!is_selected(row, selection.substr(0, equals))) continue;
    selects_any = true;
    topics = row.level >= level ? topics | mask_of(row.topic) : topics & ~mask_of(row.topic);
  }
  if (!selects_any && level <= LogLevel::Info) warn("ignoring -Xlog:{}; -Xlog:help lists the logs", selection);
}

[[noreturn]] void list_logs_and_exit() {
  print_to(stdout,
           "-Xlog[:TAG[+TAG…][*][=LEVEL][,…][:OUTPUT[:DECORATORS[:OPTIONS]]]]\n\nThe logs, and their levels:\n");
  for (const TopicRow& row : kTopicRows) {
    print_to(stdout, "  {:18}{:9}{}\n", replaced(row.tags, ',', '+'), kLogLevelNames[static_cast<int>(row.level)],
             row.meaning);
  }
  std::exit(0);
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
  } else if (option == "foldmultilines=true") {
    warn("{} in -Xlog has no effect", option);
  } else if (option != "foldmultilines=false") {
    option_error("Invalid option '{}' in -Xlog; it takes filesize=SIZE, and filecount=N up to {}", option,
                 kMostLogFiles);
  }
}

}  // namespace

void read_log_option(const std::string& text, std::vector<LogOutput>& outputs, Flags& flags) {
  if (text == "help") list_logs_and_exit();
  if (text == "async" || text == "async:drop" || text == "async:stall") return;
  if (text == "disable") {
    outputs.clear();
    flags.PrintGC = flags.TraceClassLoading = false;
    return;
  }
  const std::vector<std::string> parts = log_option_parts(text);
  const std::string name = output_name(parts[1]);
  const auto known = std::ranges::find(outputs, name, &LogOutput::name);
  LogOutput& output = known != outputs.end() ? *known : outputs.emplace_back(LogOutput{.name = name});
  const bool is_standard = name == LogOutput::kStandardOutput;
  if (is_standard) output.topics = with_verbose_topics(output.topics, flags);
  for (const std::string_view selection : split(parts[0], ',')) apply_selection(selection, output.topics);
  if (is_standard) {
    flags.PrintGC = (output.topics & mask_of(LogTopic::Collections)) != 0;
    flags.TraceClassLoading = (output.topics & kVerboseClassTopics) == kVerboseClassTopics;
  }
  if (!parts[2].empty()) output.decorators = decorators_in(parts[2]);
  if (parts[3].empty()) return;
  for (const std::string_view option : split(parts[3], ',')) apply_output_option(option, output);
}

}  // namespace minispot
