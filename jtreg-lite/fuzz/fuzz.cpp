// Tests generated programs. Many share one class, so that javac and the VMs start seldom; low thresholds take each to
// tier 4 in a few hundred calls. A program that fails is tried alone, shrunk, and saved as a test.
#include <algorithm>
#include <atomic>

#include "jtreg-lite/commands.h"
#include "jtreg-lite/diagnose/minimize.h"
#include "jtreg-lite/fuzz/coverage.h"
#include "jtreg-lite/fuzz/generator.h"
#include "jtreg-lite/fuzz/shrink.h"
#include "jtreg-lite/java/javac.h"
#include "jtreg-lite/support/console.h"
#include "jtreg-lite/support/error.h"
#include "jtreg-lite/support/parallel.h"
#include "jtreg-lite/support/resources.h"

namespace minispot::jtreg {
namespace {

constexpr size_t kBatchSize = 50;
constexpr uint64_t kProgramsPerSeed = 1'000'000;
constexpr double kStartSeconds = 10;
constexpr double kSecondsPerByte = 0.0005;

bool has_virtual_threads() { return chosen_jdk().release >= kVirtualThreadsRelease; }

// The grammar has the Vector API wherever it has virtual threads.
Words module_options() { return has_virtual_threads() ? Words{"--add-modules=jdk.incubator.vector"} : Words{}; }

Code class_of(const std::string& name, std::span<const FuzzProgram> programs) {
  return assemble(name, programs, chosen_jdk().release);
}

// With thresholds this low, compiling the library's start-up would cost more than the programs.
Words flags_for(const std::string& class_name) {
  Words flags = {"-XX:+IgnoreUnrecognizedVMOptions",
                 "-Xmn2m",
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
  if (has_virtual_threads()) {
    // What a yield and a pattern switch go through, so that they are inlined.
    for (const char* methods : {"java.lang.Thread::*", "java.lang.VirtualThread::*", "jdk.internal.vm.Continuation::*",
                                "java.lang.runtime.*::*", "java.lang.invoke.LambdaForm$*::*", "*$Holder::*"}) {
      flags.push_back(fmt::format("-XX:CompileCommand=compileonly,{}", methods));
    }
  }
  return concat({flags,
                 module_options(),
                 {"-XX:CompileCommand=compileonly,java.lang.System::arraycopy",
                  "-XX:CompileCommand=compileonly,java.util.Arrays::*"}});
}

std::string test_text(const std::string& name, const Mode& mode, const std::string& summary, const Code& code) {
  const std::string requirement = has_virtual_threads()
                                      ? fmt::format(" * @requires jdk.version.major >= {}\n * @compile {} {}.java\n",
                                                    kVirtualThreadsRelease, join(module_options(), " "), name)
                                      : "";
  return fmt::format("/*\n * @test\n * @summary {}\n{} * @run main/othervm\n{} *      {}\n */\n{}", summary,
                     requirement, prefix_lines(join(concat({mode.flags, flags_for(name)}), "\n"), " *      "), name,
                     lay_out(text_of(code)));
}

// A generated class, compiled and run on the reference.
class Trial {
 public:
  Trial(const Options& options, Javac& javac, const std::string& name, const std::string& java) : options_(options) {
    const Path source = folder_.path() / (name + ".java");
    write_file(source, java);
    const Javac::Result result =
        javac.compile(concat({module_options(), {"-proc:none", "-nowarn", "-cp", folder_.path(), source}}));
    if (!result.succeeded) {
      error_ = result.messages;
      return;
    }
    const Run run{flags_for(name), {name}, kStartSeconds + kSecondsPerByte * static_cast<double>(java.size())};
    program_ = {.common_flags = {"-cp", folder_.path()}, .runs = {run}};
    // An interpreter is the better judge, and as quick for programs that are this short.
    expected_ = run_program(options.reference.with({"-Xint"}), program_).front();
    if (!expected_.exited_with(0)) {
      error_ = fmt::format("the reference: {}\n{}", expected_.ending(), quote_errors(expected_));
    }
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
  explicit Fuzzer(const Options& options) : options_(options), grammar_(kFuzzGrammar, chosen_jdk().release) {}

  bool run() {
    if (options_.prints_programs) {
      say(lay_out(text_of(class_of("Fuzz", generate(0, options_.count)))));
      return true;
    }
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
    for (size_t i = first; i < end; i++) {
      programs.push_back(generate_program(grammar_, options_.seed * kProgramsPerSeed + i));
    }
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
    const Trial trial(options_, javac_, name, lay_out(text_of(class_of(name, programs))));
    if (!trial.error().empty()) {
      fail("the programs from number {} on are no valid test:\n{}", programs.front().number, trial.error());
    }
    for (const Mode& mode : options_.modes) {
      const Outcome outcome = trial.run(mode, {"-XX:EventLog=" + trial.log_file().string(), "-XX:-EventLogListings"});
      const bool has_log =
          fs::exists(trial.log_file()) && !fs::is_empty(trial.log_file());  // It may have crashed first.
      if (has_log) coverage_.add(read_event_log(trial.log_file()), name + "$P");
      if (const std::optional<std::string> difference = find_difference(outcome, trial.expected())) {
        const size_t culprit = std::min(count_right_lines(outcome, trial.expected()), programs.size() - 1);
        if (failed_++ < options_.most_failures) report(programs.first(culprit + 1), mode, outcome, *difference);
        return culprit;
      }
    }
    return std::nullopt;
  }

  // Whether the class is a valid test, and fails as `original` did: a crash must not turn into some other failure.
  bool fails_alike(const std::string& name, const std::string& java, const Mode& mode, const Outcome& original) {
    show_progress(fmt::format("shrinking {}: {} bytes", name, java.size()));
    const Trial trial(options_, javac_, name, java);
    if (!trial.error().empty()) return false;
    const Outcome outcome = trial.run(mode);
    return outcome.end == original.end && outcome.code == original.code && find_difference(outcome, trial.expected());
  }

  // The last of `programs` went wrong. It may need others before it, which warm up the harness and the library.
  void report(std::span<const FuzzProgram> programs, const Mode& mode, const Outcome& outcome,
              const std::string& difference) {
    const uint64_t number = programs.back().number;
    const std::string name = fmt::format("Fuzz{}", number);
    const std::string summary =
        fmt::format("Generated program {}, which went wrong in the mode {}.", number, mode.name);
    const Path file = options_.output / (name + ".java");
    Code code = class_of(name, programs);
    write_file(file, test_text(name, mode, summary, code));
    say(fmt::format("FAIL program {} [{}]\n{}    saved as {}; shrinking it\n", number, mode.name,
                    prefix_lines(difference, "    "), file.string()));

    auto still_fails = [&](const Code& smaller) {
      if (!fails_alike(name, text_of(smaller), mode, outcome)) return false;
      write_file(file, test_text(name, mode, summary, smaller));
      return true;
    };
    auto are_enough = [&](const std::vector<FuzzProgram>& some) { return still_fails(class_of(name, some)); };
    std::vector<FuzzProgram> needed = {programs.back()};
    if (!are_enough(needed)) {
      needed.assign(programs.begin(), programs.end());
      if (!are_enough(needed)) {
        return say(fmt::format("program {} does not fail again, so it stays as it is\n", number));
      }
      needed = minimize(needed, are_enough);
    }
    code = class_of(name, needed);
    // The harness is the first part, and goes last, when the programs no longer use most of it.
    for (auto part = code.parts.rbegin(); part != code.parts.rend(); ++part) shrink(code, *part, grammar_, still_fails);
    say(fmt::format("shrank {} to {}; next: {}\n", file.string(),
                    counted(std::ranges::count(read_file(file), '\n'), "line"), bisect_command(file)));
  }

  std::string bisect_command(const Path& file) const {
    Words words = concat({options_.repeating_command, {"--modes=default", file}});
    words.insert(words.begin() + 1, "bisect");
    return shell_command(words);
  }

  const Options& options_;
  const Grammar grammar_;
  Javac javac_;
  std::atomic<size_t> passed_ = 0;
  std::atomic<size_t> failed_ = 0;
  Coverage coverage_;
};

}  // namespace

bool fuzz(const Options& options) { return Fuzzer(options).run(); }

}  // namespace minispot::jtreg
