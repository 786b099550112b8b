#include "deopt/deopt_event.h"

#include <deque>

#include "base/runtime_events.h"
#include "classfile/attributes.h"
#include "classfile/descriptor.h"
#include "runtime/classes/class.h"
#include "runtime/classes/event_names.h"
#include "runtime/classes/known_classes.h"
#include "runtime/classes/known_fields.h"
#include "runtime/classes/strings.h"
#include "runtime/code/debug_text.h"
#include "runtime/java_value.h"

namespace minispot {
namespace {

// Java writes a whole number with ".0".
template <typename Number>
std::string floating_text(Number number) {
  std::string text = fmt::format("{}", number);
  return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
}

std::string origin_of_field(const ScalarObject& object, int32_t offset) {
  for (const ScalarField& field : object.fields) {
    if (field.offset == offset || object.kind == ScalarObject::Kind::Lanes) return to_string(field.value);
  }
  return "constant";
}

std::string char_text(int32_t unit) {
  const bool is_plain = unit >= ' ' && unit <= '~' && unit != '\'' && unit != '\\';
  return is_plain ? fmt::format("'{:c}'", unit) : fmt::format("'\\u{:04x}'", unit);
}

// Without a declaration, only the width of a value is known.
struct DeclaredSlot {
  std::string name;
  std::optional<BasicType> type = {};
};

DeclaredSlot declared_local(const MethodBody& body, int slot, int bci) {
  for (const LocalVariable& variable : local_variables(body.file(), body.code)) {
    if (variable.slot != slot || !variable.covers(body.code.original_bci(bci))) continue;
    return {std::string(body.file().pool.utf8(variable.name_index)),
            type_of_descriptor(body.file().pool.utf8(variable.type_index))};
  }
  return {fmt::format("local {}", slot)};
}

class EventBuilder {
 public:
  EventBuilder(const DebugSite& site, const Rematerializer& values) : site_(site), values_(values) {}

  std::vector<RebuiltFrame> frames() {
    std::vector<RebuiltFrame> frames;
    for (auto scope = site_.scopes.rbegin(); scope != site_.scopes.rend(); ++scope) {
      std::vector<NamedValue>& list = lists_.emplace_back();
      add_slots(list, scope->locals, [&](int slot) { return declared_local(*scope->body, slot, scope->bci); });
      add_slots(list, scope->stack, [](int slot) { return DeclaredSlot{fmt::format("stack {}", slot)}; });
      frames.push_back({event_position(*scope->body, scope->bci), list});
    }
    return frames;
  }

  std::vector<RematerializedObject> objects() {
    std::vector<RematerializedObject> objects;
    for (int id = 0; id < std::ssize(site_.objects); id++) {
      Object* object = values_.object(id);
      if (object == nullptr) continue;
      std::vector<NamedValue>& list = lists_.emplace_back();
      if (object->klass()->is_array()) {
        add_elements(list, static_cast<Array*>(object), site_.objects[id]);
      } else {
        add_fields(list, object, *object->klass(), site_.objects[id]);
      }
      objects.push_back({id, object->klass()->name, list, relock_count(object)});
    }
    return objects;
  }

 private:
  void add_slots(std::vector<NamedValue>& list, std::span<const DebugValue> slots,
                 FunctionRef<DeclaredSlot(int)> declaration_of) const {
    for (size_t i = 0; i < slots.size(); i++) {
      if (slots[i].kind == DebugValue::Kind::Dead) continue;
      const BasicType number_type = slots[i].type == DebugValue::Type::Bits64 ? BasicType::Long : BasicType::Int;
      const auto [name, declared] = declaration_of(static_cast<int>(i));
      // Nothing verifies a declaration, so it cannot make a reference of a number.
      const bool is_declared_number = declared && declared != BasicType::Reference;
      const BasicType type =
          slots[i].is_reference() ? BasicType::Reference : (is_declared_number ? *declared : number_type);
      list.push_back({name, text_of(static_cast<int64_t>(values_.read(slots[i])), type), to_string(slots[i])});
    }
  }

  void add_fields(std::vector<NamedValue>& list, Object* object, const Class& declarer,
                  const ScalarObject& scalar) const {
    if (declarer.super != nullptr) add_fields(list, object, *declarer.super, scalar);
    for (const Field& field : declarer.fields) {
      if (field.is_static()) continue;
      list.push_back({std::string(field.name), text_of(load_value(object, field.offset, field.type), field.type),
                      origin_of_field(scalar, field.offset)});
    }
  }

  void add_elements(std::vector<NamedValue>& list, Array* array, const ScalarObject& scalar) const {
    const BasicType type = array->klass()->element->type;
    for (int i = 0; i < array->length(); i++) {
      const int offset = Array::kElementsOffset + i * size_of(type);
      list.push_back(
          {fmt::format("[{}]", i), text_of(load_value(array, offset, type), type), origin_of_field(scalar, offset)});
    }
  }

  int relock_count(const Object* object) const {
    int count = 0;
    for (const DebugScope& scope : site_.scopes) {
      for (const DebugMonitor& monitor : scope.monitors) {
        if (values_.is_elided(monitor) && values_.read(monitor.object) == encode(object)) count++;
      }
    }
    return count;
  }

  std::string text_of(JavaValue value, BasicType type) const {
    switch (type) {
      case BasicType::Boolean: return value.as_int() != 0 ? "true" : "false";
      case BasicType::Char: return char_text(value.as_int());
      case BasicType::Long: return std::to_string(value.as_long());
      case BasicType::Float: return floating_text(value.as_float());
      case BasicType::Double: return floating_text(value.as_double());
      case BasicType::Reference: return reference_text(value.as_object());
      default: return std::to_string(value.as_int());
    }
  }

  std::string reference_text(Object* object) const {
    if (object == nullptr) return "null";
    for (size_t id = 0; id < site_.objects.size(); id++) {
      if (values_.object(id) == object) return fmt::format("#{}", id);
    }
    // A string that is still in its constructor has no characters to read.
    const bool is_string = object->klass() == known_class(KnownClass::String);
    if (is_string && object->get_ref(known_fields.String_value) != nullptr) {
      return fmt::format("\"{}\"", string_to_utf8(object));
    }
    return fmt::format("{}@{}", object->klass()->java_name(), static_cast<void*>(object));
  }

  const DebugSite& site_;
  const Rematerializer& values_;
  std::deque<std::vector<NamedValue>> lists_;  // what the event's spans point to
};

}  // namespace

void report_deoptimization(const Frame& frame, const DebugSite& site, const Rematerializer& values,
                           std::string_view reason) {
  if (!wants<Deoptimized>()) return;
  EventBuilder builder(site, values);
  const std::vector<RebuiltFrame> frames = builder.frames();
  const std::vector<RematerializedObject> objects = builder.objects();
  report(Deoptimized{identity_of(frame.compiled_method()), reason, frames, objects, low_address(frame.pc())});
}

}  // namespace minispot
