#include "runtime/threads/out_of_memory_actions.h"

#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "base/flags.h"
#include "base/text.h"

namespace minispot {
namespace {

int vm_output() { return flags.DisplayVMOutputToStderr ? STDERR_FILENO : STDOUT_FILENO; }

void run_user_commands(std::string_view message) {
  dprintf(vm_output(), "#\n# java.lang.OutOfMemoryError: %.*s\n", static_cast<int>(message.size()), message.data());
  for (const std::string& commands : flags.OnOutOfMemoryError) {
    for (const std::string_view given : split(commands, ';')) {
      std::string command(given);
      for (size_t at = 0; (at = command.find("%p", at)) != std::string::npos;)
        command.replace(at, 2, std::to_string(getpid()));
      dprintf(vm_output(), "#   Executing /bin/sh -c \"%s\"...\n", command.c_str());
      if (std::system(command.c_str()) < 0) dprintf(vm_output(), "#   It could not be started\n");
    }
  }
}

}  // namespace

void act_on_lack_of_memory(std::string_view message) {
  constexpr int kExitCode = 3;
  static std::atomic<bool> has_run_commands = false;
  if (!flags.OnOutOfMemoryError.empty() && !has_run_commands.exchange(true)) run_user_commands(message);
  if (!flags.ExitOnOutOfMemoryError) return;
  dprintf(vm_output(), "Terminating due to java.lang.OutOfMemoryError: %.*s\n", static_cast<int>(message.size()),
          message.data());
  std::_Exit(kExitCode);
}

}  // namespace minispot
