// The templates for branches, switches, returns, throws and monitors.
#include "interp/runtime.h"
#include "interp/templates.h"
#include "runtime/classes/method.h"
#include "runtime/code/profile.h"
#include "x64/locking.h"

namespace minispot::interp {
namespace {

// The order of ifeq to ifle, and of if_icmpeq to if_icmple.
constexpr Cc kConditions[] = {Cc::Equal, Cc::NotEqual, Cc::Less, Cc::GreaterOrEqual, Cc::Greater, Cc::LessOrEqual};

// The 32-bit words of a switch, from its first aligned one.
constexpr int kSwitchWord = 4;
constexpr int kDefaultOffset = 0;
constexpr int kLowKeyOffset = kSwitchWord;
constexpr int kHighKeyOffset = 2 * kSwitchWord;
constexpr int kJumpsOffset = 3 * kSwitchWord;
constexpr int kPairCountOffset = kSwitchWord;
constexpr int kPairsOffset = 2 * kSwitchWord;
constexpr int kPairSize = 2 * kSwitchWord;
constexpr int kJumpInPairOffset = kSwitchWord;

constexpr Reg64 kDistance = to_register(Gpr::Rdx);  // of a jump

class ControlTemplates : public Templates {
 public:
  void generate() {
    branches();
    tableswitch();
    lookupswitch();
    returns();
    athrow();
    monitorenter();
    monitorexit();
    install_templates("interpreter: control");
  }

 private:
  // Every loop has a jump that does not go forward, so only those poll and count.
  void jump_by(const Reg64& distance) {
    Label backward;
    add(kInstruction, distance);
    test(distance, distance);
    jle(backward, T_SHORT);
    dispatch(Top::Empty, 0);
    L(backward);
    cmp(rsp, thread_poll_word());
    jump_to(Cc::BelowOrEqual, shared_code.stop_at_back_edge);
    if (counts_heat()) count_back_edge();
    dispatch(Top::Empty, 0);
  }

  void count_back_edge() {
    const Reg64 body = rcx;
    const Reg64 temp = rdx;
    mov(body, frame_body());
    count_heat(body, temp, offsetof(HeatCounters, back_edges), shared_code.back_edges_overflowed);
  }

  void jump_by_operand() {
    load_signed_operand(kDistance);
    jump_by(kDistance);
  }

  // The flags are set.
  void branch_if(Cc condition) {
    const Reg64 site = rcx;
    Label taken;
    jump_if(condition, taken, T_SHORT);
    if_profiling(site, [&] { inc(dword[site + offsetof(BranchProfile, not_taken)]); });
    next(Top::Empty);
    L(taken);
    if_profiling(site, [&] { inc(dword[site + offsetof(BranchProfile, taken)]); });
    jump_by_operand();
  }

  void branches() {
    const Reg64 left = rdx;
    for (int i = 0; i < std::ssize(kConditions); i++) {
      const Cc condition = kConditions[i];
      const bool is_equality = condition == Cc::Equal || condition == Cc::NotEqual;
      begin(Bytecode::ifeq + i, Top::Word);
      if (is_equality) also_for(Bytecode::ifnull + i);
      test(kTop32, kTop32);
      branch_if(condition);

      begin(Bytecode::if_icmpeq + i, Top::Word);
      if (is_equality) also_for(Bytecode::if_acmpeq + i);
      pop(left);
      cmp(left.cvt32(), kTop32);
      branch_if(condition);
    }
    begin(Bytecode::goto_, Top::Empty);
    jump_by_operand();
    begin(Bytecode::goto_w, Top::Empty);
    jump_by_word_at(kInstruction + kOperandOffset);
  }

  void load_word(const Reg32& destination, const Xbyak::RegExp& address) {
    mov(destination, dword[address]);
    bswap(destination);
  }

  void jump_by_word_at(const Xbyak::RegExp& address) {
    load_word(kDistance.cvt32(), address);
    movsxd(kDistance, kDistance.cvt32());
    jump_by(kDistance);
  }

  // The padding depends on the bci: the code itself lies at any address.
  void load_switch_table(const Reg64& table) {
    const Reg64 code = rcx;
    mov(code, frame_body());
    mov(code, qword[code + offsetof(MethodBody, code.bytes)]);
    lea(table, ptr[kInstruction + kSwitchWord]);
    sub(table, code);
    and_(table, -kSwitchWord);
    add(table, code);
  }

  void jump_to_case(const Reg64& position, const Xbyak::RegExp& distance) {
    const Reg64 counts = r8;
    const Xbyak::RegExp case_counts = counts + sizeof(uint32_t);  // The default's comes first.
    if_profiling(counts, [&] { inc(dword[case_counts + position * sizeof(uint32_t)]); });
    jump_by_word_at(distance);
  }

  void jump_to_default(const Reg64& table) {
    const Reg64 counts = r8;
    if_profiling(counts, [&] { inc(dword[counts]); });
    jump_by_word_at(table + kDefaultOffset);
  }

  // ..., key -> ...
  void tableswitch() {
    const Reg64 table = rsi;
    const Reg32 low = ecx;
    const Reg32 last_position = edx;
    Label no_case;
    begin(Bytecode::tableswitch, Top::Word);
    load_switch_table(table);
    load_word(low, table + kLowKeyOffset);
    load_word(last_position, table + kHighKeyOffset);
    sub(last_position, low);
    sub(kTop32, low);
    cmp(kTop32, last_position);
    ja(no_case);
    jump_to_case(kTop, table + kTop * kSwitchWord + kJumpsOffset);
    L(no_case);
    jump_to_default(table);
  }

  // ..., key -> ...   A binary search of the positions from `first` up to, and without, `end`.
  void lookupswitch() {
    const Reg64 table = rsi;
    const Reg64 first = rcx;
    const Reg64 end = rdi;
    const Reg64 middle = rbx;
    const Reg32 middle_key = edx;
    const Xbyak::RegExp middle_pair = table + middle * kPairSize + kPairsOffset;
    Label search;
    Label found;
    Label no_case;
    begin(Bytecode::lookupswitch, Top::Word);
    load_switch_table(table);
    load_word(end.cvt32(), table + kPairCountOffset);
    xor_(first, first);
    L(search);
    cmp(first, end);
    jae(no_case);
    lea(middle, ptr[first + end]);
    shr(middle, 1);
    load_word(middle_key, middle_pair);
    cmp(kTop32, middle_key);
    je(found, T_SHORT);
    cmovl(end, middle);
    lea(middle, ptr[middle + 1]);
    cmovg(first, middle);
    jmp(search);
    L(found);
    jump_to_case(middle, middle_pair + kJumpInPairOffset);
    L(no_case);
    jump_to_default(table);
  }

  // Leaves the address of the newest monitor's slot, which is where the operand stack ends if it is empty.
  void load_stack_bottom(const Reg64& bottom) {
    mov(bottom, frame_body());
    movzx(bottom.cvt32(), word[bottom + offsetof(MethodBody, code.max_locals)]);
    add(bottom.cvt32(), frame_monitor_count());
    neg(bottom);
    lea(bottom, ptr[rbp + bottom * kSlotSize - InterpreterFrame::kHeaderSize]);
  }

  // Unlocks a synchronized method's monitor, and throws if the frame has any other.
  void release_monitors(Top result) {
    Label& released = new_label();
    cmp(frame_monitor_count(), 0);
    jne(slow_path([this, result, &released] { release_method_monitor(result, released); }));
    L(released);
  }

  void release_method_monitor(Top result, const Label& released) {
    const Reg64 method = rcx;
    const Reg64 object = rsi;
    Label& unusual = new_label();
    load_frame_method(method);
    cmp(frame_monitor_count(), 1);
    jne(unusual);
    test(byte[method + offsetof(Method, access)], AccessFlags::kSynchronized);
    jz(unusual);
    load_stack_bottom(object);
    mov(object.cvt32(), dword[object]);
    test(object, object);
    jz(unusual);
    unlock_object(*this, object, kLockTemp, unusual);
    jmp(released);

    L(unusual);
    push_top(result);
    call_vm(release_monitors_for_return, {rbp});
    pop_top(result);
    jmp(released);
  }

  void return_to_caller() {
    leave();
    ret();
  }

  // An int that is returned as a smaller type loses its other bits.
  void ireturn() {
    const Reg64 method = rcx;
    const Reg32 type = ecx;
    begin(Bytecode::ireturn, Top::Word);
    release_monitors(Top::Word);
    load_frame_method(method);
    movzx(type, byte[method + offsetof(Method, signature.result)]);
    auto return_if = [&](BasicType result, FunctionRef<void()> narrow) {
      Label other;
      cmp(type, static_cast<int>(result));
      jne(other, T_SHORT);
      narrow();
      return_to_caller();
      L(other);
    };
    return_if(BasicType::Int, [] {});
    return_if(BasicType::Boolean, [&] { and_(kTop32, 1); });
    return_if(BasicType::Char, [&] { movzx(kTop32, kTop.cvt16()); });
    return_if(BasicType::Byte, [&] { movsx(kTop32, kTop.cvt8()); });
    movsx(kTop32, kTop.cvt16());
    return_to_caller();
  }

  void return_value(Bytecode op, BasicType type) {
    begin(op, top_for(type));
    release_monitors(top_for(type));
    if (is_floating(type)) movq(xmm0, kTop);
    return_to_caller();
  }

  void returns() {
    ireturn();
    return_value(Bytecode::lreturn, BasicType::Long);
    return_value(Bytecode::freturn, BasicType::Float);
    return_value(Bytecode::dreturn, BasicType::Double);
    return_value(Bytecode::areturn, BasicType::Reference);
    return_value(Bytecode::return_, BasicType::Void);
  }

  void athrow() {
    begin(Bytecode::athrow, Top::Word);
    throw_if_null(kTop);
    jump_to(shared_code.throw_top);
  }

  // ..., object -> ...   If nothing else is on the stack, the object's slot becomes the monitor's.
  void monitorenter() {
    const Reg64 object = rsi;
    const Reg64 bottom = rdx;
    Label& unusual = new_label();
    begin(Bytecode::monitorenter, Top::Word);
    throw_if_null(kTop);
    mov(object, kTop);
    load_stack_bottom(bottom);
    cmp(rsp, bottom);
    jne(unusual);
    lock_object(*this, object, kLockTemp, unusual);
    push(object);
    inc(frame_monitor_count());
    next(Top::Empty);

    L(unusual);
    push(object);
    call_vm(enter_monitor, {rbp});
    next(Top::Empty);
  }

  // ..., object -> ...   The object is normally that of the newest monitor.
  void monitorexit() {
    const Reg64 object = rsi;
    const Reg64 method = rcx;
    const Reg64 slot = rdi;
    const Reg32 method_monitors = edx;
    Label& unusual = new_label();
    begin(Bytecode::monitorexit, Top::Word);
    throw_if_null(kTop);
    mov(object, kTop);
    load_frame_method(method);
    xor_(method_monitors, method_monitors);
    test(byte[method + offsetof(Method, access)], AccessFlags::kSynchronized);
    setnz(method_monitors.cvt8());
    cmp(frame_monitor_count(), method_monitors);
    jbe(unusual);
    load_stack_bottom(slot);
    cmp(dword[slot], object.cvt32());
    jne(unusual);
    unlock_object(*this, object, kLockTemp, unusual);
    dec(frame_monitor_count());
    close_stack_over(slot);
    next(Top::Empty);

    L(unusual);
    call_vm(exit_monitor, {rbp, object});
    next(Top::Empty);
  }

  // Moves the operand stack up by one slot, into `free_slot`.
  void close_stack_over(const Reg64& free_slot) {
    Label move;
    Label done;
    L(move);
    cmp(free_slot, rsp);
    je(done, T_SHORT);
    mov(kScratch, qword[free_slot - kSlotSize]);
    mov(qword[free_slot], kScratch);
    sub(free_slot, kSlotSize);
    jmp(move);
    L(done);
    add(rsp, kSlotSize);
  }
};

}  // namespace

void generate_control_templates() { ControlTemplates().generate(); }

}  // namespace minispot::interp
