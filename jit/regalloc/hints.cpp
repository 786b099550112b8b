#include "jit/regalloc/hints.h"

#include <algorithm>

#include "jit/lir/operands.h"

namespace minispot::lir {
namespace {

// A hint is followed through this many values, which also ends a cycle of phis.
constexpr int kLongestChain = 8;
// Of a phi's runs, the share that counts as nearly always.
constexpr double kSureShare = 0.7;

bool dies_at(Value value, const Step& step) {
  return std::any_of(step.operands.begin(), step.operands.end(),
                     [&](const Operand& operand) { return operand.value == value && operand.next_use >= kNoUse; });
}

}  // namespace

// Walks backwards, so that of a value's most frequent uses the first one wins.
Hints::Hints(const Allocation& allocation)
    : hints_(allocation.graph.arena.make_array<Hint>(allocation.graph.value_count)) {
  for (size_t i = allocation.order.size(); i-- > 0;) {
    const Block& block = *allocation.order[i];
    for (Instruction* instruction = block.last; instruction != nullptr; instruction = instruction->previous) {
      note_uses(*instruction, allocation.step(instruction));
    }
    for (Value phi : block.phis) {
      for (size_t edge = 0; edge < phi->inputs.size(); edge++) {
        propose(phi->input(edge), *block.predecessors[edge], phi, kInMemory);
      }
    }
  }
}

void Hints::propose(Value value, const Block& where, Value flows_into, Place fixed) {
  Hint& hint = hints_[value->id];
  auto weight = static_cast<float>(where.frequency);
  if (weight >= hint.weight && value != flows_into) hint = {flows_into, fixed, kInMemory, weight};
}

void Hints::note_arguments(const Instruction& call) {
  for_each_passed_value(call, [&](Value argument, Location location) {
    if (!location.is_frame()) propose(argument, *call.block, nullptr, place_of(location));
  });
}

void Hints::note_uses(const Instruction& user, const Step& step) {
  if (user.inputs.empty()) return;
  Value first = user.input(0);
  if (user.is(Op::CallDirect) || user.is(Op::CallMethod) || user.is(Op::CallRuntime) || user.is(Op::CallLeaf)) {
    note_arguments(user);
  } else if (user.is(Op::Return)) {
    propose(first, *user.block, nullptr, lives_in_xmm(first->type) ? kFirstXmm : place_of(kResultGpr));
  } else if (user.is(Op::FindMethod)) {
    propose(first, *user.block, nullptr, place_of(kMethodGpr));
  } else if (step.demand.overlap == Overlap::FirstInput && dies_at(first, step)) {
    propose(first, *user.block, const_cast<Value>(&user), kInMemory);
  }
}

Place Hints::preference_of(Value value) const {
  for (int i = 0; i < kLongestChain && value != nullptr; i++) {
    const Hint& hint = hints_[value->id];
    if (hint.fixed != kInMemory && (i == 0 || hint.settled == kInMemory)) return hint.fixed;
    if (hint.settled != kInMemory) return hint.settled;
    value = hint.flows_into;
  }
  return kInMemory;
}

Place Hints::destination_of(Value phi) const {
  const Hint& hint = hints_[phi->id];
  bool is_sure = hint.weight >= phi->block->frequency * kSureShare;
  if (!is_sure || hint.flows_into == nullptr || !hint.flows_into->is(Op::Phi)) return kInMemory;
  return preference_of(hint.flows_into);
}

void Hints::settle(Value value, Place place) {
  Hint& hint = hints_[value->id];
  hint.settled = place;
  // The phi's other inputs then aim for the same register.
  Value phi = hint.flows_into;
  if (phi != nullptr && phi->is(Op::Phi) && preference_of(phi) == kInMemory) hints_[phi->id].settled = place;
}

void Hints::forget_settled() {
  for (Hint& hint : hints_) hint.settled = kInMemory;
}

}  // namespace minispot::lir
