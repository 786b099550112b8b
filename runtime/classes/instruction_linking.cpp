#include "runtime/classes/instruction_linking.h"

#include "classfile/bytecodes.h"
#include "runtime/classes/class.h"
#include "runtime/classes/resolution.h"

namespace minispot {

uint32_t link_instruction(JavaThread& thread, const MethodBody& body, int32_t bci) {
  const BytecodeCursor at(body.code.bytecode(), bci);
  const int index = at.pool_index();
  switch (at.general_op()) {
    case Bytecode::getfield: return pack_field_access(*resolve_field(thread, body, index, PoolUse::GetField));
    case Bytecode::putfield: return pack_field_access(*resolve_field(thread, body, index, PoolUse::PutField));
    case Bytecode::getstatic: return low_address(resolve_field(thread, body, index, PoolUse::GetStatic));
    case Bytecode::putstatic: return low_address(resolve_field(thread, body, index, PoolUse::PutStatic));
    case Bytecode::new_: return low_address(resolve_class_for_new(thread, *body.edition, index));
    case Bytecode::anewarray: return low_address(resolve_array_class(thread, *body.edition, index));
    case Bytecode::ldc: return low_address(resolve_constant(thread, *body.edition, index));
    default: break;
  }
  if (is_invoke(at.op())) return low_address(resolve_call(thread, body, bci));
  return low_address(resolve_class(thread, *body.edition, index));
}

}  // namespace minispot
