#include "runtime/code/debug_text.h"

#include <vector>

#include "base/text.h"
#include "runtime/classes/class.h"

namespace minispot {
namespace {

constexpr std::string_view kGprNames[kGprCount] = {"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi",
                                                   "r8",  "r9",  "r10", "r11", "r12", "r13", "r14", "r15"};

std::string field_name(const Class& klass, const ScalarField& wanted) {
  if (klass.is_array()) return fmt::format("[{}]", (wanted.offset - Array::kElementsOffset) >> klass.element_shift);
  for (const Class* declarer = &klass; declarer != nullptr; declarer = declarer->super) {
    for (const Field& field : declarer->fields) {
      if (!field.is_static() && field.offset == wanted.offset) return std::string(field.name);
    }
  }
  return fmt::format("+{}", wanted.offset);
}

}  // namespace

std::string to_string(Location location) {
  if (location.is_frame()) return fmt::format("[rbp{:+}]", location.number);
  if (location.kind == Location::Kind::Xmm) return fmt::format("xmm{}", location.number);
  return std::string(kGprNames[location.number]);
}

std::string to_string(const DebugValue& value) {
  switch (value.kind) {
    case DebugValue::Kind::Dead: return "dead";
    case DebugValue::Kind::Located: return to_string(value.location);
    case DebugValue::Kind::Scalar: return fmt::format("scalar #{}", value.bits);
    default: return "constant";
  }
}

std::string to_string(const ScalarObject& object, int id) {
  if (object.kind == ScalarObject::Kind::Choice) {
    return fmt::format("scalar #{} {} ? {} : {}", id, to_string(object.condition()), to_string(object.if_true()),
                       to_string(object.if_false()));
  }
  std::vector<std::string> fields;
  for (const ScalarField& field : object.fields) {
    fields.push_back(field_name(*object.klass, field) + ": " + to_string(field.value));
  }
  return fmt::format("scalar #{} {} {{{}}}", id, object.klass->java_name(), join(fields, ", "));
}

}  // namespace minispot
