// Calls and slow paths: the sites at which the runtime may look at the frame, and from which the code goes on.
#include "base/address_space.h"
#include "base/check.h"
#include "jit/emit/instructions.h"
#include "runtime/classes/class.h"
#include "runtime/hooks.h"
#include "x64/allocation.h"
#include "x64/dispatch.h"
#include "x64/locking.h"
#include "x64/profiling.h"
#include "x64/runtime_entries.h"

namespace minispot::lir {
namespace {

// The most bytes that align a direct call's displacement, so that it can be patched.
constexpr uint32_t kDirectCallPadding = 3;

Spot argument_spot(Location location) {
  return location.is_frame() ? Spot{Spot::Kind::Outgoing, outgoing_offset(location)} : Spot::in(place_of(location));
}

void emit_poll(Emitter& masm) {
  Label& done = masm.new_label();
  masm.annotate("poll");
  masm.poll(masm.detour_with_frame(done, [&masm] { masm.record_site(masm.call_to(Stub::Poll)); }));
  masm.L(done);
}

Elements elements_of(const Instruction& allocation) {
  return allocation.detail != 0 ? Elements::Unset : Elements::Zero;
}

void emit_allocation(Emitter& masm, const Instruction& allocation) {
  const Class& klass = *allocation.pointer<Class>();
  Reg64 result = masm.result_gpr().cvt64();
  Value length = allocation.is(Op::NewArray) ? allocation.input(0) : nullptr;
  Label& done = masm.new_label();
  Label& slow = masm.detour_with_frame(done, [&masm, &klass, result, length] {
    if (length == nullptr) {
      masm.record_site(masm.call_runtime_preserving(entries::new_instance, {&klass}));
    } else {
      RuntimeArgument count =
          length->is_immediate() ? RuntimeArgument(static_cast<int32_t>(length->immediate)) : masm.gpr(length);
      masm.record_site(masm.call_runtime_preserving(entries::new_array, {&klass, count}));
    }
    masm.mov(result.cvt32(), kScratch.cvt32());
  });
  if (length == nullptr) {
    allocate_instance(masm, result, klass, slow);
  } else if (length->is_immediate()) {
    allocate_array(masm, result, klass, static_cast<int32_t>(length->immediate), slow, elements_of(allocation));
  } else {
    allocate_array(masm, result, klass, masm.gpr(length).cvt32(), slow, elements_of(allocation));
  }
  masm.L(done);
}

void emit_array_of_class(Emitter& masm, const Instruction& allocation) {
  const Reg64 result = masm.result_gpr().cvt64();
  const Reg64 klass = masm.gpr64(allocation.input(0));
  const Reg32 length = masm.gpr(allocation.input(1)).cvt32();
  Label& done = masm.new_label();
  const Label& slow = masm.detour_with_frame(done, [&masm, klass, result, length] {
    masm.record_site(masm.call_runtime_preserving(entries::new_array, {klass, length}));
    masm.mov(result.cvt32(), kScratch.cvt32());
  });
  allocate_array(masm, result, klass, length, slow, elements_of(allocation));
  masm.L(done);
}

void emit_multi_array(Emitter& masm, const Instruction& allocation) {
  int32_t rank = 0;
  for (Value length : allocation.inputs)
    emit_copy(masm, {masm.spot_of(length), {Spot::Kind::Outgoing, kWordSize * rank++}, Type::Int});
  masm.record_site(masm.call_runtime(entries::new_multi_array, {allocation.pointer<const void>(), rank, rsp}));
}

void emit_locking(Emitter& masm, const Instruction& locking) {
  Reg64 object = masm.gpr64(locking.input(0));
  Reg64 temp(masm.step().temp);
  bool enters = locking.is(Op::Lock);
  Label& done = masm.new_label();
  Label& slow = masm.detour_with_frame(done, [&masm, enters, object] {
    masm.record_site(masm.call_runtime_preserving(enters ? entries::monitor_enter : entries::monitor_exit, {object}));
  });
  enters ? lock_object(masm, object, temp, slow) : unlock_object(masm, object, temp, slow);
  masm.L(done);
}

void place_arguments(Emitter& masm, const Instruction& call) {
  for_each_passed_value(call, [&](Value argument, Location location) {
    masm.copies.push_back({masm.spot_of(argument), argument_spot(location), argument->type});
  });
  emit_all_at_once(masm, masm.copies);
}

void emit_call(Emitter& masm, const Instruction& call) {
  place_arguments(masm, call);
  if (masm.frame.uses_wide_vectors) masm.vzeroupper();
  if (call.is(Op::CallMethod)) {
    if (Value callee = call.inputs.back(); callee->folded)
      select_interface(masm, kMethod, *callee->pointer<Selector>());
    return masm.record_site(masm.call_method());
  }
  if (call.is(Op::CallRuntime)) return masm.record_site(masm.call_runtime(*call.pointer<RuntimeFunction>()));
  masm.jumps.note_padding(masm.offset(), kDirectCallPadding);
  masm.record_site(masm.call_direct(*call.pointer<Method>()));
}

void emit_leaf_call(Emitter& masm, const Instruction& call) {
  place_arguments(masm, call);
  if (masm.frame.uses_wide_vectors) masm.vzeroupper();
  const void* target = call.pointer<const void>();
  if (kCodeRange.contains(target)) {
    masm.call_to(target);
  } else {
    masm.call_leaf(LeafFunction(target));
  }
  // C leaves the upper half undefined.
  if (call.type == Type::Int || call.type == Type::Ref) masm.mov(masm.result_gpr(), masm.result_gpr());
}

void emit_counter(Emitter& masm, const Instruction& counter) {
  const State& state = *counter.state;
  Label& done = masm.new_label();
  count_down(masm, masm.absolute(counter.pointer<const void>()));
  masm.js(masm.detour_with_frame(done, [&masm, &counter, &state] {
    if (counter.is(Op::CountInvocation)) {
      return masm.record_site(masm.call_runtime_preserving(hooks.invocations_overflowed, {state.body}));
    }
    masm.record_site(masm.call_runtime_preserving(hooks.back_edges_overflowed, {state.body, state.bci}));
    // There is better code for this loop, which only the interpreter can enter.
    Label stays;
    masm.test(kScratch, kScratch);
    masm.jz(stays, masm.T_SHORT);
    masm.record_site(masm.call_to(Stub::Trap));
    masm.L(stays);
  }));
  masm.L(done);
  if (counter.is(Op::CountBackEdge)) emit_poll(masm);
}

void emit_profile(Emitter& masm, const Instruction& profile) {
  Xbyak::Reg object = masm.gpr(profile.input(0));
  if (profile.is(Op::ProfileSeenType))
    return profile_argument(masm, masm.absolute(profile.pointer<const void>()), object);
  const auto* site = profile.pointer<const TypeProfile>();
  bool may_be_null = profile.detail != 0;
  may_be_null ? profile_type(masm, site, object) : profile_receiver(masm, site, object);
}

}  // namespace

void emit_vm_operation(Emitter& masm, const Instruction& instruction) {
  switch (instruction.op) {
    case Op::Guard: return masm.within_one_window([&] { emit_guard(masm, instruction); });
    case Op::NullCheck:
      return masm.within_one_window([&] {
        masm.test(masm.gpr(instruction.input(0)), masm.gpr(instruction.input(0)));
        masm.jump(masm.exits.label_for(masm, instruction), Cc::Equal);
      });
    case Op::Poll: return masm.within_one_window([&] { emit_poll(masm); });
    case Op::NewInstance:
    case Op::NewArray: return emit_allocation(masm, instruction);
    case Op::NewArrayOfClass: return emit_array_of_class(masm, instruction);
    case Op::NewMultiArray: return emit_multi_array(masm, instruction);
    case Op::Lock:
    case Op::Unlock: return emit_locking(masm, instruction);
    case Op::FindMethod:
      masm.load(kMethod, instruction.input(0));
      return select_interface(masm, kMethod, *instruction.pointer<Selector>());
    case Op::CallDirect:
    case Op::CallMethod:
    case Op::CallRuntime: return emit_call(masm, instruction);
    case Op::CallLeaf: return emit_leaf_call(masm, instruction);
    case Op::CountInvocation:
    case Op::CountBackEdge: return emit_counter(masm, instruction);
    case Op::ProfileType:
    case Op::ProfileSeenType: return emit_profile(masm, instruction);
    default: fatal("the emitter has no code for {}", name_of(instruction.op));
  }
}

}  // namespace minispot::lir
