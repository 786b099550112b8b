#include "runtime/classes/instruction_linking.h"

#include "classfile/bytecodes.h"
#include "runtime/classes/class.h"
#include "runtime/classes/resolution.h"

namespace minispot {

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

}  // namespace minispot
