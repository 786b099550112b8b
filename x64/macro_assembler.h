// xbyak, plus what every piece of generated code needs: frames, polls, calls, constants and slow paths.
// Larger sequences are free functions in allocation.h, locking.h, type_checks.h, dispatch.h and profiling.h.
//
// The code is assembled apart and placed later, so leave it only through call_to and jump_to, and take a label's
// address only rip-relative or by emit_address. Forward jumps are near unless they say T_SHORT.
// Every helper may destroy the flags, kScratch and kFloatScratch.
#pragma once

#include <xbyak/xbyak.h>

#include <deque>
#include <functional>
#include <initializer_list>
#include <string_view>

#include "heap/object.h"
#include "runtime/code/calling_convention.h"
#include "runtime/code/machine_code.h"
#include "runtime/code/stub_table.h"
#include "x64/runtime_function.h"

namespace minispot {

using Xbyak::Label;
using Xbyak::Reg32;
using Xbyak::Reg64;
using Xbyak::Xmm;

constexpr Reg64 to_register(Gpr gpr) { return Reg64(static_cast<int>(gpr)); }

inline constexpr Reg64 kThread = to_register(kThreadGpr);
inline constexpr Reg64 kMethod = to_register(kMethodGpr);
inline constexpr Reg64 kResult = to_register(kResultGpr);
inline constexpr Reg64 kException = to_register(kExceptionGpr);
inline constexpr Reg64 kScratch = to_register(kScratchGpr);
inline constexpr Reg64 kCallScratch = to_register(kCallScratchGpr);
inline constexpr Xmm kFloatScratch(kScratchXmm);
constexpr Reg64 argument_register(int index) { return to_register(kArgumentGprs[index]); }

// The System V convention, for calls of C and from it. Its results are in the same registers as Java's.
inline constexpr Gpr kCArgumentGprs[] = {Gpr::Rdi, Gpr::Rsi, Gpr::Rdx, Gpr::Rcx, Gpr::R8, Gpr::R9};
inline constexpr int kCArgumentXmmCount = 8;
constexpr Reg64 c_argument_register(int index) { return to_register(kCArgumentGprs[index]); }

// By their hardware numbers.
// clang-format off
enum class Cc : uint8_t {
  Overflow, NoOverflow, Below, AboveOrEqual, Equal, NotEqual, BelowOrEqual, Above,
  Sign, NoSign, Parity, NoParity, Less, GreaterOrEqual, LessOrEqual, Greater,
};
// clang-format on
constexpr Cc negate(Cc condition) { return static_cast<Cc>(static_cast<uint8_t>(condition) ^ 1); }

// A register, a 32-bit number or a low address.
struct RuntimeArgument {
  RuntimeArgument(const Xbyak::Reg& source) : gpr(source.getIdx()) {}
  RuntimeArgument(int32_t value) : immediate(value) {}
  RuntimeArgument(const void* metadata) : immediate(static_cast<int32_t>(reinterpret_cast<uintptr_t>(metadata))) {}

  bool is_register() const { return gpr != kNoRegister; }

  static constexpr int kNoRegister = -1;
  int gpr = kNoRegister;
  int32_t immediate = 0;
};

class MacroAssembler : public Xbyak::CodeGenerator {
 public:
  // Emitting more than this throws Xbyak::Error.
  static constexpr size_t kMaxCodeSize = size_t{2} << 20;

  MacroAssembler();
  ~MacroAssembler() override;

  uint32_t offset() const { return static_cast<uint32_t>(getSize()); }
  // Of a label that is bound.
  uint32_t offset_of(const Label& label) const { return static_cast<uint32_t>(label.getAddress() - getCode()); }
  // Pads with long no-ops, to a power of two up to kCodeAlignment.
  void align_code(size_t alignment);
  // Pads with breakpoints, where nothing falls through.
  void align_with_breakpoints(size_t alignment);
  // Shown by the disassembler before the next instruction.
  void comment(std::string_view text);

  // A label that lives as long as the assembler, for slow paths to capture.
  Label& new_label() { return labels_.emplace_back(); }
  // Has `emit` run later, out of line, with the returned label bound before it.
  virtual Label& slow_path(std::function<void()> emit);
  // Emits the slow paths so far. `finish` does it for the rest.
  void emit_slow_paths();

  // Ends the assembly.
  MachineCode finish();
  // Ends the assembly of code that lives for ever, and places it. Names it for perf.
  CodeAddress install(std::string_view name, BlobKind kind = BlobKind::Stub);

  // Operands.

  // The field at `offset` of the object whose Ref is in `reference`: `dword[field(object, offset)]`.
  static Xbyak::RegExp field(const Xbyak::Reg& reference, int offset) {
    return reference.cvt64() * (1 << kRefShift) + offset;
  }
  // A low address: `dword[absolute(&counter)]`.
  static Xbyak::RegExp absolute(const void* address) { return Xbyak::RegExp(reinterpret_cast<size_t>(address)); }
  void load_address(const Xbyak::Reg& destination, const void* low_address);
  void decode(const Reg64& destination, const Xbyak::Reg& reference) { lea(destination, ptr[field(reference, 0)]); }
  void encode(const Reg64& pointer) { shr(pointer, kRefShift); }
  // The Class* of an object. It is one instruction, so it may be an implicit null check.
  void load_class(const Xbyak::Reg& destination, const Xbyak::Reg& reference);

  // Fields of the JavaThread.
  Xbyak::Address thread_poll_word() const;
  Xbyak::Address thread_exit_frame() const;
  Xbyak::Address thread_pending_exception() const;

  // Constants, in tables after the code.

  // `root` holds a Ref until the code is installed; from then on the table does. Equal roots share an index.
  uint32_t object_constant_index(const uint32_t* root);
  Xbyak::Address object_constant(const uint32_t* root);  // a dword
  // The place of these bytes, aligned to their number, which is a power of two up to 32: `qword[rip + label]`.
  Label& data_constant(const void* bytes, size_t size);
  // Emits the label's low address as 32 bits, for a jump table.
  void emit_address(Label& label);

  // Control. What returns a number gives the offset of the return address, which is the site's key.

  void jump_if(Cc condition, const Label& target, LabelType type = T_AUTO);
  void jump_to(const void* code);
  void jump_to(Cc condition, const void* code);
  uint32_t call_to(const void* code);
  void jump_to(Stub stub) { jump_to(address_of(stub)); }
  uint32_t call_to(Stub stub) { return call_to(address_of(stub)); }

  // The first instructions of a method: the stack check and safepoint poll, for `stack_needed` bytes. That is the
  // frame, or what it would take once deoptimized if that is more. Pass null if kMethod holds the method anyway.
  // A leaf with a small frame may do without.
  void poll_at_entry(const Method* method, int stack_needed);
  // `frame_size` is rbp - rsp, a multiple of 16. Leave with `leave`.
  void enter_frame(int frame_size);
  // In a loop: jumps to `slow` if the thread has to stop. That calls Stub::Poll, and jumps back.
  void poll(const Label& slow);

  // Java calls, with the arguments in place. An interface call selects the method first (dispatch.h).
  uint32_t call_method();                // the one in kMethod
  uint32_t call_direct(Method& callee);  // by a displacement that follows the entry; compiled methods only
  // These two are for callers that go on while a debugger watches the thread's calls, as compiled code does not.
  uint32_t call_watched_method();
  void jump_to_method();
  // Clears the zero flag if the thread is watched for one of these things: see runtime/debugging/debugger.h.
  void test_watched(uint8_t watched);

  // A site. The arguments after the thread are in argument_register(0) and up, as for a Java call, or are given here
  // and moved there as if all at once. The result is in kResult; no other register survives.
  uint32_t call_runtime(RuntimeFunction function, std::initializer_list<RuntimeArgument> arguments = {});
  // A site that saves all registers, vectors too, for slow paths. At most three arguments; the result is in kScratch.
  uint32_t call_runtime_preserving(RuntimeFunction function, std::initializer_list<RuntimeArgument> arguments = {});
  // No site. The arguments are in c_argument_register(0) and up, and rsp is aligned. rbx and r12-r15 survive.
  void call_leaf(LeafFunction function);

 private:
  struct DataConstant {
    std::string bytes;
    Label* label;
  };

  void emit_displacement(MachineCode::Relocation::Kind kind, const void* target);
  // The last instruction ends with the row's address.
  void note_function(const FunctionRow& row);
  void move_arguments(std::initializer_list<RuntimeArgument> arguments);
  void emit_tables();

  MachineCode result_;
  std::deque<Label> labels_;
  std::deque<std::pair<Label*, std::function<void()>>> slow_paths_;
  std::vector<DataConstant> data_constants_;
  std::vector<std::pair<uint32_t, Label*>> label_addresses_;
  Label object_constants_;
};

}  // namespace minispot
