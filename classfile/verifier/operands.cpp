// The rules on operands that need no types: locals and targets exist, and pool entries are of the right kind.
#include <climits>

#include "classfile/bytecodes.h"
#include "classfile/descriptor.h"
#include "classfile/format.h"
#include "classfile/format_check.h"
#include "classfile/verifier/method_state.h"

namespace minispot::verifier {
namespace {

void expect_tag(const MethodState& state, int index, bool is_right) {
  if (!is_right) state.fail("Illegal type at constant pool entry {}", index);
}

size_t dimensions_of_class(const MethodState& state, int index) {
  expect_tag(state, index, state.file.pool.tag(index) == PoolTag::Class);
  return state.file.pool.class_name(index).find_first_not_of('[');
}

void check_constant(const MethodState& state, const BytecodeCursor& at) {
  const PoolView& pool = state.file.pool;
  const PoolTag tag = pool.tag(at.pool_index());
  expect_tag(state, at.pool_index(), is_loadable(tag) && (tag != PoolTag::Class || state.file.major_version >= kJava5));
  const bool is_wide = tag == PoolTag::Dynamic
                           ? slots_of(type_of_descriptor(pool.member_descriptor(at.pool_index()))) == 2
                           : tag == PoolTag::Long || tag == PoolTag::Double;
  expect_tag(state, at.pool_index(), is_wide == (at.op() == Bytecode::ldc2_w));
}

bool may_invoke(Bytecode op, PoolTag tag, uint16_t version) {
  switch (op) {
    case Bytecode::invokevirtual: return tag == PoolTag::Methodref;
    case Bytecode::invokeinterface: return tag == PoolTag::InterfaceMethodref;
    case Bytecode::invokedynamic: return tag == PoolTag::InvokeDynamic;
    default: return tag == PoolTag::Methodref || (tag == PoolTag::InterfaceMethodref && version >= kJava8);
  }
}

void check_invoke(const MethodState& state, const BytecodeCursor& at) {
  const PoolView& pool = state.file.pool;
  const int index = at.pool_index();
  expect_tag(state, index, may_invoke(at.op(), pool.tag(index), state.file.major_version));
  const std::string_view name = pool.member_name(index);
  if (name.starts_with('<') && (at.op() != Bytecode::invokespecial || name != "<init>"))
    state.fail("Illegal call to internal method {}", name);

  if (at.op() == Bytecode::invokeinterface) {
    // A byte with the count, then a zero byte.
    const int slots = parameter_slots(pool.member_descriptor(index)) + 1;
    if (at.unused_operands() != slots << CHAR_BIT) state.fail("Inconsistent args count operand in invokeinterface");
  }
  if (at.op() == Bytecode::invokedynamic && at.unused_operands() != 0)
    state.fail("Third and fourth operand bytes of invokedynamic must be zero");
}

void check_jump(const MethodState& state, const BytecodeCursor& at) {
  if (const char* fault = state.structure.jump_fault(at)) state.fail("{}", fault);
}

void check_switch_padding(const MethodState& state) {
  if (state.file.major_version >= kJava7) return;
  for (int bci = state.bci + 1; bci % SwitchTable::kWordBytes != 0; bci++) {
    if (state.code.bytes[bci] != 0) state.fail("Nonzero padding byte in lookupswitch or tableswitch");
  }
}

}  // namespace

void check_operands(const MethodState& state) {
  const BytecodeCursor at(state.code.bytecode(), state.bci);
  switch (at.general_op()) {
    case Bytecode::iload... Bytecode::aload:
    case Bytecode::istore... Bytecode::astore:
    case Bytecode::iinc:
    case Bytecode::ret:
      if (!state.structure.has_local(at)) state.fail("Illegal local variable number");
      return;
    case Bytecode::ifeq... Bytecode::jsr:
    case Bytecode::ifnull:
    case Bytecode::ifnonnull: return check_jump(state, at);
    case Bytecode::invokevirtual... Bytecode::invokedynamic: return check_invoke(state, at);
    case Bytecode::tableswitch:
    case Bytecode::lookupswitch: check_switch_padding(state); return check_jump(state, at);
    case Bytecode::ldc: return check_constant(state, at);
    case Bytecode::getstatic... Bytecode::putfield:
      return expect_tag(state, at.pool_index(), state.file.pool.tag(at.pool_index()) == PoolTag::Fieldref);
    case Bytecode::checkcast:
    case Bytecode:: instanceof:
      return expect_tag(state, at.pool_index(), state.file.pool.tag(at.pool_index()) == PoolTag::Class);
    case Bytecode::new_:
      if (dimensions_of_class(state, at.pool_index()) != 0)
        state.fail("Illegal new instruction\nIt names an array class");
      return;
    case Bytecode::newarray:
      if (at.array_type() < BasicType::Boolean || at.array_type() > BasicType::Long)
        state.fail("Illegal newarray instruction");
      return;
    case Bytecode::anewarray:
      if (dimensions_of_class(state, at.pool_index()) >= kArrayDimensionLimit) {
        state.fail("{}", state.types.is_inferring
                             ? "Array with too many dimensions"
                             : "Illegal anewarray instruction, array has more than 255 dimensions");
      }
      return;
    case Bytecode::multianewarray:
      if (at.dimensions() == 0 || static_cast<size_t>(at.dimensions()) > dimensions_of_class(state, at.pool_index())) {
        state.fail("Illegal dimension in multianewarray instruction");
      }
      return;
    default: return;
  }
}

}  // namespace minispot::verifier
