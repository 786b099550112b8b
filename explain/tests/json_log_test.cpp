#include "explain/json_log.h"

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>
#include <sstream>
#include <vector>

#include "base/compile_events.h"
#include "base/flags.h"
#include "base/optimizer_events.h"

using namespace minispot;

namespace {

constexpr MethodName kOwnMethod{"Demo", "test", "()V", 23};
constexpr MethodName kLibraryMethod{"java/lang/String", "length", "()I", 11};

// Keeps the names of the events in each write.
class ObservedLog {
 public:
  explicit ObservedLog(bool in_background) : was_in_background_(flags.BackgroundCompilation) {
    flags.BackgroundCompilation = in_background;
    add_listener(log_, ~EventMask{0});
  }
  ObservedLog(const ObservedLog&) = delete;
  ~ObservedLog() {
    remove_listener(log_);
    flags.BackgroundCompilation = was_in_background_;
  }

  const std::vector<std::string>& writes() const { return writes_; }

 private:
  void keep(std::string_view lines) {
    std::istringstream stream{std::string(lines)};
    std::string& names = writes_.emplace_back();
    for (std::string line; std::getline(stream, line);) {
      names += (names.empty() ? "" : " ") + nlohmann::json::parse(line).at("event").get<std::string>();
    }
  }

  bool was_in_background_;
  std::vector<std::string> writes_;
  JsonLog log_{{}, "", [this](std::string_view lines) { keep(lines); }};
};

std::vector<std::string> writes_of_a_compilation(bool in_background) {
  const ObservedLog log(in_background);
  const CodePosition path[] = {{kOwnMethod, 11}};
  report(CompileStarted{{.id = 1, .tier = 4, .method = kOwnMethod}, !in_background});
  report(InlineDecided{path, kLibraryMethod, false, "never executed"});
  report(InlineDecided{path, kLibraryMethod, true, "inline (hot)"});
  report(CompileFinished{});
  return log.writes();
}

bool is_assembly_read_of(const MethodName& method) {
  const ObservedLog log(true);
  report(CompileStarted{{.id = 1, .tier = 4, .method = method}, false});
  const bool is_read = is_assembly_read();
  report(CompileFinished{});
  return is_read;
}

}  // namespace

TEST_CASE("a compilation's steps are written together in the background, and one by one under -Xbatch") {
  using Writes = std::vector<std::string>;
  CHECK(writes_of_a_compilation(true) == Writes{"start", "compile_started", "inline inline", "compile_finished"});
  CHECK(writes_of_a_compilation(false) == Writes{"start", "compile_started", "inline", "inline", "compile_finished"});
}

TEST_CASE("only the assembly that the log lists is annotated") {
  CHECK(is_assembly_read_of(kOwnMethod));
  CHECK_FALSE(is_assembly_read_of(kLibraryMethod));
}
