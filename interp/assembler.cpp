#include "interp/assembler.h"

#include "base/compile_events.h"
#include "base/flags.h"
#include "base/image_data.h"
#include "interp/runtime.h"
#include "runtime/classes/class.h"
#include "runtime/code/profile.h"
#include "x64/disassembler.h"
#include "x64/profiling.h"
#include "x64/reference_access.h"

namespace minispot::interp {
namespace {

constexpr int kOperandBits = 16;

}  // namespace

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

void Assembler::load_frame_method(const Reg64& destination) {
  mov(destination, frame_body());
  mov(destination, qword[destination + offsetof(MethodBody, method)]);
}

void Assembler::push_frame_header() {
  mov(kBody, qword[kMethod + offsetof(Method, current_body)]);
  push(rbp);
  mov(rbp, rsp);
  sub(rsp, InterpreterFrame::kHeaderSize);
  mov(frame_body(), kBody);
  mov(kPoolCells, qword[kBody + offsetof(MethodBody, edition)]);
  mov(kPoolCells, qword[kPoolCells + offsetof(Edition, cells)]);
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
  for (int slot = 0; slot < slot_count_of(state); slot++) push(kTop);
}

void Assembler::pop_value(const Reg64& destination, Top size) {
  for (int slot = 0; slot < slot_count_of(size); slot++) pop(destination);
}

void Assembler::move_result_to_top(BasicType result) {
  if (result == BasicType::Float) movd(kTop32, xmm0);
  if (result == BasicType::Double) movq(kTop, xmm0);
}

void Assembler::load_mirror_slot(const Reg64& destination) {
  mov(destination, qword[kMethod + offsetof(Method, holder)]);
  mov(destination, qword[destination + offsetof(Class, mirror_slot)]);
}

void Assembler::load_top(BasicType type, const Xbyak::RegExp& address) {
  switch (type) {
    case BasicType::Boolean:
    case BasicType::Byte: return movsx(kTop32, byte[address]);
    case BasicType::Char: return movzx(kTop32, word[address]);
    case BasicType::Short: return movsx(kTop32, word[address]);
    case BasicType::Reference: return load_reference(*this, kTop32, address);
    default: return mov(sized(kTop, type), ptr[address]);
  }
}

void Assembler::store_as(BasicType type, const Xbyak::RegExp& address, const Reg64& value) {
  type == BasicType::Reference ? store_reference(*this, address, value.cvt32()) : mov(ptr[address], sized(value, type));
}

void Assembler::load_unsigned_operand(const Reg32& destination, int offset) {
  movzx(destination, word[kInstruction + offset]);
  rol(destination.cvt16(), CHAR_BIT);
}

// Swapping a register's bytes leaves the operand in its highest bits.
void Assembler::load_signed_operand(const Reg64& destination, int offset) {
  movzx(destination.cvt32(), word[kInstruction + offset]);
  bswap(destination);
  sar(destination, destination.getBit() - kOperandBits);
}

Xbyak::Address Assembler::cell_word(const Reg64& cell_offset, PoolUse use) const {
  return dword[kPoolCells + cell_offset + static_cast<int>(use) * sizeof(uint32_t)];
}

// One shift both brings the swapped index down and scales it.
void Assembler::load_cell(const Reg64& destination, PoolUse use) {
  const Reg32 cell = destination.cvt32();
  movzx(cell, word[kInstruction + kOperandOffset]);
  bswap(cell);
  shr(cell, cell.getBit() - kOperandBits - kPoolCellShift);
  mov(cell, cell_word(destination, use));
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

// A locked instruction on a dead word is cheaper than `mfence`.
void Assembler::full_fence() {
  lock();
  add(dword[stack_slot(-1)], 0);
}

// A profile has counters of its own, which only measure: the method's decide when to call the runtime.
void Assembler::count_heat(const Reg64& body, const Reg64& temp, size_t countdown_offset, CodeAddress overflowed) {
  if (writes_profiles()) {
    Label unprofiled;
    mov(temp, qword[body + offsetof(MethodBody, profile)]);
    test(temp, temp);
    jz(unprofiled, T_SHORT);
    count_down(*this, temp + offsetof(MethodProfile, heat) + countdown_offset);
    L(unprofiled);
  }
  mov(temp, qword[body + offsetof(MethodBody, counters)]);
  count_down(*this, temp + offsetof(MethodCounters, heat) + countdown_offset);
  jump_to(Cc::Sign, overflowed);
}

void Assembler::if_profiling(const Reg64& site, FunctionRef<void()> emit) {
  if (!writes_profiles()) return;
  Label done;
  mov(kScratch, frame_body());
  mov(site, qword[kScratch + offsetof(MethodBody, profile)]);
  test(site, site);
  jz(done);
  const Reg64 bci = kScratch;
  mov(bci, qword[kScratch + offsetof(MethodBody, code.bytes)]);
  neg(bci);
  add(bci, kInstruction);
  mov(site, qword[site + offsetof(MethodProfile, site_addresses)]);
  mov(site.cvt32(), dword[site + bci * sizeof(uint32_t)]);
  emit();
  L(done);
}

}  // namespace minispot::interp
