#include "jdk/stack/live_frames.h"

#include <variant>

#include "base/arena.h"
#include "classfile/flow.h"
#include "jdk/java_objects.h"
#include "runtime/calls.h"
#include "runtime/code/frame_choices.h"
#include "runtime/code/interpreter_frame.h"
#include "runtime/code/stack_walk.h"

namespace minispot {
namespace {

// LiveStackFrameInfo.mode
constexpr int32_t kInterpretedMode = 1;
constexpr int32_t kCompiledMode = 2;

// The values of a run of slots, safe from collections. Their handles are in the caller's scope.
class LiveSlots {
 public:
  LiveSlots(JavaThread& thread, size_t count) : thread_(thread), slots_(count) {}

  void set(size_t index, DebugValue::Type type, uint64_t bits) {
    const auto low_half = static_cast<uint32_t>(bits);
    switch (type) {
      case DebugValue::Type::Bits32: slots_[index] = int64_t{low_half}; break;
      case DebugValue::Type::Bits64: slots_[index + 1] = static_cast<int64_t>(bits); break;
      default:
        slots_[index] = Handle<Object>(thread_.handles.push(StackRegion::holds(low_half) ? nullptr : decode(low_half)));
    }
  }

  void store_in(Handle<Object> info, std::string_view field) const {
    RefArray* array = map_to_array(thread_, *known_class(KnownClass::Object), slots_, [&](const Slot& slot) {
      if (const auto* object = std::get_if<Handle<Object>>(&slot)) return object->get();
      constexpr std::string_view kBox = "(J)Ljava/lang/LiveStackFrame$PrimitiveSlot;";
      return call_static(thread_, *info->klass(), "asPrimitive", kBox, {std::get<int64_t>(slot)}).as_object();
    });
    write_field(info.get(), field, array);
  }

 private:
  using Slot = std::variant<int64_t, Handle<Object>>;

  JavaThread& thread_;
  std::vector<Slot> slots_;
};

struct LiveValues {
  LiveSlots locals;
  LiveSlots operands;
};

LiveSlots read_slots(JavaThread& thread, std::span<const BasicType> types, FunctionRef<uint64_t(int)> bits_at) {
  LiveSlots slots(thread, types.size());
  for (int index = 0; index < std::ssize(types); index += std::max(1, slots_of(types[index]))) {
    if (types[index] != BasicType::Void) slots.set(index, DebugValue::type_of(types[index]), bits_at(index));
  }
  return slots;
}

LiveValues read_interpreted(JavaThread& thread, const InterpreterFrame& frame) {
  const Method& method = *frame.method();
  Arena arena;
  const FrameShape shape = method.has_bytecode()
                               ? FrameShapes(arena, frame.body().pool(), *frame.body().info).before(frame.bci())
                               : FrameShape();
  // The instruction may have popped its operands.
  const auto stack =
      shape.stack.first(method.has_bytecode() ? std::min<size_t>(frame.stack_depth(), shape.stack.size()) : 0);
  return {read_slots(thread, shape.locals, [&](int index) { return frame.local(index); }),
          read_slots(thread, stack, [&](int index) { return frame.stack(index); })};
}

LiveValues read_compiled(JavaThread& thread, const Frame& frame, int inline_depth) {
  Arena arena;
  const DebugSite site = frame.compiled_method().debug_info.unpack(frame.site(), arena);
  const DebugScope& scope = site.scopes[site.scopes.size() - 1 - inline_depth];
  const auto read = [&](std::span<const DebugValue> values, size_t count) {
    LiveSlots slots(thread, count);
    for (size_t index = 0; index < values.size(); index++) {
      const DebugValue& value = chosen_value(frame, site, values[index]);
      if (value.kind == DebugValue::Kind::Dead) continue;
      slots.set(index, value.type, value.kind == DebugValue::Kind::Scalar ? 0 : frame.read(value));
    }
    return slots;
  };
  return {read(scope.locals, scope.body->code.max_locals), read(scope.stack, scope.stack.size())};
}

}  // namespace

void fill_live_values(JavaThread& thread, Handle<Object> info, const JavaFrames& frame) {
  HandleScope scope(thread);
  const Frame& physical = frame.physical_frame();
  const bool is_interpreted = physical.kind() == FrameKind::Interpreted;
  const LiveValues values = is_interpreted ? read_interpreted(thread, InterpreterFrame(physical.fp()))
                                           : read_compiled(thread, physical, frame.inline_depth());
  std::vector<Handle<Object>> locked;
  frame.for_each_locked_object([&](Object* object) {
    if (!StackRegion::holds(encode(object))) locked.push_back(scope.keep(object));
  });
  values.locals.store_in(info, "locals");
  values.operands.store_in(info, "operands");
  RefArray* monitors = new_object_array(thread, *known_class(KnownClass::Object), locked);
  write_field(info.get(), "monitors", monitors);
  write_field(info.get(), "mode", is_interpreted ? kInterpretedMode : kCompiledMode);
}

}  // namespace minispot
