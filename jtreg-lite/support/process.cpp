#include "jtreg-lite/support/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <mutex>
#include <thread>
#include <utility>

#include "base/process.h"
#include "jtreg-lite/support/error.h"

namespace minispot::jtreg {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kSignalExitBase = 128;

// Held for good after an interrupt, so that no child starts and none is reported as having crashed.
std::mutex children_mutex;

struct Pipe {
  Pipe() {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) fail("cannot open a pipe: {}", std::strerror(errno));
    reader = DescriptorOwner(ends[0]);
    writer = DescriptorOwner(ends[1]);
    fcntl(reader.get(), F_SETFL, O_NONBLOCK);
  }

  // Reads what is there. False once the pipe is closed or empty.
  bool read_into(std::string& text) {
    char buffer[64 * kKiB];
    const ssize_t count = read(reader.get(), buffer, sizeof(buffer));
    if (count > 0) text.append(buffer, count);
    if (count == 0) reader.reset();
    return count > 0;
  }

  DescriptorOwner reader;
  DescriptorOwner writer;
};

bool is_flooded(const Outcome& outcome) {
  return std::max(outcome.output.size(), outcome.errors.size()) > Outcome::kOutputLimit;
}

// `process` is an id, or "self".
Words children_of(const std::string& process) {
  Words children;
  std::error_code has_ended;
  for (fs::directory_iterator thread("/proc/" + process + "/task", has_ended); thread != fs::directory_iterator();
       thread.increment(has_ended)) {
    try {
      children = concat({children, split_words(read_file(thread->path() / "children"))});
    } catch (const Error&) {
      // The thread has just ended, and another has its children.
    }
  }
  return children;
}

// With that of its descendants, living or dead.
double processor_seconds_of(const std::string& process) {
  // After the name: user and system time, its own and that of the children it has waited for.
  constexpr size_t kTimeFields[] = {11, 12, 13, 14};
  double seconds = 0;
  try {
    const std::string status = read_file("/proc/" + process + "/stat");
    const Words fields = split_words(status.substr(status.rfind(')') + 1));
    for (const size_t field : kTimeFields) seconds += std::stod(fields.at(field)) / sysconf(_SC_CLK_TCK);
  } catch (const std::exception&) {
    return 0;  // It has just ended, and its parent has its time.
  }
  for (const std::string& child : children_of(process)) seconds += processor_seconds_of(child);
  return seconds;
}

// Does init's job for the child's orphans, which would otherwise seem to live on.
void reap_orphans(const Child& child) {
  while (true) {
    siginfo_t ended{};
    if (waitid(P_PGID, child.id(), &ended, WEXITED | WNOHANG | WNOWAIT) != 0) return;
    if (ended.si_pid == 0 || ended.si_pid == child.id()) return;
    waitpid(ended.si_pid, nullptr, 0);
  }
}

// Collects the child's streams until it exits, or has to be stopped.
Outcome watch(const Child& child, Pipe& output, Pipe& errors, const Command& command) {
  constexpr double kMillisecondsPerSecond = 1000;
  constexpr double kSecondsBetweenLooks = 0.25;
  const Clock::time_point start = Clock::now();
  const DescriptorOwner exit = own_descriptor(static_cast<int>(syscall(SYS_pidfd_open, child.id(), 0)), "a process");
  Outcome outcome;
  double last_look = 0;
  for (bool has_exited = false; !has_exited && outcome.end == Outcome::End::Exited;) {
    pollfd watched[] = {{exit.get(), POLLIN, 0}, {output.reader.get(), POLLIN, 0}, {errors.reader.get(), POLLIN, 0}};
    const double seconds_left = std::clamp(command.timeout_seconds - outcome.seconds, 0.0, kSecondsBetweenLooks);
    poll(watched, std::size(watched), static_cast<int>(seconds_left * kMillisecondsPerSecond) + 1);
    has_exited = watched[0].revents != 0;
    reap_orphans(child);
    output.read_into(outcome.output);
    errors.read_into(outcome.errors);
    outcome.seconds = std::chrono::duration<double>(Clock::now() - start).count();
    if (is_flooded(outcome)) outcome.end = Outcome::End::Flooded;
    if (command.processor_seconds != HUGE_VAL && (has_exited || outcome.seconds >= last_look + kSecondsBetweenLooks)) {
      outcome.processor_seconds = processor_seconds_of(std::to_string(child.id()));
      last_look = outcome.seconds;
    }
    const bool is_late =
        outcome.seconds >= command.timeout_seconds || outcome.processor_seconds > command.processor_seconds;
    if (!has_exited && is_late) outcome.end = Outcome::End::TimedOut;
  }
  return outcome;
}

}  // namespace

std::string Outcome::ending() const {
  switch (end) {
    case End::Exited: return fmt::format("exit code {}", code);
    case End::Signaled: return fmt::format("killed by signal {} ({})", code, strsignal(code));
    case End::TimedOut: return fmt::format("timed out after {:.0f} s", seconds);
    default: return fmt::format("stopped after {} MB of output", kOutputLimit / kMiB);
  }
}

DescriptorOwner own_descriptor(int number, std::string_view what) {
  if (number < 0) fail("cannot open {}: {}", what, std::strerror(errno));
  return DescriptorOwner(number);
}

Child::Child(const Words& words, const Path& folder, int input, int output, int errors) {
  // Only the child itself can ask to die with its parent. util-linux's setpriv does that, and then becomes the program.
  const Words command = concat({{"/usr/bin/setpriv", "--pdeathsig", "KILL", "--"}, words});
  const std::lock_guard lock(children_mutex);
  id_ = start_process(
      command, {.input = input, .output = output, .errors = errors, .leads_group = true, .folder = folder.c_str()});
  if (id_ < 0) fail("cannot start {} through {}: {}", words.front(), command.front(), std::strerror(errno));
}

int Child::finish() {
  if (id_ < 0) return 0;
  kill(-id_, SIGKILL);
  const int status = wait_for_process(std::exchange(id_, -1));
  const std::lock_guard not_interrupted(children_mutex);
  return status;
}

Outcome run_process(const Command& command) {
  const Path input_path = command.input.empty() ? "/dev/null" : command.input;
  const DescriptorOwner input = own_descriptor(open(input_path.c_str(), O_RDONLY | O_CLOEXEC), input_path.string());
  Pipe output;
  Pipe errors;
  Child child(command.words, command.folder, input.get(), output.writer.get(), errors.writer.get());
  output.writer.reset();
  errors.writer.reset();

  Outcome outcome = watch(child, output, errors, command);
  const int status = child.finish();
  while (!is_flooded(outcome) && (output.read_into(outcome.output) || errors.read_into(outcome.errors))) continue;
  if (outcome.end == Outcome::End::Exited) {
    outcome.end = WIFSIGNALED(status) ? Outcome::End::Signaled : Outcome::End::Exited;
    outcome.code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
  }
  return outcome;
}

Path find_program(const std::string& name) {
  const bool is_path = contains_text(name, "/");
  const char* search_path = std::getenv("PATH");
  for (const std::string_view folder : split(is_path || search_path == nullptr ? "." : search_path, ':')) {
    const Path candidate = Path(folder) / name;
    std::error_code absent;
    if (fs::is_regular_file(candidate, absent) && access(candidate.c_str(), X_OK) == 0) {
      return fs::absolute(candidate).lexically_normal();
    }
  }
  fail("there is no program {}{}", name, is_path ? "" : " on the PATH");
}

void clean_up_on_interrupt() {
  // Orphans become our children, so that kill_descendants finds them.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  sigset_t interrupts;
  sigemptyset(&interrupts);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&interrupts, signal);
  pthread_sigmask(SIG_BLOCK, &interrupts, nullptr);
  std::thread([interrupts] {
    int signal = 0;
    sigwait(&interrupts, &signal);
    children_mutex.lock();
    kill_descendants();
    ScratchFolder::remove_all();
    _exit(kSignalExitBase + signal);
  }).detach();
}

void kill_descendants() {
  for (Words children; !(children = children_of("self")).empty();) {
    for (const std::string& child : children) {
      kill(std::stoi(child), SIGKILL);
      waitpid(std::stoi(child), nullptr, 0);
    }
  }
}

}  // namespace minispot::jtreg
