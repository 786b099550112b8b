#include "runtime/code/opened_frame.h"

#include "runtime/classes/class.h"
#include "runtime/classes/known_classes.h"
#include "runtime/classes/loading.h"
#include "runtime/memory/allocation.h"
#include "runtime/threads/java_thread.h"

namespace minispot {

int32_t OpenedFrame::number_of_local(const DebugScope* scope, int slot) const {
  for (const DebugScope* outer = site_.scopes.data(); outer != scope; outer++) slot += outer->body->code.max_locals;
  return slot;
}

RefArray* OpenedFrame::new_record(JavaThread& thread) const {
  const int32_t locals = number_of_local(std::to_address(site_.scopes.end()), 0);
  HandleScope scope(thread);
  const Handle<Array> bits = scope.keep(new_array(thread, primitive_array_class(BasicType::Long), 1 + 2 * locals));
  RefArray* made = new_array_of(thread, KnownClass::Object, place_of_object(site_.objects.size()) + locals);
  made->store(0, bits.get());
  return made;
}

void OpenedFrame::attach(const RefArray* record) const {
  frame_.deoptimize_on_return();
  frame_.slot<Ref>(CompiledFrame::kOpeningOffset) = encode(record);
}

std::optional<JavaValue> OpenedFrame::changed_local(const DebugScope& scope, int slot) const {
  const int32_t local = number_of_local(&scope, slot);
  if (words()[1 + 2 * local] == 0) return std::nullopt;
  Object* reference = record().at(place_of_object(site_.objects.size()) + local);
  return reference != nullptr ? JavaValue(reference) : JavaValue(static_cast<int64_t>(words()[2 + 2 * local]));
}

void OpenedFrame::change_local(const DebugScope& scope, int slot, BasicType type, JavaValue value) const {
  const int32_t local = number_of_local(&scope, slot);
  const bool is_reference = type == BasicType::Reference;
  words()[1 + 2 * local] = 1;
  words()[2 + 2 * local] = is_reference ? 0 : value.bits;
  record().store(place_of_object(site_.objects.size()) + local, is_reference ? value.as_object() : nullptr);
}

}  // namespace minispot
