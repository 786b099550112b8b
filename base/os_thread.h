// Starts the operating system's threads: the VM's own, and those that run Java.
#pragma once

#include <functional>
#include <string>

#include "base/sizes.h"

namespace minispot {

// Nobody joins the thread. False if the system refuses it, and the caller must have a way to do without.
[[nodiscard]] bool start_os_thread(std::string name, std::function<void()> body, size_t stack_size = 1 * kMiB);

// For `top`, `perf` and debuggers, which show the first 15 bytes.
void name_os_thread(const std::string& name);

}  // namespace minispot
