#include "c2/intrinsics/intrinsics.h"

#include "c2/ir/features.h"
#include "runtime/classes/intrinsics.h"

namespace minispot::c2 {

Node* IntrinsicCall::require(Node* condition, bool expected) const {
  return builder.guard(condition, expected, TrapReason::Intrinsic, site.state_before());
}

Node* IntrinsicCall::non_null(Node* object) const {
  return graph.pi(object, require(graph.is_null(object), false), Type::non_null());
}

Node* IntrinsicCall::non_negative(Node* number) const {
  const int bits = bits_of(number->kind());
  const Type type = Type::of(IntRange::between(bits, 0, IntRange::max_of(bits)));
  return graph.pi(number, require(builder.is_negative(number), false), type);
}

Built build_intrinsic(Invocation& site, Method& method, Inputs arguments) {
  if (method.intrinsic == Intrinsic::None || method.intrinsic == Intrinsic::ObjectInit) return std::nullopt;
  // Inlining its empty body would lose its meaning.
  if (!is_on(Feature::Intrinsics) && method.intrinsic != Intrinsic::ReachabilityFence) return std::nullopt;
  const IntrinsicCall call = {site, site.builder(), site.builder().graph, method, arguments};
  for (const auto build :
       {build_math, build_box, build_object_operation, build_array_operation, build_unsafe_access, build_kernel_call}) {
    if (const Built result = build(call)) {
      site.report(method, true, "(intrinsic)");
      return result;
    }
  }
  return std::nullopt;
}

}  // namespace minispot::c2
