#include "runtime/code/frame_choices.h"

#include "base/arena.h"
#include "heap/object.h"

namespace minispot {

const DebugValue& chosen_value(const Frame& frame, const DebugSite& site, const DebugValue& value) {
  if (value.kind != DebugValue::Kind::Scalar) return value;
  const ScalarObject& scalar = site.objects[value.bits];
  if (scalar.kind != ScalarObject::Kind::Choice) return value;
  const bool is_true = frame.read(scalar.condition()) != 0;
  return chosen_value(frame, site, is_true ? scalar.if_true() : scalar.if_false());
}

void for_each_held_lock(const Frame& frame, FunctionRef<void(int, Object*)> visit) {
  const DebugInfoTable& table = frame.compiled_method().debug_info;
  table.for_each_real_lock(frame.site(), [&](int depth, DebugValue object) {
    if (object.kind == DebugValue::Kind::Scalar) {
      Arena arena;
      object = chosen_value(frame, table.unpack(frame.site(), arena), object);
    }
    if (object.kind != DebugValue::Kind::Scalar) visit(depth, decode(frame.read(object)));
  });
}

}  // namespace minispot
