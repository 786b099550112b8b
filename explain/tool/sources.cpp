#include "explain/tool/sources.h"

#include <fmt/core.h>

#include "base/text.h"
#include "classfile/descriptor.h"

namespace minispot::explain {
namespace {

std::optional<std::string> read_text(ClassPathEntry& entry, const std::string& file) {
  const std::optional<std::vector<uint8_t>> bytes = entry.read(file);
  if (!bytes) return std::nullopt;
  return std::string(bytes->begin(), bytes->end());
}

// The name comes from a class file, and a report is passed around: it must not take in just any file.
bool is_source_name(const std::string& file) {
  const size_t dot = file.find('.');
  if (dot == std::string::npos || dot == 0) return false;
  const bool is_hidden = file[dot - 1] == '/';
  const bool has_dot_in_folder = file.find('/', dot) != std::string::npos;  // Such as "..".
  const auto has_ending = [&](const char* ending) { return file.ends_with(ending); };
  return !is_hidden && !has_dot_in_folder &&
         std::ranges::any_of(std::array{".java", ".kt", ".scala", ".groovy", ".clj"}, has_ending);
}

}  // namespace

Sources::Sources(std::string_view source_path, const std::string& java_home)
    : library_(ClassPathEntry::open(java_home + "/lib/src.zip")) {
  for (const std::string_view path : split(source_path, ':')) {
    if (auto entry = ClassPathEntry::open(std::string(path))) entries_.push_back(std::move(entry));
  }
  std::string error;
  modules_ = ModuleImage::open(java_home + "/lib/modules", error);
}

std::optional<std::string> Sources::read(const std::string& file, bool is_library) const {
  if (!is_source_name(file)) return std::nullopt;
  if (is_library && library_ != nullptr && modules_ != nullptr) {
    const std::string_view module = modules_->module_of_package(package_of(file));
    if (!module.empty()) return read_text(*library_, fmt::format("{}/{}", module, file));
  }
  // A lone source file need not lie in its package's folder.
  for (const std::string& name : {file, file.substr(file.rfind('/') + 1)}) {
    for (const auto& entry : entries_) {
      if (std::optional<std::string> text = read_text(*entry, name)) return text;
    }
  }
  return std::nullopt;
}

}  // namespace minispot::explain
