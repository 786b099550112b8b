// The routines that templates, entries and the rest of the VM jump to: throwing, resuming, and the slow paths of
// entries and back edges.
#include <algorithm>

#include "interp/runtime.h"
#include "interp/templates.h"
#include "runtime/classes/class.h"
#include "runtime/classes/loader.h"
#include "runtime/debugging/debugger.h"
#include "x64/locking.h"
#include "x64/runtime_entries.h"

namespace minispot::interp {
namespace {

class SharedRoutines : public Assembler {
 public:
  void generate() {
    CodeAddress invalid_instruction = nullptr;
    start(invalid_instruction, "invalid instruction");
    call_vm(throw_invalid_instruction, {rbp});
    resumptions();
    implicit_exceptions();
    throwing();
    back_edge_slow_paths();
    method_start();
    if (debugging.is_prepared) watched_method_start();
    const CodeAddress code = install_code("interpreter: shared routines");
    for (auto [address, routine_offset] : routines_) *address = code + routine_offset;
    for (auto& table : shared_code.dispatch->entries) std::ranges::fill(table, invalid_instruction);
  }

 private:
  void start(CodeAddress& address, std::string_view name) {
    comment(name);
    routines_.emplace_back(&address, offset());
  }

  void resumptions() {
    start(shared_code.reexecute, "re-execute");
    restore_state();
    dispatch(Top::Empty, 0);

    for (BasicType type : {BasicType::Void, BasicType::Int, BasicType::Long, BasicType::Float, BasicType::Double}) {
      start(shared_code.resume_after_call[index_of(type)], "resume after a call");
      resume_after_call(type);
    }
  }

  void resume_after_call(BasicType result) {
    restore_state();
    move_result_to_top(result);
    Label long_instruction;
    static_assert(Bytecode::invokedynamic > Bytecode::invokeinterface);
    cmp(byte[kInstruction], static_cast<int>(Bytecode::invokeinterface));
    jae(long_instruction, T_SHORT);
    dispatch(top_for(result), length_of(Bytecode::invokevirtual));
    L(long_instruction);
    dispatch(top_for(result), length_of(Bytecode::invokeinterface));
  }

  void implicit_exceptions() {
    start(shared_code.throw_null_pointer, "throw NullPointerException");
    call_vm(entries::throw_null_pointer);
    start(shared_code.throw_array_index, "throw ArrayIndexOutOfBoundsException");
    const Reg32 length = kArray.cvt32();
    mov(length, dword[field(kArray, Array::kLengthOffset)]);
    call_vm(entries::throw_array_index, {kIndex, length});
    start(shared_code.throw_division_by_zero, "throw ArithmeticException");
    call_vm(entries::throw_division_by_zero);
  }

  void throwing() {
    start(shared_code.throw_top, "throw");
    save_state();
    start(shared_code.throw_in_frame, "find a handler");
    mov(rsp, frame_stack_top());
    call_runtime(enter_handler, {rbp, kException});
    Label unwind;
    btr(kException, kUnhandledBit);
    jc(unwind, T_SHORT);
    restore_state();
    dispatch(Top::Word, 0);
    L(unwind);
    leave();
    jump_to(Stub::Throw);
  }

  void back_edge_slow_paths() {
    start(shared_code.stop_at_back_edge, "safepoint at a back edge");
    save_state();
    call_to(Stub::Poll);
    dispatch(Top::Empty, 0);

    start(shared_code.back_edges_overflowed, "hot loop");
    call_vm(find_osr_entry, {rbp});
    Label stay;
    test(kResult, kResult);
    jz(stay, T_SHORT);
    mov(argument_register(0), rbp);
    jmp(kResult);
    L(stay);
    dispatch(Top::Empty, 0);
  }

  void method_start() {
    start(shared_code.invocations_overflowed, "hot method");
    call_vm(report_hot_method, {rbp});
    load_frame_method(kMethod);

    start(shared_code.start_method, "lock the method's monitor");
    Label run;
    test(byte[kMethod + offsetof(Method, access)], AccessFlags::kSynchronized);
    jz(run);
    const Reg64 object = rsi;
    load_method_monitor(object);
    lock_object(*this, object, kLockTemp, slow_path([this] {
      call_vm(lock_method_monitor, {rbp});
      push(kResult);
      inc(frame_monitor_count());
      dispatch(Top::Empty, 0);
    }));
    push(object);
    inc(frame_monitor_count());
    L(run);
    dispatch(Top::Empty, 0);
  }

  void watched_method_start() {
    start(shared_code.start_watched_method, "enter a method under a debugger");
    Label locked;
    test(byte[kMethod + offsetof(Method, access)], AccessFlags::kSynchronized);
    jz(locked);
    call_vm(lock_method_monitor, {rbp});
    push(kResult);
    inc(frame_monitor_count());
    L(locked);
    call_vm(report_method_entry, {rbp});
    dispatch(Top::Empty, 0);
  }

  void load_method_monitor(const Reg64& object) {
    Label is_static;
    Label done;
    test(byte[kMethod + offsetof(Method, access)], AccessFlags::kStatic);
    jnz(is_static, T_SHORT);
    mov(object.cvt32(), dword[local(0)]);
    jmp(done, T_SHORT);
    L(is_static);
    load_mirror_slot(object);
    mov(object.cvt32(), dword[object]);
    L(done);
  }

  std::vector<std::pair<CodeAddress*, uint32_t>> routines_;
};

}  // namespace

void generate_shared_code() {
  shared_code.dispatch = boot_loader().arena.make<DispatchTables>();
  constexpr int kArrayTypeLimit = static_cast<int>(BasicType::Long) + 1;  // the operands of `newarray`
  shared_code.primitive_array_classes = boot_loader().arena.make_array<uint32_t>(kArrayTypeLimit).data();
  SharedRoutines().generate();
}

}  // namespace minispot::interp
