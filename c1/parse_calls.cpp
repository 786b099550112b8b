// The invoke instructions: finds the callee where that can be known, and otherwise selects it at run time.
#include "base/flags.h"
#include "c1/parser.h"
#include "c1/runtime.h"
#include "classfile/descriptor.h"
#include "runtime/classes/dispatch.h"
#include "runtime/classes/hierarchy.h"
#include "runtime/classes/known_classes.h"
#include "runtime/classes/method_handles.h"
#include "runtime/classes/resolution.h"

namespace minispot::c1 {
namespace {

PoolUse use_of_invoke(Bytecode op) {
  switch (op) {
    case Bytecode::invokevirtual: return PoolUse::InvokeVirtual;
    case Bytecode::invokespecial: return PoolUse::InvokeSpecial;
    case Bytecode::invokestatic: return PoolUse::InvokeStatic;
    default: return PoolUse::InvokeInterface;
  }
}

bool is_callable(const Method* method) { return method != nullptr && (method->has_bytecode() || method->is_native()); }

// A linker passes on whatever it is given, so code that never runs may not fit its target.
bool fits(const Call& call) {
  const Signature& signature = call.callee->signature;
  auto has_type = [](Value argument, BasicType type) { return argument->type == lir::type_of(type); };
  return lir::type_of(signature.result) == lir::type_of(call.result) &&
         std::ranges::equal(call.arguments, signature.arguments(), has_type);
}

// Whether C2 could inline it, and find a call or a type test there.
bool may_gain_by_classes(const Method& callee) {
  if (!callee.has_bytecode() || callee.body().code.length > flags.FreqInlineSize) return false;
  for (BytecodeCursor at(callee.body().code.bytecode()); !at.done(); at.advance()) {
    if (is_invoke(at.op()) || at.op() == Bytecode::checkcast || at.op() == Bytecode:: instanceof) return true;
  }
  return false;
}

template <typename Function>
const void* address_of_leaf(Function* function) {
  return reinterpret_cast<const void*>(function);
}

}  // namespace

void Parser::parse_invoke() {
  const std::string_view descriptor = body_.pool().member_descriptor(at_.pool_index());
  const CallLink* link = known_link();
  const bool appends = link != nullptr ? link->appendix != nullptr : has_appendix();
  const std::span<Value> arguments = pop_arguments(descriptor, appends);
  if (link == nullptr) return call_unlinked(arguments, return_type(descriptor), appends);
  if (appends) arguments.back() = fold_.object(link->appendix);
  call_linked(*link, {link->method, arguments, return_type(descriptor)});
}

const CallLink* Parser::known_link() {
  const CallLink* link = peek_call(body_, at_.bci());
  if (link == nullptr || !compilation_.is_portable()) return link;
  // Appendices, and methods that no class declares lie elsewhere in each run.
  const Method& method = *link->method;
  const bool is_plain =
      link->appendix == nullptr && link->required_receiver == nullptr && (is_callable(&method) || method.is_abstract());
  return is_plain && may_rely_on_member(*method.holder, method.is_static()) ? link : nullptr;
}

// With room for the appendix at the end.
std::span<Value> Parser::pop_arguments(std::string_view descriptor, bool has_appendix) {
  const int slot_count = parameter_slots(descriptor) + has_receiver(at_.op());
  frame_.top -= slot_count;
  const std::span<Value> slots = frame_.slots.subspan(frame_.top, slot_count);
  std::span<Value> arguments = arena_.make_array<Value>(slot_count + has_appendix);
  const auto end = std::remove_copy(slots.begin(), slots.end(), arguments.begin(), nullptr);
  return arguments.first(end - arguments.begin() + has_appendix);
}

// Whether the instruction will get one when it is linked.
bool Parser::has_appendix() const {
  if (at_.op() != Bytecode::invokevirtual) return at_.op() == Bytecode::invokedynamic;
  const PoolView& pool = body_.pool();
  const std::string_view name = pool.member_name(at_.pool_index());
  const std::string_view named = pool.class_name(pool.member_class_index(at_.pool_index()));
  for (const KnownClass handle : {KnownClass::MethodHandle, KnownClass::VarHandle}) {
    if (named != name_of(handle)) continue;
    return name != "invokeBasic" && find_signature_polymorphic(*known_class(handle), name) != nullptr;
  }
  return false;
}

// Without the appendix. `callee` is null unless it is known.
void Parser::profile_call(std::span<const Value> arguments, bool depends_on_receiver, const Method* callee) {
  if (profile_ == nullptr) return;
  CallProfile& site = *profile_->call_at(at_.bci());
  depends_on_receiver ? lir_.profile_type(&site.receivers, arguments.front(), /*may_be_null=*/false)
                      : count(&site.direct);
  const bool is_dynamic = at_.op() == Bytecode::invokedynamic;
  if (!is_dynamic && callee != nullptr && !may_gain_by_classes(*callee)) return;
  int number = -1;
  for (Value argument : arguments) {
    if (argument->type != Type::Ref || ++number >= CallProfile::kArguments) continue;
    const bool is_known = (number == 0 && depends_on_receiver) || facts_.exact_class_of(argument) != nullptr;
    if (is_dynamic || !is_known) lir_.profile_seen_type(&site.arguments[number], argument);
  }
}

// The instruction's CallLink, found when it runs.
Value Parser::load_link() {
  if (at_.op() != Bytecode::invokedynamic) return linked_word(use_of_invoke(at_.op()));
  Value body = fold_.metadata(&body_);
  Value bci = fold_.int_constant(at_.bci());
  return link_if_zero(lir_.call_leaf(address_of_leaf(find_dynamic_link), Type::Int, {body, bci}));
}

void Parser::call_unlinked(std::span<Value> arguments, BasicType result, bool appends) {
  const Bytecode op = at_.op();
  Value link = load_link();
  Value callee = nullptr;
  if (has_receiver(op)) {
    check_null(arguments.front());
    callee = lir_.call_leaf(address_of_leaf(select_linked_method), Type::Int, {link, fold_.class_of(arguments[0])});
    leave_to_interpreter_if(fold_.is_zero(callee));
  } else {
    callee = lir_.load(BasicType::Int, {link, offsetof(CallLink, method)});
  }
  const bool depends_on_receiver = op == Bytecode::invokevirtual || op == Bytecode::invokeinterface;
  profile_call(arguments.first(arguments.size() - appends), depends_on_receiver, nullptr);
  if (appends) arguments.back() = load_root({link, offsetof(CallLink, appendix)});
  call_selected(callee, {nullptr, arguments, result});
}

void Parser::call_linked(const CallLink& link, const Call& call) {
  const bool is_bound = link.dispatch == Dispatch::Static || link.dispatch == Dispatch::Direct;
  Value receiver = link.dispatch != Dispatch::Static ? call.arguments.front() : nullptr;
  if (at_.op() == Bytecode::invokestatic) ensure_initialized(*link.method->holder);
  Method* callee = is_bound ? link.method : devirtualize(link, receiver);
  if (receiver != nullptr) check_null(receiver);
  // Right after the null check, which it then makes implicit.
  Value klass = callee == nullptr ? fold_.class_of(receiver) : nullptr;
  if (link.required_receiver != nullptr) {
    check_receiver_type(receiver, *link.required_receiver);
  }
  profile_call(call.arguments.first(call.arguments.size() - (link.appendix != nullptr)), !is_bound, callee);
  if (callee != nullptr) return call_bound({callee, call.arguments, call.result});
  report_inlining(*link.method, false, "no static binding");
  Value selected = link.dispatch == Dispatch::Virtual ? lir_.find_virtual(klass, vtable_index_of(link))
                                                      : find_in_itable(klass, *link.selector);
  call_selected(selected, call);
}

// A selector lies elsewhere in each run, so portable code takes it from the link, and probes as dispatch.h says.
Value Parser::find_in_itable(Value klass, const Selector& known) {
  if (!compilation_.is_portable()) return lir_.find_interface(klass, known);
  const auto load = [&](Value base, int32_t offset) { return lir_.load(BasicType::Int, {base, offset}); };
  Value selector = load(load_link(), offsetof(CallLink, selector));
  Value hash = load(selector, offsetof(Selector, hash));
  Value index = lir_.binary(Op::And, hash, load(klass, offsetof(Class, itable_mask)));
  lir_.compiler_fence();
  Value table = load(klass, offsetof(Class, itable));
  // As one word, since another thread may be filling it.
  Value entry = lir_.load(BasicType::Long, {table, 0, index, sizeof(ItableEntry)});
  Value target = lir_.convert(Type::Int, lir_.binary(Op::UnsignedShr, entry, fold_.int_constant(32)));
  return replace_rarely(target, lir_.compare(Condition::NotEqual, lir_.convert(Type::Int, entry), selector), [&] {
    return lir_.call_leaf(address_of_leaf(lookup_interface_target), Type::Int, {klass, selector});
  });
}

// The verifier lets any object pass for an interface. The interpreter throws the error.
void Parser::check_receiver_type(Value receiver, const Class& required) {
  leave_to_interpreter_if(fold_.is_zero(is_subtype(receiver, fold_.metadata(&required))));
}

// Null if the callee depends on the receiver.
Method* Parser::devirtualize(const CallLink& link, Value receiver) {
  Class* exact = facts_.exact_class_of(receiver);
  if (exact == nullptr) return compilation_.is_portable() ? nullptr : assume_target(link, receiver);
  const Class& required = link.dispatch == Dispatch::Interface ? *link.selector->named : *link.method->holder;
  if (!exact->is_linked() || !exact->is_subtype_of(required)) return nullptr;
  Method* target = select_method(*exact, *link.method);
  return is_callable(target) ? target : nullptr;
}

// Code that counts is soon replaced, so it risks being thrown away only to inline.
Method* Parser::assume_target(const CallLink& link, Value receiver) {
  Edition& user = *body_.edition;
  Class* context = peek_class(user, user.pool().member_class_index(at_.pool_index()));
  if (context == nullptr || context->is_array()) return nullptr;
  Class* known = facts_.class_of(receiver);
  if (known != nullptr && !known->is_array() && known->is_subtype_of(*context)) context = known;
  if (!context->is_linked() || (context->is_interface() && compilation_.counts())) return nullptr;

  Method* target = unique_target(*context, *link.method);
  if (target == nullptr || (compilation_.counts() && !why_not_inline(target->body()).empty())) return nullptr;
  if (context->is_interface()) {
    check_null(receiver);
    check_receiver_type(receiver, *context);
  }
  const Assumption assumption = Assumption::unique_method(*context, *link.method, *target);
  if (std::ranges::count(compilation_.assumptions, assumption) == 0) compilation_.assumptions.push_back(assumption);
  return target;
}

void Parser::call_bound(const Call& call) {
  if (call.callee->is_linker()) {
    if (const std::optional<Call> linked = look_through_linker(call)) return call_bound(*linked);
  }
  if (!compilation_.is_portable() && call.callee->holder->root_group != root_.method_.holder->root_group) {
    compilation_.heap.depend_on(*call.callee->holder);
  }
  if (try_intrinsic(call) || try_inline(call)) return;
  finish_call(call, call_directly(call));
}

// A direct call is listed in its callee, which portable code may find unloaded.
Value Parser::call_directly(const Call& call) {
  const lir::State* state = state_in_call();
  const Type result = lir::type_of(call.result);
  return compilation_.is_portable()
             ? lir_.call_method(fold_.metadata(call.callee), result, call.arguments, state, landing_pad())
             : lir_.call_direct(call.callee, result, call.arguments, state, landing_pad());
}

// invokeBasic on a constant handle, or linkTo* with a constant member, is a call of a known method.
std::optional<Call> Parser::look_through_linker(const Call& call) {
  const MethodKind kind = call.callee->kind;
  const bool takes_member = kind != MethodKind::InvokeBasic;
  const ObjectConstant constant = facts_.object_of(takes_member ? call.arguments.back() : call.arguments.front());
  HeapView& heap = compilation_.heap;
  const Class& expected = *known_class(takes_member ? KnownClass::MemberName : KnownClass::MethodHandle);
  if (constant.is_null() || !heap.class_of(constant).is_subtype_of(expected)) return std::nullopt;

  Method* target = takes_member ? heap.member_name_method(constant) : heap.method_handle_entry(constant);
  const Call linked{target, call.arguments.first(call.arguments.size() - takes_member), call.result};
  if (!is_callable(target) || !fits(linked)) return std::nullopt;
  if (kind >= MethodKind::LinkToVirtual && !target->is_statically_bound()) return std::nullopt;
  if (!target->is_static()) check_null(linked.arguments.front());
  return linked;
}

void Parser::call_selected(Value callee, const Call& call) {
  const lir::State* state = state_in_call();
  finish_call(call, lir_.call_method(callee, lir::type_of(call.result), call.arguments, state, landing_pad()));
}

void Parser::finish_call(const Call& call, Value result) {
  table_.note_call();
  if (call.result == BasicType::Void) return;
  const bool has_declared_result = call.callee != nullptr && call.callee->signature.result == call.result;
  push(has_declared_result ? facts_.note_source(result, {.method = call.callee}) : result);
}

}  // namespace minispot::c1
