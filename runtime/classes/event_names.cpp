#include "runtime/classes/event_names.h"

#include "runtime/classes/class.h"
#include "runtime/classes/method.h"

namespace minispot {

MethodName event_name(const Method& method) {
  if (!method.has_bytecode()) return {method.holder->name, method.name, method.descriptor};
  return {method.holder->name, method.name, method.descriptor, method.code.length, method.holder->file, &method.code};
}

CodePosition event_position(const Method& method, int bci) { return {event_name(method), bci, method.line_at(bci)}; }

}  // namespace minispot
