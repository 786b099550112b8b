// Library methods that C2 builds as graph of its own. An intrinsic makes its checks as guards before any effect. If
// one fails, the interpreter makes the call again, and the next compilation leaves that site to the method itself.
#pragma once

#include "c2/inline/invocation.h"

namespace minispot::c2 {

// The result, which is null for a void method. Nothing if the method must be called or inlined after all; then no code
// has been added.
using Built = std::optional<Node*>;

Built build_intrinsic(Invocation& site, Method& method, Inputs arguments);
// Whether the call adds to a new StringBuilder, and should stay a call for now: see concatenation.cpp.
bool may_become_concatenation(Builder& builder, const Method& method, Inputs arguments);

// For the files of this folder.
struct IntrinsicCall {
  Invocation& site;
  Builder& builder;
  Graph& graph;
  Method& method;
  Inputs arguments;

  Node* operator[](size_t index) const { return arguments[index]; }
  Node* call_method() const;  // for a rare case
  // The next three need this.
  bool may_guard() const { return site.may_bet(TrapReason::Intrinsic); }
  Node* require(Node* condition, bool expected = true) const;
  Node* non_null(Node* object) const;
  Node* non_negative(Node* number) const;
};

Built build_math(const IntrinsicCall& call);
Built build_box(const IntrinsicCall& call);
Built build_object_operation(const IntrinsicCall& call);
Built build_array_operation(const IntrinsicCall& call);
Built build_case_change(const IntrinsicCall& call);
Built build_concatenation(const IntrinsicCall& call);
Built build_unsafe_access(const IntrinsicCall& call);
Built build_vector_operation(const IntrinsicCall& intrinsic);
Built build_kernel_call(const IntrinsicCall& call);

Node* clone_array(const IntrinsicCall& call);
Node* call_kernel(const IntrinsicCall& call);
Node* latin1_equals(const IntrinsicCall& call);
Node* latin1_compare(const IntrinsicCall& call);
Node* latin1_index_of(const IntrinsicCall& call);
Node* latin1_index_of_char(const IntrinsicCall& call);
// What an access at some offset from `base` may reach.
Location location_in(const Node* base);

}  // namespace minispot::c2
