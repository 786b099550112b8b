// Whether two class files give a method the same code, though their pools may be in another order.
#pragma once

#include "classfile/class_file.h"

namespace minispot {

bool is_same_code(const ClassFile& file, const CodeInfo& code, const ClassFile& other_file, const CodeInfo& other_code);

}  // namespace minispot
