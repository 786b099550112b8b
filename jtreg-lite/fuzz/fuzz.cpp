// Tests generated programs. Many share one class, so that javac and the VMs start seldom; low thresholds take each to
// tier 4 in a few hundred calls. A program that fails is tried alone, shrunk, and saved as a test.
#include <algorithm>
#include <atomic>

#include "jtreg-lite/commands.h"
#include "jtreg-lite/fuzz/coverage.h"
#include "jtreg-lite/fuzz/generator.h"
#include "jtreg-lite/fuzz/shrink.h"
#include "jtreg-lite/java/javac.h"
#include "jtreg-lite/support/console.h"
#include "jtreg-lite/support/error.h"
#include "jtreg-lite/support/resources.h"

namespace minispot::jtreg {
namespace {

constexpr size_t kBatchSize = 50;
constexpr uint64_t kProgramsPerSeed = 1'000'000;
constexpr double kStartSeconds = 20;
constexpr double kSecondsPerProgram = 2;

// With thresholds this low, compiling the library's start-up would cost more than the programs.
Words flags_for(const std::string& class_name) {
  Words flags = {"-Xmn2m",
                 "-XX:CompileThresholdScaling=0.02",
                 "-XX:Tier3BackEdgeThreshold=5000",
                 "-XX:Tier4BackEdgeThreshold=30000",
                 "-XX:+VerifyIR",
                 "-XX:CompileCommand=quiet",
                 "-XX:CompileCommand=dontinline,*::opaque*",
                 "-XX:CompileCommand=compileonly," + class_name + "*::*"};
  for (const char* library : {"Object", "Record", "Number", "Math", "Integer", "Long", "Float", "Double"}) {
    flags.push_back(fmt::format("-XX:CompileCommand=compileonly,java.lang.{}::*", library));
  }
  return concat({flags,
                 {"-XX:CompileCommand=compileonly,java.lang.System::arraycopy",
                  "-XX:CompileCommand=compileonly,java.util.Arrays::*"}});
}

std::string test_text(const std::string& name, const Mode& mode, const std::string& summary, const Code& code) {
  return fmt::format("/*\n * @test\n * @summary {}\n * @run main/othervm\n{} *      {}\n */\n{}", summary,
                     prefix_lines(join(concat({mode.flags, flags_for(name)}), "\n"), " *      "), name,
                     lay_out(text_of(code)));
}

// A generated class, compiled and run on the reference.
class Trial {
 public:
  Trial(const Options& options, Javac& javac, const std::string& name, const std::string& java, size_t programs)
      : options_(options) {
    const Path source = folder_.path() / (name + ".java");
    write_file(source, java);
    const Javac::Result result = javac.compile({"-proc:none", "-nowarn", "-cp", folder_.path(), source});
    if (!result.succeeded) {
      error_ = result.messages;
      return;
    }
    const Run run{flags_for(name), {name}, kStartSeconds + kSecondsPerProgram * static_cast<double>(programs)};
    program_ = {.common_flags = {"-cp", folder_.path()}, .runs = {run}};
    // An interpreter is the better judge, and as quick for programs that are this short.
    expected_ = run_program(options.reference.with({"-Xint"}), program_).front();
    if (!expected_.exited_with(0))
      error_ = fmt::format("the reference: {}\n{}", expected_.ending(), quote_errors(expected_));
  }

  // Empty if the class is a valid test.
  const std::string& error() const { return error_; }
  const Outcome& expected() const { return expected_; }
  Path log_file() const { return folder_.path() / "events"; }

  Outcome run(const Mode& mode, const Words& flags = {}) const {
    return run_program(options_.vm_in(mode).with(flags), program_).front();
  }

 private:
  const Options& options_;
  ScratchFolder folder_;
  Program program_;
  Outcome expected_;
  std::string error_;
};

// How many programs gave the right line before the first wrong one.
size_t count_right_lines(const Outcome& actual, const Outcome& expected) {
  return std::count(actual.output.begin(), std::ranges::mismatch(actual.output, expected.output).in1, '\n');
}

class Fuzzer {
 public:
  explicit Fuzzer(const Options& options) : options_(options), grammar_(kFuzzGrammar), javac_(find_jdk()) {}

  void print() const { say(lay_out(text_of(assemble("Fuzz", generate(0, options_.count))))); }

  bool run() {
    in_parallel((options_.count + kBatchSize - 1) / kBatchSize, options_.jobs, [&](size_t batch) {
      test(generate(batch * kBatchSize, std::min((batch + 1) * kBatchSize, options_.count)));
    });
    say(fmt::format("{}{} passed, {} failed\n", coverage_.report(), passed_.load(),
                    std::min(failed_.load(), options_.most_failures)));
    return failed_ == 0;
  }

 private:
  std::vector<FuzzProgram> generate(size_t first, size_t end) const {
    std::vector<FuzzProgram> programs;
    for (size_t i = first; i < end; i++)
      programs.push_back(generate_program(grammar_, options_.seed * kProgramsPerSeed + i));
    return programs;
  }

  void test(std::vector<FuzzProgram> programs) {
    while (!programs.empty() && failed_ < options_.most_failures) {
      const std::optional<size_t> culprit = find_failure(programs);
      if (!culprit) {
        passed_ += programs.size();
        return show_progress(fmt::format("{} of {} programs passed", passed_.load(), options_.count));
      }
      programs.erase(programs.begin() + static_cast<ptrdiff_t>(*culprit));
    }
  }

  // Reports the first program that fails, and returns its index.
  std::optional<size_t> find_failure(std::span<const FuzzProgram> programs) {
    const std::string name = fmt::format("Fuzz{}", programs.front().number);
    const Trial trial(options_, javac_, name, lay_out(text_of(assemble(name, programs))), programs.size());
    if (!trial.error().empty())
      fail("the programs from number {} on are no valid test:\n{}", programs.front().number, trial.error());
    for (const Mode& mode : options_.modes) {
      const Outcome outcome = trial.run(mode, {"-XX:+IgnoreUnrecognizedVMOptions",
                                               "-XX:EventLog=" + trial.log_file().string(), "-XX:-EventLogListings"});
      if (fs::exists(trial.log_file())) add_coverage(read_event_log(trial.log_file()), name + "$P");
      if (const std::optional<std::string> difference = find_difference(outcome, trial.expected())) {
        const size_t culprit = std::min(count_right_lines(outcome, trial.expected()), programs.size() - 1);
        if (failed_++ < options_.most_failures) report(programs.first(culprit + 1), mode, *difference);
        return culprit;
      }
    }
    return std::nullopt;
  }

  void add_coverage(const EventLog& log, const std::string& prefix) {
    const std::lock_guard lock(coverage_mutex_);
    coverage_.add(log, prefix);
  }

  // The outcome, if the class is a valid test and fails.
  std::optional<Outcome> failure_of(const std::string& name, const std::string& java, const Mode& mode) {
    const Trial trial(options_, javac_, name, java, 1);
    if (!trial.error().empty()) return std::nullopt;
    const Outcome outcome = trial.run(mode);
    return find_difference(outcome, trial.expected()) ? std::optional(outcome) : std::nullopt;
  }

  // The last of `programs` went wrong.
  void report(std::span<const FuzzProgram> programs, const Mode& mode, const std::string& difference) {
    const uint64_t number = programs.back().number;
    const std::string name = fmt::format("Fuzz{}", number);
    const Path file = options_.output / (name + ".java");
    auto save = [&](const Code& code) {
      write_file(
          file,
          test_text(name, mode,
                    fmt::format("Generated program {}, which went wrong in the mode {}.", number, mode.name), code));
    };
    Code code = assemble(name, programs.last(1));
    const std::optional<Outcome> alone = failure_of(name, text_of(code), mode);
    save(alone ? code : assemble(name, programs));
    say(fmt::format("FAIL program {} [{}]\n{}    saved as {}; {}\n", number, mode.name,
                    prefix_lines(difference, "    "), file.string(),
                    alone ? "shrinking it" : "it passes alone, so the file also has those that ran before it"));
    if (!alone) return;

    // A crash must not turn into some other failure on the way.
    auto still_fails = [&](const std::string& java) {
      show_progress(fmt::format("shrinking {}: {} bytes", name, java.size()));
      const std::optional<Outcome> outcome = failure_of(name, java, mode);
      if (!outcome || outcome->end != alone->end || outcome->code != alone->code) return false;
      save(code);
      return true;
    };
    shrink(code, first_program_in(code), grammar_, still_fails);
    shrink(code, harness_in(code), grammar_, still_fails);
    say(fmt::format("shrank program {} to {}; next: {}\n", number,
                    counted(std::ranges::count(lay_out(text_of(first_program_in(code))), '\n'), "line"),
                    shell_command(concat({{options_.repeating_command.front(), "bisect"},
                                          {options_.repeating_command.begin() + 1, options_.repeating_command.end()},
                                          {"--modes=default", file}}))));
  }

  const Options& options_;
  const Grammar grammar_;
  Javac javac_;
  std::atomic<size_t> passed_ = 0;
  std::atomic<size_t> failed_ = 0;
  std::mutex coverage_mutex_;
  Coverage coverage_;
};

}  // namespace

bool fuzz(const Options& options) {
  Fuzzer fuzzer(options);
  if (!options.prints_programs) return fuzzer.run();
  fuzzer.print();
  return true;
}

}  // namespace minispot::jtreg
