#include "runtime/code/frame_choices.h"

#include "base/arena.h"
#include "heap/object.h"
#include "runtime/code/opened_frame.h"

namespace minispot {
namespace {

bool visit_locks_if_relocked(const Frame& frame, FunctionRef<void(int, Object*)> visit) {
  Arena arena;
  const DebugSite site = frame.unpack_site(arena);
  const OpenedFrame opened(frame, site);
  if (!opened.is_relocked()) return false;
  auto depth = static_cast<int>(site.scopes.size());
  for (const DebugScope& scope : site.scopes) {
    depth--;
    for (const DebugMonitor& monitor : scope.monitors) {
      const DebugValue& object = chosen_value(frame, site, monitor.object);
      visit(depth, object.kind == DebugValue::Kind::Scalar ? opened.object(object.bits) : decode(frame.read(object)));
    }
  }
  return true;
}

}  // namespace

const DebugValue& chosen_value(const Frame& frame, const DebugSite& site, const DebugValue& value) {
  if (value.kind != DebugValue::Kind::Scalar) return value;
  const ScalarObject& scalar = site.objects[value.bits];
  if (scalar.kind != ScalarObject::Kind::Choice) return value;
  const bool is_true = frame.read(scalar.condition()) != 0;
  return chosen_value(frame, site, is_true ? scalar.if_true() : scalar.if_false());
}

void for_each_held_lock(const Frame& frame, FunctionRef<void(int, Object*)> visit) {
  if (frame.is_opened() && visit_locks_if_relocked(frame, visit)) return;
  frame.compiled_method().debug_info.for_each_real_lock(frame.site(), [&](int depth, DebugValue object) {
    if (object.kind == DebugValue::Kind::Scalar) {
      Arena arena;
      object = chosen_value(frame, frame.unpack_site(arena), object);
    }
    if (object.kind != DebugValue::Kind::Scalar) visit(depth, decode(frame.read(object)));
  });
}

}  // namespace minispot
