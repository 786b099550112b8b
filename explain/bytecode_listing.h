// A method's bytecode as text, in javap's manner, and the place of its source.
#pragma once

#include <string>
#include <vector>

#include "classfile/class_file.h"

namespace minispot {

struct ListedInstruction {
  int bci;
  int line;  // -1 if unknown
  std::string text;
};

std::vector<ListedInstruction> list_bytecode(const ClassFile& file, const CodeInfo& code);

// "java/lang/String.java"; empty if the class file does not say.
std::string source_path_of(const ClassFile& file);

}  // namespace minispot
