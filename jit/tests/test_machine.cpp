#include "jit/tests/test_machine.h"

#include "base/check.h"
#include "jit/emit/emit.h"
#include "jit/prepare/prepare.h"
#include "runtime/classes/metadata_arena.h"
#include "runtime/classes/method.h"
#include "runtime/threads/java_thread.h"
#include "x64/macro_assembler.h"
#include "x64/stubs.h"

namespace minispot::lir {
namespace {

using namespace Xbyak::util;

CodeAddress generate_callee() {
  MacroAssembler masm;
  ArgumentLocations locations;
  masm.enter_frame(0);
  masm.xor_(eax, eax);
  for (int weight = 1; weight <= kCalleeArgumentCount; weight++) {
    Location argument = locations.next(BasicType::Int);
    argument.is_frame() ? masm.imul(ebx, dword[rbp + argument.number], weight)
                        : masm.imul(ebx, Reg32(argument.number), weight);
    masm.add(eax, ebx);
  }
  for (Place place = place_of(Gpr::Rcx); place < kPlaceCount; place++) {
    if ((kAllocatable & set_of(place)) == 0) continue;
    place < kFirstXmm ? masm.mov(Reg64(place), -1) : masm.xorps(Xmm(place - kFirstXmm), Xmm(place - kFirstXmm));
  }
  masm.leave();
  masm.ret();
  return masm.install("callee");
}

using Trampoline = void (*)(const void* code, void* argument, const void* thread);

Trampoline generate_trampoline() {
  MacroAssembler masm;
  const Reg64 saved[] = {rbx, r12, r13, r14, r15};
  for (const Reg64& one : saved) masm.push(one);
  masm.mov(kThread, rdx);
  masm.call(rdi);
  for (auto one = std::rbegin(saved); one != std::rend(saved); ++one) masm.pop(*one);
  masm.ret();
  return reinterpret_cast<Trampoline>(const_cast<uint8_t*>(masm.install("trampoline")));
}

struct Machine {
  Machine() {
    GUARANTEE(initialize_code_cache());
    generate_stubs();
    connect_stubs();
    callee = metadata.make<Method>();
    callee->entry = generate_callee();
    call = generate_trampoline();
  }

  MetadataArena metadata;
  Method* callee;
  Trampoline call;
  alignas(JavaThread) std::byte thread[sizeof(JavaThread)] = {};
};

Machine& machine() {
  static Machine& only = *new Machine;
  return only;
}

}  // namespace

Method& test_callee() { return *machine().callee; }

Allocation TestProgram::allocate(RegisterSet usable) {
  Allocation allocation(graph, prepare(graph));
  GUARANTEE(analyze_liveness(allocation));
  assign_registers(allocation, is_final_code(request), usable);
  assign_slots(allocation, reserved_frame_bytes(request));
  return allocation;
}

void TestProgram::run(const Allocation& allocation, void* argument) const {
  DebugInfoWriter debug_info;
  std::optional<MachineCode> code = emit_code(request, allocation, plan_frame(request, allocation), debug_info);
  machine().call(install_stub(code.value(), "test program").code, argument, machine().thread);
}

}  // namespace minispot::lir
