// Calls a kernel (x64/kernels/kernels.h) as a leaf, which needs no safepoint and writes one kind of array at most.
#include "x64/kernels/kernels.h"

#include "c2/intrinsics/intrinsics.h"
#include "runtime/classes/intrinsics.h"
#include "runtime/code/calling_convention.h"

namespace minispot::c2 {
namespace {

Location written_by(const Kernel& kernel) {
  switch (kernel.effect) {
    case Kernel::Effect::None: return Location::none();
    case Kernel::Effect::WritesBytes: return Location::elements(BasicType::Byte);
    case Kernel::Effect::WritesChars: return Location::elements(BasicType::Char);
    case Kernel::Effect::WritesInts: return Location::elements(BasicType::Int);
    default: return Location::any();
  }
}

}  // namespace

Node* call_kernel(const IntrinsicCall& call) {
  const Kernel& kernel = *kernel_of(call.method);
  Builder& builder = call.builder;
  std::vector<Node*> inputs;
  for (Node* argument : call.arguments) {
    inputs.push_back(argument);
    if (argument->kind() == Kind::Ref) inputs.push_back(call.graph.long_constant(0));
  }
  builder.checkpoint(call.site.state_before());
  Node* result =
      builder.add(Op::CallLeaf, Type::of(Kind::Long), inputs, CFunction(kernel.function, written_by(kernel)));

  // Not a Guard: that would offer its state to later code, for which the kernel has done its work.
  const Fork by_failure = builder.branch(builder.is_negative(result), 0);
  Join results(builder, call.site.call_state());
  const bool has_result = call.method.signature.result != BasicType::Void;
  results.arrive_from(by_failure.if_false, has_result ? call.graph.convert(result, Kind::Int) : nullptr);
  builder.continue_in(by_failure.if_true);
  const Fork by_cause =
      builder.branch(call.graph.make(Op::Equal, {result, call.graph.long_constant(kInterrupted)}), 0.5);
  builder.continue_in(by_cause.if_false);
  builder.trap(TrapReason::Intrinsic, call.site.state_before());
  builder.continue_in(by_cause.if_true);
  if (call.site.may_bet(TrapReason::LongLoop)) {
    builder.trap(TrapReason::LongLoop, call.site.state_before());
  } else {
    results.arrive(call.call_method());
  }
  return results.finish();
}

Built build_kernel_call(const IntrinsicCall& call) {
  const Kernel* kernel = kernel_of(call.method);
  if (kernel == nullptr || kernel->effect >= Kernel::Effect::WritesOnce || !call.may_guard()) return std::nullopt;
  if (call.arguments.size() > kArgumentGprCount) return std::nullopt;
  // Only a call can turn an array's address back into a reference.
  if (call.method.signature.result == BasicType::Reference) return std::nullopt;
  switch (call.method.intrinsic) {
    case Intrinsic::Latin1Equals: return latin1_equals(call);
    case Intrinsic::Latin1CompareTo: return latin1_compare(call);
    case Intrinsic::Latin1IndexOf: return latin1_index_of(call);
    case Intrinsic::Latin1IndexOfChar: return latin1_index_of_char(call);
    default: return call_kernel(call);
  }
}

}  // namespace minispot::c2
