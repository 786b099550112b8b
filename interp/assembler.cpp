#include "interp/assembler.h"

#include "base/compile_events.h"
#include "base/flags.h"
#include "base/image_data.h"
#include "interp/runtime.h"
#include "runtime/classes/class.h"
#include "runtime/code/profile.h"
#include "x64/disassembler.h"

namespace minispot::interp {

IN_IMAGE SharedCode shared_code = {};

bool counts_heat() { return flags.UseCompiler && flags.TieredStopAtLevel > 0; }

bool writes_profiles() { return counts_heat() && !flags.TieredCompilation && !flags.NeverActAsServerClassMachine; }

CodeAddress Assembler::install_code(std::string_view name, BlobKind kind) {
  const MachineCode code = finish();
  const CodeBlob& blob = install_stub(code, name, kind);
  if (wants<CodeEmitted>()) {
    auto text = [&] { return disassemble(blob, code.comments); };
    report(CodeEmitted{.text = text, .name = CodeEmitted::kInterpreter});
  }
  return blob.code;
}

void Assembler::push_frame_header() {
  push(rbp);
  mov(rbp, rsp);
  sub(rsp, InterpreterFrame::kHeaderSize);
  mov(frame_method(), kMethod);
  mov(kPoolCells, qword[kMethod + offsetof(Method, holder)]);
  mov(kPoolCells, qword[kPoolCells + offsetof(Class, pool_cells)]);
  // The address is low, so its upper half is a monitor count of zero.
  static_assert(InterpreterFrame::kMonitorCountOffset == InterpreterFrame::kPoolCellsOffset + kSlotSize / 2);
  mov(qword[rbp + InterpreterFrame::kPoolCellsOffset], kPoolCells);
}

void Assembler::store_arguments(std::span<const BasicType> types) {
  ArgumentLocations locations;
  int index = 0;
  for (BasicType type : types) {
    const Location source = locations.next(type);
    const Xbyak::Address slot = qword[local(index)];
    if (source.kind == Location::Kind::Gpr) {
      mov(slot, to_register(source.gpr()));
    } else if (source.kind == Location::Kind::Xmm) {
      movq(slot, Xmm(source.number));
    } else {
      mov(kScratch, qword[rbp + source.number]);
      mov(slot, kScratch);
    }
    index += slots_of(type);
  }
}

void Assembler::push_top(Top state) {
  for (int slot = 0; slot < static_cast<int>(state); slot++) push(kTop);
}

void Assembler::pop_top(Top state) {
  if (state == Top::Word) pop(kTop);
  if (state == Top::Wide) pop_wide(kTop);
}

void Assembler::pop_wide(const Reg64& destination) {
  pop(destination);
  pop(destination);
}

void Assembler::load_unsigned_operand(const Reg32& destination, int offset) {
  movzx(destination, word[kInstruction + offset]);
  rol(destination.cvt16(), 8);
}

void Assembler::load_signed_operand(const Reg64& destination, int offset) {
  movzx(destination.cvt32(), word[kInstruction + offset]);
  bswap(destination);
  sar(destination, 48);
}

void Assembler::load_cell(const Reg64& destination, PoolUse use) {
  constexpr int kSwappedIndexShift = 16;
  constexpr int kCellShift = std::countr_zero(sizeof(PoolCell));
  const Reg32 cell = destination.cvt32();
  movzx(cell, word[kInstruction + 1]);
  bswap(cell);
  shr(cell, kSwappedIndexShift - kCellShift);
  mov(cell, dword[kPoolCells + destination + static_cast<int>(use) * sizeof(uint32_t)]);
}

void Assembler::load_resolved_cell(const Reg64& destination, PoolUse use, Top live) {
  Label& resolved = new_label();
  load_cell(destination, use);
  test(destination.cvt32(), destination.cvt32());
  jz(slow_path([this, destination, live, &resolved] {
    push_top(live);
    call_vm(resolve_operand, {rbp});
    mov(destination.cvt32(), kResult.cvt32());
    pop_top(live);
    jmp(resolved);
  }));
  L(resolved);
}

void Assembler::dispatch(Top state, int length) {
  const Reg64 opcode = rbx;
  movzx(opcode.cvt32(), byte[kInstruction + length]);
  if (length != 0) add(kInstruction, length);
  jmp(qword[opcode * sizeof(CodeAddress) + absolute(shared_code.dispatch->entries[static_cast<int>(state)])]);
}

void Assembler::save_state() {
  mov(frame_instruction(), kInstruction);
  mov(frame_stack_top(), rsp);
}

void Assembler::restore_state() {
  mov(kInstruction, frame_instruction());
  mov(rsp, frame_stack_top());
  mov(kPoolCells.cvt32(), dword[rbp + InterpreterFrame::kPoolCellsOffset]);
}

void Assembler::call_vm(RuntimeFunction function, std::initializer_list<RuntimeArgument> arguments) {
  save_state();
  call_runtime(function, arguments);
  restore_state();
}

void Assembler::throw_if_null(const Xbyak::Reg& reference) {
  test(reference.cvt32(), reference.cvt32());
  jump_to(Cc::Equal, shared_code.throw_null_pointer);
}

void Assembler::if_profiling(const Reg64& site, FunctionRef<void()> emit) {
  if (!writes_profiles()) return;
  Label done;
  mov(kScratch, frame_method());
  mov(site, qword[kScratch + offsetof(Method, profile)]);
  test(site, site);
  jz(done);
  const Reg64 bci = kScratch;
  mov(bci, qword[kScratch + offsetof(Method, code.bytes)]);
  neg(bci);
  add(bci, kInstruction);
  mov(site, qword[site + offsetof(MethodProfile, site_addresses)]);
  mov(site.cvt32(), dword[site + bci * sizeof(uint32_t)]);
  emit();
  L(done);
}

}  // namespace minispot::interp
