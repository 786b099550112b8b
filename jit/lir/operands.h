// How the back end reads an instruction's inputs.
#pragma once

#include <array>

#include "jit/lir/lir.h"
#include "x64/runtime_function.h"

namespace minispot::lir {

// An Address instruction has two inputs, either of which may be null. It is input 0 of every memory access.
inline Value base_of(const Instruction& address) { return address.input(0); }
inline Value index_of(const Instruction& address) { return address.input(1); }
inline int scale_of(const Instruction& address) { return address.detail; }

// A vector access has no element, and may reach just the vector's low lanes.
inline int bytes_moved_by(const Instruction& access) {
  return access.element != BasicType::Void ? size_of(access.element) : access.detail;
}

// A CallMethod's last input is its callee.
inline std::span<Value> arguments_of(const Instruction& call) {
  return call.inputs.first(call.inputs.size() - (call.is(Op::CallMethod) ? 1 : 0));
}

// Which registers an argument of this type goes in.
constexpr BasicType passed_as(Type type) { return is_floating(type) ? BasicType::Double : BasicType::Long; }

// Hands out the registers of a CallLeaf's arguments, by the C convention.
class LeafArgumentLocations {
 public:
  Location next(BasicType type) {
    if (minispot::is_floating(type)) return Location::in_xmm(xmms_++);
    return Location::in(kGprs.at(gprs_++));
  }

 private:
  static constexpr std::array kGprs = {Gpr::Rdi, Gpr::Rsi, Gpr::Rdx, Gpr::Rcx, Gpr::R8, Gpr::R9};

  size_t gprs_ = 0;
  int xmms_ = 0;
};

// Visits each argument of a call, with where it goes.
template <typename Visit>
void for_each_passed_value(const Instruction& call, Visit visit) {
  auto pass = [&](auto locations) {
    for (Value argument : arguments_of(call)) visit(argument, locations.next(passed_as(argument->type)));
  };
  call.is(Op::CallLeaf) ? pass(LeafArgumentLocations()) : pass(ArgumentLocations());
  if (!call.is(Op::CallMethod)) return;
  // A folded FindMethod takes the class there.
  Value callee = call.inputs.back();
  visit(callee->folded ? callee->input(0) : callee, Location::in(kMethodGpr));
}

// The runtime function that throws `fault`, given the arguments of its Exit.
RuntimeFunction thrower_of(Fault fault);

// A TableSwitch's cases, as indices of its block's successors.
using SwitchCases = std::span<uint32_t>;

// Such a value needs no spill slot: wherever it is not in a register, it is made again.
inline bool is_rematerializable(Value value) {
  return value->is_constant() || value->is(Op::Materialize) || value->is(Op::ReservedRegister);
}

// Visits the values that the machine code of `user` reads, looking through what is folded into it. The visitor gets
// the instruction that has the value as an input, and the input's index.
template <typename Visit>
void for_each_leaf(const Instruction& user, Visit&& visit) {
  for (size_t i = 0; i < user.inputs.size(); i++) {
    Value input = user.input(i);
    if (input == nullptr) continue;
    if (input->folded) {
      for_each_leaf(*input, visit);
    } else {
      visit(user, i);
    }
  }
}

// Visits the values that the exits and safepoints of `user` need, perhaps more than once each.
template <typename Visit>
void for_each_kept_value(const Instruction& user, Visit&& visit) {
  if (user.state != nullptr) {
    for (Value value : user.state->needed) visit(value);
  }
  if (user.exit != nullptr) {
    for (Value argument : user.exit->arguments) {
      if (argument != nullptr && !argument->is_constant()) visit(argument);
    }
  }
  for (Value input : user.inputs) {
    if (input != nullptr && input->folded) for_each_kept_value(*input, visit);
  }
}

// The block that catches what `instruction` throws, or null.
inline Block* handler_of(const Instruction& instruction) {
  bool is_covered = instruction.next != nullptr && instruction.next->is(Op::Catch);
  return is_covered ? instruction.block->successors[1] : nullptr;
}

}  // namespace minispot::lir
