// Proves that a class's code keeps the rules that the interpreter and the compilers rely on (JVMS 4.9, 4.10).
//
// From version 50 a method brings the types at each join in its stack map, and one pass checks them
// (type_checking.cpp). For older files, and for a version 50 that fails, the types are inferred (inference.cpp).
// Both share what each instruction demands and leaves (instructions.cpp).
#pragma once

#include <optional>
#include <string_view>

#include "classfile/class_file.h"

namespace minispot {

// What the verifier asks about other classes, by their names as the verified class sees them. No name is an array's.
// An answer may load classes, and whatever that throws passes through the verifier.
class ClassOracle {
 public:
  virtual ~ClassOracle() = default;

  virtual bool is_interface(std::string_view name) = 0;
  virtual bool is_subclass(std::string_view name, std::string_view ancestor) = 0;
  virtual std::string_view common_superclass(std::string_view a, std::string_view b) = 0;
  // Whether `named` is a superclass of the verified class, through which the member is protected and of another
  // package.
  virtual bool is_protected_elsewhere(std::string_view named, std::string_view name, std::string_view descriptor) = 0;
};

// The first fault, if there is one. The file has passed the format checks.
std::optional<ClassFileError> verify_class(const ClassFile& file, ClassOracle& oracle);

}  // namespace minispot
