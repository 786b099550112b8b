// The interpreter's registers, and the pieces that its code is made of: operands, the stack, dispatch and calls of the
// runtime. The frame is described in runtime/code/interpreter_frame.h.
//
// The top value of the operand stack may be in kTop instead of memory. Each template has an entry for every such
// state, and goes on through the dispatch table of the state that it leaves, so the state is never stored or tested.
#pragma once

#include <bit>
#include <climits>

#include "classfile/bytecodes.h"
#include "runtime/classes/constant_pool.h"
#include "runtime/code/interpreter_frame.h"
#include "x64/macro_assembler.h"

namespace minispot::interp {

inline constexpr Reg64 kTop = kResult;
inline constexpr Reg32 kTop32(kTop.getIdx());
inline constexpr Reg64 kInstruction = to_register(Gpr::R13);
inline constexpr Reg64 kBody = to_register(Gpr::R12);  // only while a frame is being built
inline constexpr Reg64 kPoolCells = to_register(Gpr::R14);
inline constexpr int kSlotSize = InterpreterFrame::kSlotSize;
inline constexpr int kPoolCellShift = std::countr_zero(sizeof(PoolCell));
// An instruction's first operand follows its opcode.
inline constexpr int kOperandOffset = 1;

// What kTop holds. A float or a double is there as its bits.
enum class Top : uint8_t {
  Empty,
  Word,  // an int, a float or a Ref
  Wide,  // a long or a double
};
inline constexpr int kTopCount = 3;

// Each state's number is the number of slots that it stands for.
constexpr Top top_for(BasicType type) { return static_cast<Top>(slots_of(type)); }
constexpr int slot_count_of(Top state) { return static_cast<int>(state); }

// The part of `reg` that holds such a value.
inline Xbyak::Reg32e sized(const Reg64& reg, Top size) {
  return Xbyak::Reg32e(reg.getIdx(), size == Top::Wide ? 64 : 32);
}
inline Xbyak::Reg sized(const Reg64& reg, BasicType type) { return reg.changeBit(size_of(type) * CHAR_BIT); }

// The interpreter moves a reference as it moves an int.
constexpr BasicType moved_type_of(BasicType type) {
  return type == BasicType::Reference ? BasicType::Int : stack_type_of(type);
}

struct DispatchTables {
  static constexpr int kOpcodes = 256;
  CodeAddress entries[kTopCount][kOpcodes];
};

// What all templates share. The routines are jumped to, with kInstruction at the instruction that is running.
struct SharedCode {
  DispatchTables* dispatch;
  uint32_t* primitive_array_classes;  // low addresses, by the operand of `newarray`; its slow path fills them in
  CodeAddress reexecute;
  CodeAddress resume_after_call[kBasicTypeCount];
  CodeAddress throw_in_frame;  // the exception is in kException, and the frame's state is saved
  CodeAddress throw_top;       // the exception is in kTop
  CodeAddress throw_null_pointer;
  CodeAddress throw_array_index;  // for kArray and kIndex
  CodeAddress throw_division_by_zero;
  CodeAddress stop_at_back_edge;  // this and the next go on to run the instruction
  CodeAddress back_edges_overflowed;
  CodeAddress invocations_overflowed;  // goes on to start_method
  CodeAddress start_watched_method;    // the same, and tells the debugger
  CodeAddress start_method;            // locks if the method is synchronized, and runs its first instruction
};
extern SharedCode shared_code;

// The operands of an array access, where throw_array_index finds them.
inline constexpr Reg64 kArray = to_register(Gpr::Rdx);
inline constexpr Reg64 kIndex = to_register(Gpr::Rcx);
// For lock_object and unlock_object.
inline constexpr Reg64 kLockTemp = to_register(Gpr::Rdx);

// Whether the interpreter has to write counters, and profiles, under the present flags.
bool counts_heat();
bool writes_profiles();

class Assembler : public MacroAssembler {
 public:
  // Places the code, as that of interpreter frames unless `kind` says otherwise, and shows it for PrintInterpreter.
  CodeAddress install_code(std::string_view name, BlobKind kind = BlobKind::Interpreter);

  // The frame.

  Xbyak::Address frame_body() const { return qword[rbp + InterpreterFrame::kBodyOffset]; }
  Xbyak::Address frame_monitor_count() const { return dword[rbp + InterpreterFrame::kMonitorCountOffset]; }
  Xbyak::Address frame_stack_top() const { return qword[rbp + InterpreterFrame::kStackTopOffset]; }
  Xbyak::Address frame_instruction() const { return qword[rbp + InterpreterFrame::kInstructionOffset]; }
  Xbyak::RegExp local(int index) const { return rbp + InterpreterFrame::local_offset(index); }
  // Counts from the top of what is in memory.
  Xbyak::RegExp stack_slot(int depth) const { return rsp + depth * kSlotSize; }
  void load_frame_method(const Reg64& destination);
  // Pushes the link and the header of a frame for the method in kMethod, and sets kBody and kPoolCells.
  void push_frame_header();
  // From where the calling convention has them, to the first locals.
  void store_arguments(std::span<const BasicType> types);
  void push_top(Top state);
  void pop_top(Top state) { pop_value(kTop, state); }
  void pop_value(const Reg64& destination, Top size);
  // From where the calling convention has it.
  void move_result_to_top(BasicType result);
  // The address of the root that holds the mirror of kMethod's class.
  void load_mirror_slot(const Reg64& destination);

  // Fields and elements. A float or a double is moved as its bits.

  void load_top(BasicType type, const Xbyak::RegExp& address);
  void store_as(BasicType type, const Xbyak::RegExp& address, const Reg64& value);

  // The instruction.

  Xbyak::Address byte_operand(int offset = kOperandOffset) const { return byte[kInstruction + offset]; }
  // These two load 16 bits, which are big-endian.
  void load_unsigned_operand(const Reg32& destination, int offset = kOperandOffset);
  void load_signed_operand(const Reg64& destination, int offset = kOperandOffset);
  // A word of the pool cell that lies `cell_offset` bytes into the cells.
  Xbyak::Address cell_word(const Reg64& cell_offset, PoolUse use) const;
  // The word of the pool cell that the instruction names. It is zero until resolved.
  void load_cell(const Reg64& destination, PoolUse use);
  // The same, but resolves it if need be. Then only `destination` and the `live` top survive.
  void load_resolved_cell(const Reg64& destination, PoolUse use, Top live);
  // Moves `length` bytes on, and runs the instruction there.
  void dispatch(Top state, int length);

  // The runtime.

  void save_state();
  void restore_state();
  // With the whole operand stack in memory. The function may change the frame's instruction and stack.
  void call_vm(RuntimeFunction function, std::initializer_list<RuntimeArgument> arguments = {});
  void throw_if_null(const Xbyak::Reg& reference);
  // Orders an earlier store before later loads.
  void full_fence();

  // Counters and profiles.

  // Counts the Countdown at this offset in the HeatCounters of `body`, and jumps to `overflowed` if it has run out.
  void count_heat(const Reg64& body, const Reg64& temp, size_t countdown_offset, CodeAddress overflowed);
  // If the method is being profiled, runs the code of `emit` with `site` at the instruction's part of the profile.
  // Destroys kScratch and the flags.
  void if_profiling(const Reg64& site, FunctionRef<void()> emit);
};

}  // namespace minispot::interp
