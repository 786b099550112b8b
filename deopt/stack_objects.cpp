#include "deopt/stack_objects.h"

#include <cstring>

#include "heap/element_copy.h"
#include "heap/object_fields.h"
#include "runtime/memory/allocation.h"
#include "runtime/threads/java_thread.h"

namespace minispot {

StackObjects::StackObjects(JavaThread& thread, const Frame& frame)
    : thread_(thread), limit_(thread.stack_region.end_of_frame(frame.fp())) {}

void StackObjects::reach(Ref reference) {
  if (!StackRegion::holds(reference)) return;
  for (std::vector<Ref> pending = {reference}; !pending.empty();) {
    const Ref next = pending.back();
    pending.pop_back();
    if (!StackRegion::holds(next) || next >= limit_ || copies_.contains(next)) continue;
    const Object* original = decode(next);
    Object* copy = original->shape()->has_elements()
                       ? new_array(thread_, original->klass(), static_cast<const Array*>(original)->length())
                       : new_instance(thread_, original->klass());
    copies_[next] = Handle<Object>(thread_.handles.push(copy));
    for_each_reference(original, *original->shape(), [&](Ref field) { pending.push_back(field); });
  }
}

void StackObjects::copy_contents() const {
  for (const auto& [original, handle] : copies_) {
    Object* copy = handle.get();
    std::memcpy(static_cast<void*>(copy), decode(original), copy->size());  // with the identity hash
    for_each_reference(copy, *copy->shape(), [&](Ref& field) { field = moved(field); });
    note_references_written(copy, copy->size());
  }
}

Ref StackObjects::moved(Ref reference) const {
  const auto copy = copies_.find(reference);
  return copy != copies_.end() ? encode(copy->second.get()) : reference;
}

}  // namespace minispot
