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

Node* call_kernel(const IntrinsicCall& call, const Kernel& kernel) {
  Builder& builder = call.builder;
  std::vector<Node*> inputs;
  for (Node* argument : call.arguments) {
    inputs.push_back(argument);
    if (argument->kind() == Kind::Ref) inputs.push_back(call.graph.long_constant(0));
  }
  Details details = Builder::target(kernel.function);
  details.location = written_by(kernel);
  builder.checkpoint(call.site.state_before());
  Node* result = builder.add(Op::CallLeaf, Type::of(Kind::Long), inputs, details);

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

// The word of each array that ends `bytes` after its first element. Before the elements come the length and padding.
Node* difference_of_words(const IntrinsicCall& call, Node* a, Node* b, Node* bytes) {
  Graph& graph = call.graph;
  Node* offset =
      graph.make(Op::Add, {graph.convert(bytes, Kind::Long), graph.long_constant(Array::kElementsOffset - kWordSize)});
  const Details access = {.location = Location::elements(BasicType::Byte), .basic_type = BasicType::Long};
  Node* first = call.builder.add(Op::LoadRaw, Type::of(Kind::Long), {a, offset}, access);
  return graph.make(Op::Xor, {first, call.builder.add(Op::LoadRaw, Type::of(Kind::Long), {b, offset}, access)});
}

// Most strings differ in length or are short, and then a call costs more than the comparison.
Node* compare_strings(const IntrinsicCall& call, const Kernel& kernel) {
  constexpr double kShareOfOneLength = 0.7;
  constexpr double kShareOfShort = 0.8;
  Builder& builder = call.builder;
  Graph& graph = call.graph;
  Node* a = call.non_null(call[0]);
  Node* b = call.non_null(call[1]);
  Node* length = builder.length_of(b);  // More often a constant.
  Join results(builder, call.site.call_state());
  const Fork by_length = builder.branch(graph.make(Op::Equal, {builder.length_of(a), length}), kShareOfOneLength);
  results.arrive_from(by_length.if_false, graph.int_constant(0));
  builder.continue_in(by_length.if_true);
  const Fork by_size =
      builder.branch(graph.make(Op::Less, {length, graph.int_constant(2 * kWordSize + 1)}), kShareOfShort);
  builder.continue_in(by_size.if_true);
  Node* head = difference_of_words(call, a, b, graph.make(Op::Min, {length, graph.int_constant(kWordSize)}));
  results.arrive(builder.is_zero(graph.make(Op::Or, {head, difference_of_words(call, a, b, length)})));
  builder.continue_in(by_size.if_false);
  if (builder.is_reachable()) results.arrive(call_kernel(call, kernel));
  return results.finish();
}

}  // namespace

Built build_kernel_call(const IntrinsicCall& call) {
  const Kernel* kernel = kernel_of(call.method);
  if (kernel == nullptr || kernel->effect >= Kernel::Effect::WritesOnce || !call.may_guard()) return std::nullopt;
  if (call.arguments.size() > kArgumentGprCount) return std::nullopt;
  // Only a call can turn an array's address back into a reference.
  if (call.method.signature.result == BasicType::Reference) return std::nullopt;
  return call.method.intrinsic == Intrinsic::Latin1Equals ? compare_strings(call, *kernel) : call_kernel(call, *kernel);
}

}  // namespace minispot::c2
