#include "c2/intrinsics/intrinsics.h"

#include "c2/ir/features.h"
#include "runtime/classes/intrinsics.h"
#include "runtime/debugging/breakpoints.h"

namespace minispot::c2 {
namespace {

bool means_more_than_its_body(Intrinsic id) {
  return id == Intrinsic::ObjectInit || id == Intrinsic::ReachabilityFence;
}

}  // namespace

Node* IntrinsicCall::require(Node* condition, bool expected) const {
  return builder.guard(condition, expected, TrapReason::Intrinsic, site.state_before());
}

Node* IntrinsicCall::call_method() const {
  return site.emit_call({.method = &method, .dispatch = CallSite::Dispatch::Direct, .is_settled = true}, arguments);
}

Node* IntrinsicCall::non_null(Node* object) const {
  return graph.pi(object, require(graph.is_null(object), false), Type::non_null());
}

Node* IntrinsicCall::non_negative(Node* number) const {
  const int bits = bits_of(number->kind());
  const Type type = Type::of(IntRange::non_negative(bits));
  return graph.pi(number, require(builder.is_negative(number), false), type);
}

Built build_intrinsic(Invocation& site, Method& method, Inputs arguments) {
  const MethodBody& body = method.body();
  if (method.intrinsic == Intrinsic::None || is_tampered_with(body)) return std::nullopt;
  if (!is_on(Feature::Intrinsics) && !means_more_than_its_body(method.intrinsic)) return std::nullopt;
  const IntrinsicCall call = {site, site.builder(), site.builder().graph, method, arguments};
  for (const auto build : {build_math, build_box, build_object_operation, build_array_operation, build_case_change,
                           build_concatenation, build_unsafe_access, build_vector_operation, build_kernel_call}) {
    if (const Built result = build(call)) {
      call.graph.heap().depend_on(body);
      site.report(method, true, "(intrinsic)");
      return result;
    }
  }
  return std::nullopt;
}

}  // namespace minispot::c2
