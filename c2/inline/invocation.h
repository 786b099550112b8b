// One call site: finds the target, and builds an intrinsic, the target's body, or a call.
//
// The parser inlines at once what is small or forced. Larger methods stay as calls, for the pass "inline" to take in
// the order of their worth. That pass comes back here too, when it knows more about a receiver or a method handle.
#pragma once

#include "c2/parse/parser.h"

namespace minispot::c2 {

class Invocation {
 public:
  // `before` re-executes the invoke. It may be null if the caller is no longer being parsed, and then no bet is made.
  Invocation(Builder& builder, const Caller& site, Node* before)
      : builder_(builder), graph_(builder.graph), site_(site), before_(before) {}

  // Each gives the result, and leaves the builder after the call. A receiver is non-null.
  Node* call(const CallLink& link, Inputs arguments);
  Node* call(const CallSite& target, Inputs arguments);
  Node* inline_body(Method& method, Inputs arguments);

  // For intrinsics.
  Builder& builder() const { return builder_; }
  Node* state_before() const { return before_; }
  Node* call_state() const { return site_.state; }
  bool is_being_parsed() const { return site_.parser != nullptr; }
  bool may_bet(TrapReason reason) const { return before_ != nullptr && c2::may_bet(before_, reason); }
  Node* emit_call(const CallSite& target, Inputs arguments);

  void report(const Method& callee, bool inlined, std::string_view reason) const;

 private:
  Node* call_direct(Method& method, Inputs arguments);
  Node* swallow(const Method& blackhole, Inputs arguments);
  void let_escape(Inputs values);
  Node* call_virtual(const CallSite& target, Inputs arguments);
  Node* call_by_profile(const CallSite& target, Inputs arguments);
  bool may_await_class_of(Node* receiver) const;
  Node* call_as_expected(Class& expected, const CallSite& target, Inputs arguments);
  Node* call_unprofiled(const CallSite& target, Inputs arguments);
  Node* emit_virtual_call(const CallSite& target, Inputs arguments);
  void add_exception_edge();
  Node* call_as(Class& receiver_class, Node* guard, const CallSite& target, Inputs arguments);
  Node* call_through_linker(Method& linker, Inputs arguments);

  Builder& builder_;
  Graph& graph_;
  const Caller site_;
  Node* const before_;
  SeenClasses receivers_;  // for the log, once the profile has been consulted
  double share_ = 1;       // of the site's calls, for the target at hand
};

// The one method that a virtual or interface call can reach, by the receiver's type or by the classes loaded so far.
// It notes an assumption in the second case.
Method* sole_target(Graph& graph, const CallSite& target, const Type& receiver);
// The constant that tells a method handle's linker where to go, if its argument is one.
std::optional<ObjectConstant> linker_constant(const Method& linker, Inputs arguments);
// How often the call at `bci` runs for each entry of its method.
double calls_per_entry(const ProfileView& profile, int bci);

}  // namespace minispot::c2
