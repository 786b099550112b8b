// What tools ask about the VM's options. Only vm/ knows it, and fills this in before the first class is loaded.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace minispot {

struct Command;

struct Launch {
  std::span<const std::string> arguments;  // The VM's, and not the program's.
  // As the VM gave it to the library; empty if it gave none.
  std::string_view (*property)(std::string_view name) = nullptr;
  // The option that would give a flag its present value; empty if there is no such flag.
  std::string (*flag_as_option)(std::string_view name) = nullptr;
  // The commands that concern options and logs.
  std::span<const Command> (*commands)() = nullptr;
};

inline Launch launch;

}  // namespace minispot
