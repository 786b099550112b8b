// What ends a command, or a test, with a message for the user.
#pragma once

#include <fmt/core.h>

#include <stdexcept>

namespace minispot::jtreg {

struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A test asks for something that this runner, or this VM, does not have.
struct Skip : Error {
  using Error::Error;
};

// The fault is in a test's own sources, so it will be there next time too.
struct BuildError : Error {
  using Error::Error;
};

template <typename Kind = Error, typename... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... arguments) {
  throw Kind(fmt::format(format, std::forward<Args>(arguments)...));
}

}  // namespace minispot::jtreg
