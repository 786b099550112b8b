// minispot-explain: answers questions about a run, from its event log.
#include <fmt/core.h>
#include <unistd.h>

#include <boost/program_options.hpp>
#include <filesystem>

#include "base/text.h"
#include "explain/tool/hot.h"
#include "explain/tool/hotspot_log.h"
#include "explain/tool/html_report.h"
#include "explain/tool/logged_run.h"
#include "explain/tool/overview.h"
#include "explain/tool/why.h"

namespace minispot::explain {
namespace {

namespace fs = std::filesystem;
namespace po = boost::program_options;
using Words = std::vector<std::string>;

constexpr std::string_view kUsage = R"(Usage: minispot-explain COMMAND ...

  run [OPTIONS] Foo.java [ARGUMENTS]   Run a program, sum the run up, and write its log and its report.
  run [OPTIONS] JAVA-ARGUMENTS         The same, with any arguments that `java` takes.
  versus [OPTIONS] JAVA-ARGUMENTS      Like `run`, then on HotSpot too; show where their compilers differ.
  report [OPTIONS] LOG                 Sum up a log from -XX:EventLog=LOG, and write its report.
  hot LOG                              Which lines and methods take the time, and which lines allocate?
  stacks [--bytes] LOG                 The samples of time, or of bytes, as collapsed stacks for other viewers.
  why LOG METHOD                       Was it compiled? What was inlined, what allocates, which bets failed?
  allocations LOG                      Every allocation that C2 saw, removed or kept.
  diff [--library] LOG LOG             What changed between two runs; with --library, in the JDK's methods too.

Options:
  -o, --output FILE    The report (default: report.html). `run` puts the log beside it, as report.jsonl.
  --source-path PATH   Folders and archives with your sources, with colons between them.
  --hotspot FILE       For `report`: compare with this file of HotSpot's -XX:+LogCompilation.

`run` measures an ordinary run. With -Xbatch, which waits for each compilation, a short program tells the same story each time.
)";

constexpr std::string_view kUsualSourceFolders = ".:src:src/main/java";

struct Request {
  std::string output = "report.html";
  std::string source_path;
  std::string hotspot_log;
  std::optional<int64_t> hotspot_bytes;
  bool with_library = false;
  bool of_bytes = false;
  Words operands;
};

// For `run` and `versus`: from the first word that is no option of this program on, all is for the VM.
std::vector<po::option> take_rest_for_vm(Words& words) {
  const std::string& first = words.front();
  if (first == "-o" || first.starts_with("--output") || first.starts_with("--source-path")) return {};
  std::vector<po::option> operands;
  for (const std::string& word : std::exchange(words, {})) operands.emplace_back("operand", Words{word});
  return operands;
}

Request parse(const std::string& command, const Words& words) {
  Request request;
  po::options_description options;
  options.add_options()("operand", po::value(&request.operands));
  const bool runs_a_program = command == "run" || command == "versus";
  if (runs_a_program || command == "report") {
    options.add_options()("output,o", po::value(&request.output))("source-path", po::value(&request.source_path));
  }
  if (command == "report") options.add_options()("hotspot", po::value(&request.hotspot_log));
  if (command == "diff") options.add_options()("library", po::bool_switch(&request.with_library));
  if (command == "stacks") options.add_options()("bytes", po::bool_switch(&request.of_bytes));
  po::positional_options_description positional;
  positional.add("operand", -1);

  po::command_line_parser parser(words);
  parser.options(options).positional(positional);
  if (runs_a_program) parser.extra_style_parser(take_rest_for_vm);
  po::variables_map values;
  po::store(parser.run(), values);
  po::notify(values);
  return request;
}

void warn(const std::string& warning) {
  if (!warning.empty()) fmt::print(stderr, "minispot-explain: warning: {}\n", warning);
}

std::unique_ptr<RunLog> open_log(const std::string& path) {
  auto log = std::make_unique<RunLog>(path);
  warn(log->warning());
  return log;
}

void report(const Request& request, const std::string& log_path, const std::string& title) {
  const std::unique_ptr<RunLog> log = open_log(log_path);
  for (const std::string& input : {log_path, request.hotspot_log}) {
    if (fs::exists(request.output) && fs::exists(input) && fs::equivalent(request.output, input)) {
      throw Failure(fmt::format("the report would overwrite its log, '{}'", input));
    }
  }
  std::unique_ptr<Versus> versus;
  if (!request.hotspot_log.empty()) {
    VmDecisions hotspot = read_hotspot_log(request.hotspot_log);
    warn(hotspot.warning);
    hotspot.bytes = request.hotspot_bytes;
    versus = std::make_unique<Versus>(*log, std::move(hotspot));
  }
  const Sources sources(fmt::format("{}:{}", request.source_path, kUsualSourceFolders), log->facts().java_home);
  for (const std::string& warning : write_report(*log, sources, title, versus.get(), request.output)) warn(warning);
  fmt::print("{}Report: {}\nAsk about a method: minispot-explain why {} METHOD\n",
             versus ? versus->text() : hottest_text(*log) + summary_text(*log), request.output, log_path);
}

void run_again_on_hotspot(const LoggedRun& first, Request& request) {
  request.hotspot_log = fs::path(request.output).replace_extension(".hotspot.xml");
  fs::remove(request.hotspot_log);
  fmt::print(stderr, "\nminispot-explain: now on HotSpot\n");
  const HotSpotRun ended = run_on_hotspot(first.arguments, request.hotspot_log);
  request.hotspot_bytes = ended.bytes;
  if (ended.exit_code == first.exit_code) return;
  warn(fmt::format("the exit code is {} on minispot, and {} on HotSpot", first.exit_code, ended.exit_code));
}

int run(Request request, bool is_versus) {
  if (request.output.ends_with(".java") || request.output.ends_with(".jsonl")) {
    throw Failure(fmt::format("-o names the report, and '{}' is no name for one", request.output));
  }
  const std::string log_path = fs::path(request.output).replace_extension(".jsonl");
  fs::remove(log_path);
  const off_t start_of_input = lseek(STDIN_FILENO, 0, SEEK_CUR);
  const LoggedRun ended = run_with_log(request.operands, log_path);
  // The VM has said why it did not start.
  if (!fs::exists(log_path)) return ended.exit_code;
  request.source_path += ":" + ended.source_path;
  if (is_versus) {
    lseek(STDIN_FILENO, start_of_input, SEEK_SET);  // A pipe cannot be read twice, and then stays as it is.
    run_again_on_hotspot(ended, request);
  }
  fmt::print("\n");
  report(request, log_path, join(request.operands, " "));
  return ended.exit_code;
}

int answer(const std::string& command, const Request& request) {
  const Words& operands = request.operands;
  const auto expect = [&](bool are_right, std::string_view wanted) {
    if (!are_right) throw Failure(fmt::format("`{}` takes {}; see --help", command, wanted));
  };
  if (command == "run" || command == "versus") {
    expect(!operands.empty(), "a source file, or arguments for the VM");
    return run(request, command == "versus");
  }
  if (command == "report") {
    expect(operands.size() == 1, "one log");
    report(request, operands[0], operands[0]);
  } else if (command == "hot") {
    expect(operands.size() == 1, "one log");
    fmt::print("{}", hot_text(*open_log(operands[0])));
  } else if (command == "stacks") {
    expect(operands.size() == 1, "one log");
    fmt::print("{}", collapsed_stacks(*open_log(operands[0]), request.of_bytes));
  } else if (command == "why") {
    expect(operands.size() == 2, "a log and a method");
    fmt::print("{}", why_text(operands[1], *open_log(operands[0])));
  } else if (command == "allocations") {
    expect(operands.size() == 1, "one log");
    fmt::print("{}", allocations_text(*open_log(operands[0])));
  } else if (command == "diff") {
    expect(operands.size() == 2, "two logs");
    fmt::print("{}", diff_text(*open_log(operands[0]), *open_log(operands[1]), request.with_library));
  } else {
    throw Failure(fmt::format("'{}' is not a command; see --help", command));
  }
  return 0;
}

bool asks_for_help(const Words& words) {
  const auto is_help = [](const std::string& word) { return word == "--help" || word == "-h" || word == "help"; };
  return is_help(words.front()) || (words.size() == 2 && is_help(words.back()));
}

}  // namespace
}  // namespace minispot::explain

int main(int count, char** arguments) {
  using namespace minispot::explain;
  const Words words(arguments + 1, arguments + count);
  if (words.empty() || asks_for_help(words)) {
    fmt::print(words.empty() ? stderr : stdout, "{}", kUsage);
    return words.empty() ? 1 : 0;
  }
  try {
    return answer(words.front(), parse(words.front(), {words.begin() + 1, words.end()}));
  } catch (const std::exception& failure) {
    fmt::print(stderr, "minispot-explain: {}\n", failure.what());
    return 1;
  }
}
