// The register constraints of each operation: the contract between the allocator and the emitter.
#include "jit/regalloc/allocation.h"
#include "x64/cpu_features.h"

namespace minispot::lir {
namespace {

constexpr RegisterSet kSavedByC = set_of(Gpr::Rbx, Gpr::R12, Gpr::R13, Gpr::R14);

Demand call_demand(const Instruction& call, RegisterSet clobbers) {
  if (call.type == Type::Void) return {.clobbers = clobbers};
  return {.clobbers = clobbers, .fixed_result = lives_in_xmm(call.type) ? kFirstXmm : place_of(kResultGpr)};
}

Demand fixed_demand(Place result, RegisterSet others = 0) {
  return {.clobbers = others | set_of(result), .fixed_result = result};
}

Demand shift_demand(const Instruction& shift) {
  if (shift.input(1)->is(Op::Constant)) return {.overlap = Overlap::FirstInput};
  if (is_shift(shift.op) && cpu_features().bmi2) return {};
  return {.clobbers = set_of(Gpr::Rcx), .operands_avoid_clobbers = true, .overlap = Overlap::FirstInput};
}

Demand arithmetic_demand(const Instruction& instruction) {
  Op op = instruction.op;
  if (lives_in_xmm(instruction.type)) {
    bool has_avx_form = is_vector(instruction.type) || (op != Op::Min && op != Op::Max);
    return {.overlap = has_avx_form && cpu_features().avx ? Overlap::AnyInput : Overlap::FirstInput};
  }
  if (is_shift(op) || op == Op::RotateLeft) return shift_demand(instruction);
  switch (op) {
    case Op::Div: return fixed_demand(place_of(Gpr::Rax), set_of(Gpr::Rdx));
    case Op::Rem:
    case Op::MulHigh:
    case Op::UnsignedMulHigh: return fixed_demand(place_of(Gpr::Rdx), set_of(Gpr::Rax));
    default: return {.overlap = Overlap::FirstInput};
  }
}

// An exit's arguments need registers. The scratch register serves one, and a folded test has the other in a register.
Demand exit_demand(const Instruction& instruction) {
  bool has_folded_test = instruction.is(Op::Guard) && instruction.input(0)->folded;
  return {.temp = instruction.exit->arguments[1] != nullptr && !has_folded_test ? Type::Int : Type::Void};
}

// The rows from Add to Abs, whose demands follow from their type.
bool is_basic_arithmetic(Op op) { return op >= Op::Add && op <= Op::Abs; }

}  // namespace

Demand demand_of(const Instruction& instruction) {
  if (has_any(instruction.op, Calls)) return call_demand(instruction, kAllocatable);
  if (is_basic_arithmetic(instruction.op)) return arithmetic_demand(instruction);
  switch (instruction.op) {
    case Op::Parameter: return fixed_demand(place_of(*instruction.pointer<Location>()));
    case Op::CaughtException: return fixed_demand(place_of(kExceptionGpr));
    case Op::CallLeaf: return call_demand(instruction, kAllocatable & ~kSavedByC);
    case Op::FindMethod:
      return fixed_demand(place_of(kMethodGpr), set_of(Gpr::Rax, kCallScratchGpr) | kAllocatableXmms);
    case Op::MultiplyAdd:
    case Op::AddIfBelow:
    case Op::ReverseBytes:
    case Op::ZeroExtend: return {.overlap = Overlap::FirstInput};
    case Op::CompareLanes: return {.overlap = cpu_features().avx ? Overlap::AnyInput : Overlap::FirstInput};
    case Op::AddInOrder: return {.overlap = Overlap::FirstInput, .temp = instruction.input(1)->type};
    case Op::Reduce: return {.temp = instruction.input(0)->type};
    case Op::IsSubtype:
    case Op::Exchange:
    case Op::FetchAndAdd:
    case Op::NewInstance:
    case Op::NewArrayOfClass:
    case Op::NewArray: return {.overlap = Overlap::None};
    case Op::CompareAndSwap:
    case Op::CompareAndExchange: {
      Demand demand = fixed_demand(place_of(Gpr::Rax));
      demand.operands_avoid_clobbers = true;
      return demand;
    }
    case Op::Guard:
    case Op::Leave: return exit_demand(instruction);
    case Op::Lock:
    case Op::Unlock: return {.temp = Type::Long};
    default: return {};
  }
}

bool needs_register(const Instruction& user, size_t input_index) {
  Value input = user.input(input_index);
  if (input->is(Op::ReservedRegister) || has_any(user.op, Calls)) return false;
  if (is_vector(input->type) && !cpu_features().avx) return true;
  if (is_basic_arithmetic(user.op)) {
    if (is_shift(user.op) || user.op == Op::RotateLeft)
      return input_index == 0 ? is_vector(user.type) : !input->is(Op::Constant);
    bool is_branchy = is_floating(user.type) && (user.is(Op::Min) || user.is(Op::Max));
    bool takes_memory = input_index == 1 && !is_branchy;
    return lives_in_xmm(user.type) && !takes_memory;
  }
  switch (user.op) {
    case Op::Compare:
    case Op::TestBits:
    case Op::ThreeWayCompare: return input_index == 0 && (input->is_constant() || !user.input(1)->is_immediate());
    case Op::Store:
    case Op::Modify:
    case Op::NewArray: return !input->is_immediate();
    case Op::IsSubtype: return input_index == 0 || !input->is(Op::Constant);
    case Op::CompareAndSwap:
    case Op::CompareAndExchange: return input_index == 2;
    case Op::MultiplyAdd:
    case Op::AddIfBelow: return input_index == 1;
    case Op::Convert: return is_floating(input->type);
    case Op::Materialize:
    case Op::BitCount:
    case Op::LeadingZeros:
    case Op::TrailingZeros:
    case Op::ReverseBytes:
    case Op::ZeroExtend:
    case Op::Reinterpret:
    case Op::Overflows:
    case Op::Select:
    case Op::Exchange:
    case Op::FetchAndAdd:
    case Op::KeepAlive:
    case Op::FindMethod:
    case Op::CallLeaf:
    case Op::Return:
    case Op::Unwind: return false;
    default: return true;
  }
}

}  // namespace minispot::lir
