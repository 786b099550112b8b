#include "c1/runtime.h"

#include <vector>

#include "runtime/classes/class.h"
#include "runtime/classes/dispatch.h"
#include "runtime/classes/resolution.h"
#include "runtime/memory/allocation.h"

namespace minispot::c1 {

Ref new_multi_array_from_list(JavaThread& thread, Class& array_class, Ref lengths) {
  const std::span<int32_t> in_heap = decode<Array>(lengths)->elements<int32_t>();
  return encode(new_multi_array(thread, &array_class, std::vector(in_heap.begin(), in_heap.end())));
}

uint32_t find_dynamic_link(const MethodBody& body, int32_t bci) { return low_address(peek_call(body, bci)); }

uint32_t select_linked_method(const CallLink& link, Class& receiver) {
  if (link.required_receiver != nullptr && !receiver.is_subtype_of(*link.required_receiver)) return 0;
  switch (link.dispatch) {
    case Dispatch::Virtual: return low_address(receiver.vtable()[vtable_index_of(link)]);
    case Dispatch::Interface: return low_address(lookup_interface_target(&receiver, link.selector));
    default: return low_address(link.method);
  }
}

int vtable_index_of(const CallLink& link) {
  return (link.vtable_offset - Class::vtable_offset(0)) / static_cast<int>(sizeof(Method*));
}

}  // namespace minispot::c1
