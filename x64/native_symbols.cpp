#include "x64/native_symbols.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "runtime/code/code_cache.h"
#include "runtime/code/perf_map.h"

namespace minispot {
namespace {

std::string describe_by_loader(const void* address) {
  if (const CodeBlob* blob = find_blob(address)) return describe(*blob);
  Dl_info place;
  if (dladdr(address, &place) == 0) return fmt::format("{}", address);
  const auto offset = static_cast<const char*>(address) - static_cast<const char*>(place.dli_fbase);
  return fmt::format("{}+{:#x} {}", place.dli_fname, offset, place.dli_sname != nullptr ? place.dli_sname : "");
}

std::string shell_quoted(std::string_view text) {
  std::string quoted = "'";
  for (char letter : text) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + "'";
}

std::vector<std::string> output_lines(const std::string& command) {
  std::vector<std::string> lines;
  std::FILE* output = popen(command.c_str(), "r");
  if (output == nullptr) return lines;
  char* line = nullptr;
  size_t capacity = 0;
  for (ssize_t length; (length = getline(&line, &capacity, output)) > 0;) lines.emplace_back(line, length - 1);
  free(line);
  pclose(output);
  return lines;
}

}  // namespace

std::vector<std::string> describe_native_code(std::span<void* const> addresses) {
  Dl_info vm;
  dladdr(reinterpret_cast<void*>(describe_by_loader), &vm);
  std::string command = "addr2line --functions --demangle --basenames --pretty-print -e " + shell_quoted(vm.dli_fname);
  std::vector<std::string> texts;
  std::vector<size_t> in_vm;
  for (void* address : addresses) {
    Dl_info place;
    if (dladdr(address, &place) != 0 && place.dli_fbase == vm.dli_fbase) {
      in_vm.push_back(texts.size());
      command += fmt::format(" {:#x}", static_cast<char*>(address) - static_cast<char*>(vm.dli_fbase));
    }
    texts.push_back(describe_by_loader(address));
  }
  if (in_vm.empty()) return texts;
  const std::vector<std::string> lines = output_lines(command + " 2>/dev/null");
  for (size_t i = 0; i < std::min(lines.size(), in_vm.size()); i++) texts[in_vm[i]] = lines[i];
  return texts;
}

}  // namespace minispot
