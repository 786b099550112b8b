#include "interp/watching.h"

#include "interp/assembler.h"
#include "interp/entries.h"
#include "interp/interpreter.h"
#include "runtime/classes/class.h"
#include "runtime/classes/intrinsics.h"
#include "runtime/classes/loader.h"
#include "runtime/code/frame.h"
#include "runtime/debugging/debugger.h"
#include "runtime/threads/java_thread.h"

namespace minispot {
namespace interp {
namespace {

constexpr Reg64 kOpcode = to_register(Gpr::Rbx);

uint32_t ask_debugger(JavaThread& thread, InterpreterFrame frame) {
  return debugging.debugger.load()->before_instruction(thread, frame) ? 1 : 0;
}

uint8_t watched_at(Bytecode op) {
  if (is_return(op)) return Watched::kInstructions | Watched::kReturns;
  const bool uses_field = op >= Bytecode::getstatic && op <= Bytecode::putfield;
  return uses_field ? Watched::kInstructions | Watched::kFields : Watched::kInstructions;
}

class WatchingRoutines : public Assembler {
 public:
  explicit WatchingRoutines(const DispatchTables& plain) : plain_(plain) {}

  // Fills the tables with routines that lead to the plain ones.
  void generate(DispatchTables& watching) {
    std::map<std::pair<int, uint8_t>, uint32_t> offsets;
    for (int state = 0; state < kTopCount; state++) {
      for (const Bytecode op : {Bytecode::nop, Bytecode::return_, Bytecode::getfield}) {
        offsets[{state, watched_at(op)}] = offset();
        filter(static_cast<Top>(state), watched_at(op));
      }
    }
    ask();
    const CodeAddress code = install_code("interpreter: watching");
    watching = plain_;
    for (int state = 0; state < kTopCount; state++) {
      for (int op = 0; op < static_cast<int>(kBytecodeCount); op++) {
        watching.entries[state][op] = code + offsets.at({state, watched_at(static_cast<Bytecode>(op))});
      }
    }
  }

 private:
  void run_instruction(Top state) {
    jmp(qword[kOpcode * sizeof(CodeAddress) + absolute(plain_.entries[static_cast<int>(state)])]);
  }

  void filter(Top state, uint8_t watched) {
    const Reg64 body = rcx;
    const Reg64 breakpoints = rdx;
    Label run;
    Label stop;
    test_watched(watched);
    jnz(stop, T_SHORT);
    mov(body, frame_body());
    mov(breakpoints.cvt32(), dword[body + offsetof(MethodBody, breakpoints)]);
    test(breakpoints, breakpoints);
    jz(run, T_SHORT);
    sub(breakpoints, qword[body + offsetof(MethodBody, code.bytes)]);
    cmp(byte[breakpoints + kInstruction], 0);
    jne(stop, T_SHORT);
    L(run);
    run_instruction(state);
    L(stop);
    push_top(state);
    jmp(ask_, T_NEAR);
  }

  void ask() {
    constexpr int kMostArgumentSlots = 256;
    Label leave_frame;
    L(ask_);
    save_state();
    sub(rsp, kMostArgumentSlots * kSlotSize);
    call_runtime(ask_debugger, {rbp});
    restore_state();
    test(kResult, kResult);
    jnz(leave_frame, T_SHORT);
    movzx(kOpcode.cvt32(), byte[kInstruction]);
    run_instruction(Top::Empty);
    L(leave_frame);
    mov(kResult, qword[kThread + offsetof(JavaThread, forced_result)]);
    movq(xmm0, kResult);
    leave();
    ret();
  }

  const DispatchTables& plain_;
  Label ask_;
};

struct BothTables {
  BothTables() : plain(*shared_code.dispatch) { WatchingRoutines(plain).generate(watching); }

  DispatchTables plain;
  DispatchTables watching{};
};

// Only its own entry registers an object for finalization.
bool constructs_finalizable_object(const JavaThread& thread, const Method& method) {
  if (method.intrinsic != Intrinsic::ObjectInit) return false;
  return decode(static_cast<Ref>(Frame::newest(thread).register_file()[kArgumentGprs[0]]))->klass()->has_finalizer;
}

}  // namespace
}  // namespace interp

void watch_instructions(bool is_on) {
  static const interp::BothTables* tables = nullptr;
  if (tables == nullptr && !is_on) return;
  if (tables == nullptr) tables = boot_loader().arena.make<interp::BothTables>();
  *interp::shared_code.dispatch = is_on ? tables->watching : tables->plain;
}

const void* watched_entry_for(JavaThread& thread, Method& method) {
  if (debugging.debugger.load()->skips_call(thread)) return address_of(Stub::SkipCall);
  const void* usual = interpreted_entry_for(thread, method);
  return method.has_bytecode() && !interp::constructs_finalizable_object(thread, method)
             ? interp::bytecode_entry_for(method)
             : usual;
}

}  // namespace minispot
