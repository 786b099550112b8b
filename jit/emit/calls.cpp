// Calls and slow paths: the sites at which the runtime may look at the frame, and from which the code goes on.
#include "base/address_space.h"
#include "jit/emit/emitter.h"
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

}  // namespace

// A landing pad may not be emitted yet, so sites are described at the end.
void Emitter::record_site(uint32_t return_offset, const State* state, TrapReason reason) {
  mark_position(return_offset);
  pending_sites_.push_back({current_, state, return_offset, reason});
}

void Emitter::record_all_sites() {
  for (const PendingSite& pending : pending_sites_) {
    DebugSite site;
    site.return_offset = pending.return_offset;
    site.reason = pending.reason;
    if (const Block* handler = handler_of(*pending.instruction)) site.landing_offset = offset_of(label_of(handler));
    sites_->record(site, pending.state, allocation_.step(pending.instruction),
                   [this](const uint32_t* root) { return object_constant_index(root); });
  }
  for (auto [fault_offset, exit] : null_checks_) sites_->record({fault_offset, exits_[exit].offset});
}

void Emitter::place_arguments(const Instruction& call) {
  for_each_passed_value(call, [&](Value argument, Location location) {
    copies_.push_back({spot_of(argument), argument_spot(location), argument->type});
  });
  copy_all_at_once(copies_);
}

void Emitter::emit_call(const Instruction& call) {
  place_arguments(call);
  if (frame_.uses_wide_vectors) vzeroupper();
  if (call.is(Op::CallMethod)) {
    if (Value callee = call.inputs.back(); callee->folded)
      select_interface(*this, kMethod, *callee->pointer<Selector>());
    return record_site(call_method());
  }
  if (call.is(Op::CallRuntime)) return record_site(call_runtime(*call.pointer<RuntimeFunction>()));
  note_padding(kDirectCallPadding);
  record_site(call_direct(*call.pointer<Method>()));
}

void Emitter::emit_leaf_call(const Instruction& call) {
  place_arguments(call);
  if (frame_.uses_wide_vectors) vzeroupper();
  const void* target = call.pointer<const void>();
  if (kCodeRange.contains(target)) {
    call_to(target);
  } else {
    call_leaf(LeafFunction(target));
  }
  // C leaves the upper half undefined.
  if (call.type == Type::Int || call.type == Type::Ref) mov(result_gpr(), result_gpr());
}

void Emitter::emit_multi_array(const Instruction& allocation) {
  int32_t rank = 0;
  for (Value length : allocation.inputs) copy({spot_of(length), {Spot::Kind::Outgoing, kWordSize * rank++}, Type::Int});
  record_site(call_runtime(entries::new_multi_array, {allocation.pointer<const void>(), rank, rsp}));
}

void Emitter::emit_poll() {
  Label& done = new_label();
  annotate("poll");
  poll(detour_with_frame(done, [this] { record_site(call_to(Stub::Poll)); }));
  L(done);
}

void Emitter::emit_allocation(const Instruction& allocation) {
  const Class& klass = *allocation.pointer<Class>();
  Reg64 result = result_gpr().cvt64();
  Value length = allocation.is(Op::NewArray) ? allocation.input(0) : nullptr;
  Label& done = new_label();
  Label& slow = detour_with_frame(done, [this, &klass, result, length] {
    if (length == nullptr) {
      record_site(call_runtime_preserving(entries::new_instance, {&klass}));
    } else {
      RuntimeArgument count =
          length->is_immediate() ? RuntimeArgument(static_cast<int32_t>(length->immediate)) : gpr(length);
      record_site(call_runtime_preserving(entries::new_array, {&klass, count}));
    }
    mov(result.cvt32(), kScratch.cvt32());
  });
  if (length == nullptr) {
    allocate_instance(*this, result, klass, slow);
  } else if (length->is_immediate()) {
    allocate_array(*this, result, klass, static_cast<int32_t>(length->immediate), slow);
  } else {
    allocate_array(*this, result, klass, gpr(length).cvt32(), slow);
  }
  L(done);
}

void Emitter::emit_reference_array(const Instruction& allocation) {
  const Reg64 result = result_gpr().cvt64();
  const Reg64 klass = gpr64(allocation.input(0));
  const Reg32 length = gpr(allocation.input(1)).cvt32();
  Label& done = new_label();
  const Label& slow = detour_with_frame(done, [this, klass, result, length] {
    record_site(call_runtime_preserving(entries::new_array, {klass, length}));
    mov(result.cvt32(), kScratch.cvt32());
  });
  allocate_array(*this, result, klass, std::countr_zero(sizeof(Ref)), length, slow);
  L(done);
}

void Emitter::emit_locking(const Instruction& locking) {
  Reg64 object = gpr64(locking.input(0));
  Reg64 temp(step().temp);
  bool enters = locking.is(Op::Lock);
  Label& done = new_label();
  Label& slow = detour_with_frame(done, [this, enters, object] {
    record_site(call_runtime_preserving(enters ? entries::monitor_enter : entries::monitor_exit, {object}));
  });
  enters ? lock_object(*this, object, temp, slow) : unlock_object(*this, object, temp, slow);
  L(done);
}

void Emitter::emit_counter(const Instruction& counter) {
  const State& state = *counter.state;
  Label& done = new_label();
  count_down(*this, absolute(counter.pointer<const void>()));
  js(detour_with_frame(done, [this, &counter, &state] {
    if (counter.is(Op::CountInvocation)) {
      return record_site(call_runtime_preserving(hooks.invocations_overflowed, {state.body}));
    }
    record_site(call_runtime_preserving(hooks.back_edges_overflowed, {state.body, state.bci}));
    // There is better code for this loop, which only the interpreter can enter.
    Label stays;
    test(kScratch, kScratch);
    jz(stays, T_SHORT);
    record_site(call_to(Stub::Trap));
    L(stays);
  }));
  L(done);
  if (counter.is(Op::CountBackEdge)) emit_poll();
}

void Emitter::emit_profile(const Instruction& profile) {
  Xbyak::Reg object = gpr(profile.input(0));
  if (profile.is(Op::ProfileSeenType)) return profile_argument(*this, absolute(profile.pointer<const void>()), object);
  const auto* site = profile.pointer<const TypeProfile>();
  bool may_be_null = profile.detail != 0;
  may_be_null ? profile_type(*this, site, object) : profile_receiver(*this, site, object);
}

}  // namespace minispot::lir
