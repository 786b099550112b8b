#include "c1/runtime.h"

#include <vector>

#include "classfile/bytecodes.h"
#include "runtime/classes/class.h"
#include "runtime/classes/dispatch.h"
#include "runtime/classes/instruction_linking.h"
#include "runtime/classes/resolution.h"
#include "runtime/code/compiled_method.h"
#include "runtime/code/frame.h"
#include "runtime/memory/allocation.h"

namespace minispot::c1 {

Ref new_multi_array_from_list(JavaThread& thread, Class& array_class, Ref lengths) {
  const std::span<int32_t> in_heap = decode<Array>(lengths)->elements<int32_t>();
  return encode(new_multi_array(thread, &array_class, std::vector(in_heap.begin(), in_heap.end())));
}

void confirm_link(JavaThread& thread, const MethodBody& body, int32_t bci, const Class& expected, bool& confirmed) {
  const uint32_t word = link_instruction(thread, body, bci);
  const BytecodeCursor at(body.code.bytecode(), bci);
  const bool names_class = body.pool().tag(at.pool_index()) == PoolTag::Class;
  const Class* found = names_class
                           ? from_low_address<Class>(word)
                           : resolve_class(thread, *body.edition, body.pool().member_class_index(at.pool_index()));
  if (found != &expected) {
    minispot::Frame frame = minispot::Frame::newest(thread).caller();
    make_not_entrant(frame.compiled_method(), "a class differs from the cached one");
    return frame.deoptimize_on_return();
  }
  // While this thread initializes the class, other threads have to come here and wait.
  const Class* holder = nullptr;
  if (at.op() == Bytecode::new_) holder = found;
  if (at.op() == Bytecode::getstatic || at.op() == Bytecode::putstatic) holder = from_low_address<Field>(word)->holder;
  if (at.op() == Bytecode::invokestatic) holder = from_low_address<CallLink>(word)->method->holder;
  if (holder == nullptr || holder->is_initialized()) std::atomic_ref(confirmed).store(true, std::memory_order_release);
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
