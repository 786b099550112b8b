// Finds the source files of the methods in a log.
#pragma once

#include <memory>

#include "classfile/class_path.h"
#include "explain/tool/records.h"

namespace minispot::explain {

class Sources {
 public:
  // `source_path` lists folders, jars and zip files, with colons between them. The JDK's come from its src.zip.
  Sources(std::string_view source_path, const std::string& java_home);

  // `file` is such as "p/Demo.java".
  std::optional<std::string> read(const std::string& file, bool is_library) const;

 private:
  std::vector<std::unique_ptr<ClassPathEntry>> entries_;
  std::unique_ptr<ClassPathEntry> library_;
  std::unique_ptr<ModuleImage> modules_;
};

}  // namespace minispot::explain
