#include "deopt/rematerializer.h"

#include "runtime/classes/boxes.h"
#include "runtime/classes/class.h"
#include "runtime/code/frame_choices.h"
#include "runtime/code/opened_frame.h"
#include "runtime/java_value.h"
#include "runtime/memory/allocation.h"
#include "runtime/threads/monitors.h"

namespace minispot {
namespace {

JavaValue from_bits(uint64_t bits) { return static_cast<int64_t>(bits); }

}  // namespace

void Rematerializer::rematerialize(Handle<Object> result) {
  if (frame_.is_opened()) {
    const OpenedFrame opened(frame_, site_);
    for (size_t i = 0; i < objects_.size(); i++) objects_[i] = Handle<Object>(thread_.handles.push(opened.object(i)));
    return;
  }
  stack_objects_.reach(encode(result.get()));
  reach_from_scopes();
  // Nothing is allocated from here on, so raw references stay good.
  for (size_t index : reached_) fill(site_.objects[index], object(index));
  stack_objects_.copy_contents();
  result.set(decode(stack_objects_.moved(encode(result.get()))));
}

void Rematerializer::reach_from_scopes() {
  for (const DebugScope& scope : site_.scopes) {
    for (const DebugValue& local : scope.locals) reach(local);
    for (const DebugValue& operand : scope.stack) reach(operand);
    for (const DebugMonitor& monitor : scope.monitors) reach(monitor.object);
  }
  // The list grows as it is walked.
  for (size_t done = 0; done < reached_.size(); done++) {
    for (const ScalarField& field : site_.objects[reached_[done]].fields) reach(field.value);
  }
}

void Rematerializer::reach(const DebugValue& value) {
  const DebugValue& actual = chosen(value);
  if (actual.kind == DebugValue::Kind::Located && actual.is_reference()) stack_objects_.reach(frame_.read(actual));
  if (actual.kind != DebugValue::Kind::Scalar || objects_[actual.bits]) return;
  Object* made = allocate(site_.objects[actual.bits]);
  objects_[actual.bits] = Handle<Object>(thread_.handles.push(made));
  reached_.push_back(actual.bits);
}

Object* Rematerializer::allocate(const ScalarObject& scalar) {
  if (scalar.klass->is_array()) return new_array(thread_, scalar.klass, scalar.length);
  if (scalar.kind == ScalarObject::Kind::Box) {
    const JavaValue value = scalar.fields.empty() ? JavaValue() : from_bits(read(scalar.fields.front().value));
    return box_as_value_of(thread_, *scalar.klass, value);
  }
  return new_instance(thread_, scalar.klass);
}

void Rematerializer::fill(const ScalarObject& scalar, Object* object) const {
  if (scalar.kind == ScalarObject::Kind::Box) return;
  if (scalar.kind == ScalarObject::Kind::Lanes) return fill_from_vector(scalar, object);
  for (const ScalarField& field : scalar.fields) {
    store_value(object, field.offset, field.type, from_bits(read(field.value)));
  }
}

void Rematerializer::fill_from_vector(const ScalarObject& scalar, Object* array) const {
  const ScalarField& vector = scalar.fields.front();
  if (vector.value.kind == DebugValue::Kind::Constant) return;  // The only one is zero.
  const auto* lanes = static_cast<const uint8_t*>(frame_.address_of(vector.value.location));
  auto* elements = array->address_at<uint8_t>(vector.offset);
  const size_t lane_bytes = size_of(vector.type);
  if (scalar.klass->element->type != BasicType::Boolean) {
    std::memcpy(elements, lanes, scalar.length * lane_bytes);
    return;
  }
  for (int32_t i = 0; i < scalar.length; i++) elements[i] = lanes[i * lane_bytes] & 1;
}

void Rematerializer::relock() {
  for_each_elided_lock([&](Object* object) {
    HandleScope handles(thread_);
    monitor_enter(thread_, handles.keep(object));
  });
}

void Rematerializer::for_each_elided_lock(FunctionRef<void(Object*)> visit) const {
  if (frame_.is_opened() && OpenedFrame(frame_, site_).is_relocked()) return;
  for (const DebugScope& scope : site_.scopes) {
    for (const DebugMonitor& monitor : scope.monitors) {
      if (is_elided(monitor)) visit(decode(read(monitor.object)));
    }
  }
}

uint64_t Rematerializer::read_local(const DebugScope& scope, int slot) const {
  if (frame_.is_opened()) {
    if (const std::optional<JavaValue> changed = OpenedFrame(frame_, site_).changed_local(scope, slot))
      return changed->bits;
  }
  return slot < std::ssize(scope.locals) ? read(scope.locals[slot]) : 0;
}

const DebugValue& Rematerializer::chosen(const DebugValue& value) const { return chosen_value(frame_, site_, value); }

bool Rematerializer::is_elided(const DebugMonitor& monitor) const {
  return monitor.eliminated || chosen(monitor.object).kind == DebugValue::Kind::Scalar;
}

uint64_t Rematerializer::read(const DebugValue& value) const {
  const DebugValue& actual = chosen(value);
  if (actual.kind == DebugValue::Kind::Scalar) return encode(object(actual.bits));
  return actual.is_reference() ? stack_objects_.moved(frame_.read(actual)) : frame_.read(actual);
}

}  // namespace minispot
