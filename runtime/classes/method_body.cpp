#include "runtime/classes/method_body.h"

#include "classfile/attributes.h"
#include "runtime/classes/method.h"

namespace minispot {

bool MethodBody::is_current() const { return &method->body() == this; }

bool MethodBody::is_obsolete() const { return method->body().revision != revision; }

int MethodBody::line_at(int bci) const {
  constexpr int kUnknownLine = -1;
  constexpr int kNativeLine = -2;
  if (method->is_native()) return kNativeLine;
  return method->has_bytecode() ? line_number_at(file(), code, bci) : kUnknownLine;
}

std::string_view MethodBody::source_file() const {
  return file().source_file_index != 0 ? pool().utf8(file().source_file_index) : std::string_view();
}

}  // namespace minispot
