#include "c1/runtime.h"

#include <vector>

#include "classfile/bytecodes.h"
#include "runtime/classes/class.h"
#include "runtime/classes/dispatch.h"
#include "runtime/classes/resolution.h"
#include "runtime/threads/allocation.h"

namespace minispot::c1 {

uint32_t link_instruction(JavaThread& thread, Method& method, int32_t bci) {
  const BytecodeCursor at(method.code.bytecode(), bci);
  const int index = at.pool_index();
  switch (at.general_op()) {
    case Bytecode::getfield: return pack_field_access(*resolve_field(thread, method, index, PoolUse::GetField));
    case Bytecode::putfield: return pack_field_access(*resolve_field(thread, method, index, PoolUse::PutField));
    case Bytecode::getstatic: return low_address(resolve_field(thread, method, index, PoolUse::GetStatic));
    case Bytecode::putstatic: return low_address(resolve_field(thread, method, index, PoolUse::PutStatic));
    case Bytecode::new_: return low_address(resolve_class_for_new(thread, *method.holder, index));
    case Bytecode::anewarray: return low_address(resolve_array_class(thread, *method.holder, index));
    case Bytecode::ldc: return low_address(resolve_constant(thread, *method.holder, index));
    default: break;
  }
  if (is_invoke(at.op())) return low_address(resolve_call(thread, method, bci));
  return low_address(resolve_class(thread, *method.holder, index));
}

Ref new_multi_array_from_list(JavaThread& thread, Class& array_class, Ref lengths) {
  const std::span<int32_t> in_heap = decode<Array>(lengths)->elements<int32_t>();
  return encode(new_multi_array(thread, &array_class, std::vector(in_heap.begin(), in_heap.end())));
}

uint32_t find_dynamic_link(Method& method, int32_t bci) { return low_address(peek_call(method, bci)); }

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
