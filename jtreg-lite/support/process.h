// Child processes. Each leads a process group, which is killed when the child ends, so that nothing is left behind.
#pragma once

#include <sys/types.h>

#include <cmath>

#include "base/descriptor_owner.h"
#include "base/sizes.h"
#include "jtreg-lite/support/files.h"
#include "jtreg-lite/support/text.h"

namespace minispot::jtreg {

struct Command {
  Words words{};  // The first is a full path.
  Path folder = ".";
  Path input{};  // Empty for none.
  double timeout_seconds = 0;
  double processor_seconds = HUGE_VAL;  // A limit for the process together with its descendants.
};

struct Outcome {
  enum class End : uint8_t { Exited, Signaled, TimedOut, Flooded };
  // A process that writes more than this to one stream is stopped.
  static constexpr size_t kOutputLimit = 256 * kMiB;

  bool exited_with(int wanted) const { return end == End::Exited && code == wanted; }
  // "exit code 1", "killed by signal 11 (Segmentation fault)"
  std::string ending() const;

  End end = End::Exited;
  int code = 0;  // Or the signal.
  std::string output{};
  std::string errors{};
  double seconds = 0;
  double processor_seconds = 0;  // Only measured if the command limits them.
};

Outcome run_process(const Command& command);

// The full path of a program that is named by a path, or is on the PATH.
Path find_program(const std::string& name);

// Takes the result of a system call, and fails with `what` if that did.
DescriptorOwner own_descriptor(int number, std::string_view what);

// A running process. It also dies with the thread that started it.
class Child {
 public:
  Child(const Words& words, const Path& folder, int input, int output, int errors);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { finish(); }

  pid_t id() const { return id_; }
  // Kills what is left of its group, and returns the status of waitpid.
  int finish();

 private:
  pid_t id_;
};

// From here on, an interrupt kills all descendants and removes the scratch folders. Call it before any thread starts.
void clean_up_on_interrupt();
// Reaches also those that left their process group.
void kill_descendants();

}  // namespace minispot::jtreg
