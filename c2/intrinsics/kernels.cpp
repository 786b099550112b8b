// Calls a kernel (x64/kernels/kernels.h) as a leaf, which needs no safepoint and writes one kind of array at most.
#include "x64/kernels/kernels.h"

#include "c2/intrinsics/intrinsics.h"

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

Built build_kernel_call(const IntrinsicCall& call) {
  const Kernel* kernel = kernel_of(call.method);
  if (kernel == nullptr || kernel->effect == Kernel::Effect::EntersRuntime || !call.may_guard()) return std::nullopt;
  // Only a call can turn an array's address back into a reference.
  if (call.method.signature.result == BasicType::Reference) return std::nullopt;
  Builder& builder = call.builder;
  std::vector<Node*> inputs;
  for (Node* argument : call.arguments) {
    inputs.push_back(argument);
    if (argument->kind() == Kind::Ref) inputs.push_back(call.graph.long_constant(0));
  }
  Details details = Builder::target(kernel->function);
  details.location = written_by(*kernel);
  builder.checkpoint(call.site.state_before());
  Node* result = builder.add(Op::CallLeaf, Type::of(Kind::Long), inputs, details);

  // Not a Guard: that would offer its state to later code, for which the kernel has done its work.
  const Fork fork = builder.branch(builder.is_negative(result), 0);
  builder.continue_in(fork.if_true);
  builder.trap(TrapReason::Intrinsic, call.site.state_before());
  builder.continue_in(fork.if_false);
  return call.method.signature.result == BasicType::Void ? nullptr : call.graph.convert(result, Kind::Int);
}

}  // namespace minispot::c2
