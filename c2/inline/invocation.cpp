#include "c2/inline/invocation.h"

#include <algorithm>

#include "base/address_space.h"
#include "base/optimizer_events.h"
#include "c2/inline/policy.h"
#include "c2/intrinsics/intrinsics.h"
#include "c2/parse/expected_classes.h"
#include "jit/blackholes.h"
#include "jit/view/call_targets.h"
#include "runtime/classes/dispatch.h"
#include "runtime/classes/event_names.h"
#include "runtime/classes/intrinsics.h"
#include "runtime/classes/known_classes.h"
#include "runtime/debugging/breakpoints.h"

namespace minispot::c2 {
namespace {

using Dispatch = CallSite::Dispatch;

// At a site with more than two classes, one with a smaller share is not worth a test of its own.
constexpr double kMinReceiverShare = 0.1;
constexpr double kExceptionProbability = 0.01;

Method* target_in(Class& receiver, const CallSite& call) {
  return target_in_class(receiver, *call.method, call.selector);
}

std::vector<Node*> with_receiver(Inputs arguments, Node* receiver) {
  std::vector<Node*> result(arguments.begin(), arguments.end());
  result[0] = receiver;
  return result;
}

Type result_type(const Method& method) {
  if (method.signature.result != BasicType::Reference) return Type::of(method.signature.result);
  return method.is_linker() ? Type::of(Kind::Ref) : Type::declared(declared_result_class_of(method));
}

// A profile is shared by all callers of its method, so it may name classes that cannot come here.
SeenClasses likely_receivers(const SeenClasses& seen, const CallSite& target, const Type& receiver) {
  SeenClasses likely{.others = seen.others};
  for (const SeenClasses::Row& row : seen.rows) {
    if (Type::exactly(row.klass).excludes(receiver)) continue;
    if (target_in(*row.klass, target) != nullptr) {
      likely.rows.push_back(row);
    } else {
      likely.others += row.count;
    }
  }
  return likely;
}

// Then escape analysis or load elimination may find out what it is.
bool comes_from_fresh_object(Node* value, int steps_left = 6) {
  value = value->unwrapped();
  if (value->is(Op::New)) return true;
  if (steps_left == 0) return false;
  if (value->is(Op::LoadField)) return comes_from_fresh_object(value->in(0), steps_left - 1);
  const bool is_open_call = value->is(Op::Call) && !value->call_site().is_settled;
  if (!is_open_call && !value->is(Op::Phi)) return false;
  return value->input_count() > (is_open_call ? 1 : 0) && comes_from_fresh_object(value->in(0), steps_left - 1);
}

bool freezes_fields(const Method& method) {
  const auto is_frozen = [](const Field& it) { return !it.is_static() && (it.access.is_final() || it.is_stable()); };
  return method.is_constructor() && std::ranges::any_of(method.holder->fields, is_frozen);
}

CallSite through_selector(Selector* selector) { return {selector->method, Dispatch::Interface, selector}; }

}  // namespace

Method* sole_target(Graph& graph, const CallSite& target, const Type& receiver) {
  Class* klass = receiver.klass;
  if (klass != nullptr && (receiver.exact || klass->is_array())) return target_in(*klass, target);
  Class* known = klass != nullptr && !klass->is_interface() ? klass : nullptr;
  const std::optional<Assumption> found =
      target_by_hierarchy(target.required_class(), known, *target.method, /*may_test=*/false);
  if (found) graph.assume(*found);
  return found ? found->target : nullptr;
}

std::optional<ObjectConstant> linker_constant(const Method& linker, Inputs arguments) {
  Node* handle_or_member = linker.kind == MethodKind::InvokeBasic ? arguments.front() : arguments.back();
  return handle_or_member->unwrapped()->constant_object();
}

double calls_per_entry(const ProfileView& profile, int bci) {
  if (profile.events() == 0) return 1;
  return static_cast<double>(profile.calls_at(bci)) / static_cast<double>(std::max<int64_t>(profile.invocations(), 1));
}

Node* Invocation::call(const CallLink& link, Inputs arguments) {
  switch (link.dispatch) {
    case minispot::Dispatch::Virtual: return call_virtual({link.method, Dispatch::Virtual}, arguments);
    case minispot::Dispatch::Interface: return call_virtual(through_selector(link.selector), arguments);
    default: return call_direct(*link.method, arguments);
  }
}

Node* Invocation::call(const CallSite& target, Inputs arguments) {
  return target.dispatch == Dispatch::Direct ? call_direct(*target.method, arguments) : call_virtual(target, arguments);
}

Node* Invocation::call_direct(Method& method, Inputs arguments) {
  if (!builder_.is_reachable()) return nullptr;
  if (method.is_linker()) return call_through_linker(method, arguments);
  graph_.heap().depend_on(*method.holder);  // A handle may drop the form that the compiler has found in it.
  if (const std::optional<Node*> result = build_intrinsic(*this, method, arguments)) return *result;
  if (is_blackhole(method) && !is_left_to_interpreter(method.body())) return swallow(method, arguments);

  // A call that the parser meets can wait, and be weighed against the others.
  const bool may_wait = is_being_parsed();
  if (may_wait && may_become_concatenation(builder_, method, arguments)) {
    graph_.heap().depend_on(method.body());
    emit_call({&method, Dispatch::Direct}, arguments);
    return arguments[0];  // what `append` returns; nobody takes a constructor's result
  }
  const InlineDecision decision = decide_inlining(
      builder_.compilation, {site_.state, site_.frequency * share_, /*may_try=*/!may_wait}, method, arguments);
  if (decision.verdict == Verdict::Always || (decision.verdict == Verdict::Worthwhile && !may_wait)) {
    report(method, true, decision.reason);
    return inline_body(method, arguments);
  }
  CallSite target = {&method, Dispatch::Direct};
  target.is_settled = decision.verdict == Verdict::Never && method.intrinsic == Intrinsic::None;
  if (target.is_settled) report(method, false, decision.reason);
  return emit_call(target, arguments);
}

Node* Invocation::inline_body(Method& method, Inputs arguments) {
  builder_.compilation.has_scoped_access |= method.hints.has(Hint::Scoped);
  if (method.is_synchronized()) builder_.checkpoint(before_);
  // The VM reads the context from the frame's state, so it has to be an object from the start.
  if (method.intrinsic == Intrinsic::ExecutePrivileged) let_escape(arguments.subspan(1, 1));
  MethodBody& body = method.body();
  graph_.heap().depend_on(body);
  Caller caller = site_;
  caller.frequency *= share_;
  Parser parser(builder_, body, caller);
  Node* result = parser.parse_inlined(arguments);
  charge_for_inlining(builder_.compilation, method, parser.bytes_parsed());
  if (freezes_fields(method)) builder_.add(Op::Freeze, {}, {arguments[0]->unwrapped()});
  return result;
}

Node* Invocation::swallow(const Method& blackhole, Inputs arguments) {
  report(blackhole, true, "(intrinsic)");
  graph_.heap().depend_on(blackhole.body());
  let_escape(arguments);
  return nullptr;
}

void Invocation::let_escape(Inputs values) {
  builder_.checkpoint(before_);
  for (Node* value : values) builder_.add(Op::Blackhole, {}, {value});
}

Node* Invocation::call_virtual(const CallSite& target, Inputs arguments) {
  if (Method* method = sole_target(graph_, target, arguments[0]->type)) return call_direct(*method, arguments);
  return call_by_profile(target, arguments);
}

//     x.f()   =>   x is exactly A ? A::f(x) : x is exactly B ? B::f(x) : x.f()
//
// If the profile has seen no other class, the last test is a guard, and no virtual call is left.
Node* Invocation::call_by_profile(const CallSite& target, Inputs arguments) {
  const FrameState frame(site_.state);
  Node* receiver = arguments[0];
  const SeenClasses seen = frame.profile().receivers_at(frame.bci());
  SeenClasses likely = likely_receivers(seen, target, receiver->type);
  Class* expected = expected_class_of(receiver);
  if (expected != nullptr && expected != likely.only_class() && target_in(*expected, target) != nullptr &&
      may_bet(TrapReason::CallersClass))
    return call_as_expected(*expected, target, arguments);

  std::vector<SeenClasses::Row>& rows = likely.rows;
  const double total = likely.total();
  const TrapReason reason = rows.size() == 1 ? TrapReason::ClassCheck : TrapReason::Bimorphic;
  const auto is_rare = [&](const SeenClasses::Row& row) { return row.count < kMinReceiverShare * total; };
  const bool is_complete =
      likely.others == 0 && may_bet(reason) && (rows.size() <= 2 || std::ranges::none_of(rows, is_rare));
  if (!is_complete) std::erase_if(rows, is_rare);
  receivers_ = seen;
  if (rows.empty()) return call_unprofiled(target, arguments);
  if (!(is_complete && rows.size() == 1) && may_await_class_of(receiver)) {
    CallSite waiting = target;
    waiting.awaits_class = true;
    return emit_call(waiting, arguments);
  }

  double remaining = total;
  Join results(builder_, site_.state);
  for (const SeenClasses::Row& row : rows) {
    Class& klass = *row.klass;
    graph_.heap().depend_on(klass);
    Node* is_that_class = graph_.has_type(receiver, Type::exactly(&klass));
    share_ = row.count / total;
    if (is_complete && &row == &rows.back()) {
      results.arrive(call_as(klass, builder_.guard(is_that_class, true, reason, before_), target, arguments));
      return results.finish();
    }
    const Fork fork = builder_.branch(is_that_class, std::min(row.count / remaining, 1 - Builder::kRarely));
    remaining -= row.count;
    builder_.continue_in(fork.if_true);
    results.arrive(call_as(klass, builder_.anchor(), target, arguments));
    builder_.continue_in(fork.if_false);
  }
  results.arrive(emit_virtual_call(target, arguments));
  return results.finish();
}

Node* Invocation::call_as_expected(Class& expected, const CallSite& target, Inputs arguments) {
  graph_.heap().depend_on(expected);
  Node* is_expected = graph_.has_type(arguments[0], Type::exactly(&expected));
  return call_as(expected, builder_.guard(is_expected, true, TrapReason::CallersClass, before_), target, arguments);
}

// A wrong guess would spend the budget on code that turns out to be dead.
bool Invocation::may_await_class_of(Node* receiver) const {
  return before_ != nullptr && builder_.compilation.may_await_classes && comes_from_fresh_object(receiver);
}

// An interface with one implementor is called as that class, behind a test.
Node* Invocation::call_unprofiled(const CallSite& target, Inputs arguments) {
  Class* implementor = target.selector != nullptr ? target.selector->named->implementor.load() : nullptr;
  if (implementor == nullptr || implementor->is_interface() || !may_bet(TrapReason::ClassCheck)) {
    return emit_virtual_call(target, arguments);
  }
  const Type type = Type::instance_of(implementor);
  Method* method = type.excludes(arguments[0]->type) ? nullptr : sole_target(graph_, target, type);
  if (method == nullptr) return emit_virtual_call(target, arguments);
  graph_.heap().depend_on(*implementor);
  Node* guard = builder_.guard(graph_.has_type(arguments[0], type), true, TrapReason::ClassCheck, before_);
  return call_direct(*method, with_receiver(arguments, graph_.pi(arguments[0], guard, type)));
}

Node* Invocation::call_as(Class& receiver_class, Node* guard, const CallSite& target, Inputs arguments) {
  Node* receiver = graph_.pi(arguments[0], guard, Type::exactly(&receiver_class));
  return call_direct(*target_in(receiver_class, target), with_receiver(arguments, receiver));
}

Node* Invocation::call_through_linker(Method& linker, Inputs arguments) {
  const std::optional<ObjectConstant> constant = linker_constant(linker, arguments);
  if (!constant) return emit_call({&linker, Dispatch::Direct}, arguments);
  HeapView& heap = graph_.heap();
  if (linker.kind == MethodKind::InvokeBasic) return call_direct(*heap.method_handle_entry(*constant), arguments);

  std::vector<Node*> passed(arguments.begin(), arguments.end() - 1);
  if (linker.kind == MethodKind::LinkToNative) return call_direct(heap.downcall_of(*constant), passed);
  Method& method = *heap.member_name_method(*constant);
  if (linker.kind == MethodKind::LinkToStatic) return call_direct(method, passed);
  if (!passed[0]->type.is_non_null()) {
    if (!may_bet(TrapReason::NullCheck))
      return emit_call({.method = &linker, .dispatch = Dispatch::Direct, .is_settled = true}, arguments);
    Node* guard = builder_.guard(graph_.is_null(passed[0]), false, TrapReason::NullCheck, before_);
    passed[0] = graph_.pi(passed[0], guard, Type::non_null());
  }
  if (linker.kind == MethodKind::LinkToSpecial) return call_direct(method, passed);
  const auto index = static_cast<uint32_t>(heap.member_name_index(*constant));
  if (index >= kMetadataRange.start) return call_virtual(through_selector(from_low_address<Selector>(index)), passed);
  return call_virtual({&method, Dispatch::Virtual}, passed);
}

Node* Invocation::emit_virtual_call(const CallSite& target, Inputs arguments) {
  if (!builder_.is_reachable()) return nullptr;
  report(*target.method, false, "virtual call");
  return emit_call(target, arguments);
}

Node* Invocation::emit_call(const CallSite& target, Inputs arguments) {
  builder_.checkpoint(before_);
  std::vector<Node*> inputs(arguments.begin(), arguments.end());
  inputs.push_back(site_.state);
  auto* kept = graph_.arena().make<CallSite>(target);
  if (target.method->intrinsic != Intrinsic::None) {
    const std::span<Knowledge> known = graph_.arena().make_array<Knowledge>(arguments.size());
    std::ranges::transform(arguments, known.begin(), &Node::knowledge);
    kept->arguments = known;
  }
  Node* call = builder_.add(Op::Call, result_type(*target.method), inputs, kept);
  const bool may_have_thrown = site_.parser == nullptr || site_.parser->has_seen_exception();
  if (builder_.is_reachable() && may_have_thrown && site_.expects_exceptions()) add_exception_edge();
  return call->kind() == Kind::Void ? nullptr : call;
}

void Invocation::add_exception_edge() {
  Block* from = builder_.take_block();
  Block* returned = graph_.add_block();
  Block* thrown = graph_.add_block();
  graph_.add_edge(from, returned, 1 - kExceptionProbability);
  graph_.add_edge(from, thrown, kExceptionProbability);
  builder_.continue_in(thrown);
  site_.throw_exception(builder_,
                        builder_.add(Op::CaughtException, Type::instance_of(known_class(KnownClass::Throwable)), {}));
  builder_.continue_in(returned);
}

void Invocation::report(const Method& callee, bool inlined, std::string_view reason) const {
  if (!wants<InlineDecided>() || builder_.compilation.is_trial()) return;
  std::vector<CodePosition> path;
  for (const Node* state = site_.state; state != nullptr; state = FrameState(state).caller()) {
    path.insert(path.begin(), event_position(FrameState(state).body(), FrameState(state).bci()));
  }
  std::vector<ReceiverCount> receivers;
  for (const auto& [klass, count] : receivers_.rows) receivers.push_back({klass->name, static_cast<uint32_t>(count)});
  minispot::report(
      InlineDecided{path, event_name(callee), inlined, reason, receivers, static_cast<uint64_t>(receivers_.total())});
}

}  // namespace minispot::c2
