#include "c2/escape/callee_effects.h"

#include <algorithm>
#include <optional>

#include "classfile/descriptor.h"
#include "classfile/stack_shuffle.h"
#include "jit/blackholes.h"
#include "jit/view/heap_view.h"
#include "runtime/classes/class.h"
#include "runtime/classes/dispatch.h"
#include "runtime/classes/intrinsics.h"
#include "runtime/classes/resolution.h"
#include "runtime/debugging/breakpoints.h"

namespace minispot::c2 {
namespace {

// For one compilation, with every repeat. Beyond this, everything escapes.
constexpr size_t kMaxBytesRead = 200'000;
constexpr size_t kMaxMethodsPerQuestion = 48;

std::optional<ArgumentEffects> effects_of_native(const CalleeEffects::Argument& argument) {
  switch (argument.method->intrinsic) {
    case Intrinsic::ObjectGetClass:
    case Intrinsic::ObjectHashCode:
    case Intrinsic::IdentityHashCode: return ArgumentEffects{};
    case Intrinsic::ObjectClone: return ArgumentEffects{.escaping = kContents};
    case Intrinsic::ArrayCopy: return ArgumentEffects{.escaping = argument.position == 0 ? kContents : Parts{0}};
    default: return std::nullopt;
  }
}

}  // namespace

// Follows the argument through one method. A slot holds the parts of the argument that it may refer to. Locals are
// not told apart by position in the code, so only the operand stack has a state for each block.
class ArgumentWalk {
 public:
  ArgumentWalk(CalleeEffects& callees, const CalleeEffects::Argument& argument, const MethodBody& body,
               const MethodFlow& flow)
      : callees_(callees),
        argument_(argument),
        body_(body),
        flow_(flow),
        locals_(body_.code.max_locals),
        stack_into_(flow.blocks().size()) {}

  ArgumentEffects run() {
    size_t slot = 0;
    for (const BasicType type : body_.method->signature.arguments().first(argument_.position)) slot += slots_of(type);
    locals_[slot] = kItself;
    while (std::exchange(has_grown_, false) && (effects_.escaping & kItself) == 0) {
      callees_.bytes_read_ += body_.code.bytecode().size();
      if (callees_.bytes_read_ > kMaxBytesRead) return kUnknownEffects;
      for (const FlowBlock* block : flow_.ordered()) walk(*block);
    }
    return (effects_.escaping & kItself) != 0 ? kUnknownEffects : effects_;
  }

 private:
  void walk(const FlowBlock& block) {
    stack_ = stack_into_[block.id];
    if (block.is_handler) stack_.resize(1);
    for (BytecodeCursor at(body_.code.bytecode(), block.start); at.bci() < block.end; at.advance()) step(at);
    for (const FlowBlock* successor : block.successors) {
      std::vector<Parts>& into = stack_into_[successor->id];
      into.resize(std::max(into.size(), stack_.size()));
      for (size_t i = 0; i < stack_.size(); i++) grow(into[i], stack_[i]);
    }
  }

  void grow(Parts& parts, Parts more) {
    has_grown_ |= (more & ~parts) != 0;
    parts |= more;
  }

  void step(const BytecodeCursor& at) {
    const auto [popped, pushed] = stack_effect(body_.pool(), body_.code, at.bci());
    if (std::cmp_greater(popped, stack_.size())) return void(effects_ = kUnknownEffects);  // unverified code
    const std::vector<Parts> operands(stack_.end() - popped, stack_.end());
    stack_.resize(stack_.size() - popped);
    if (is_shuffle(at.op())) {
      for (const char digit : shuffle_of(at.op()).pushed) stack_.push_back(operands[digit - '0']);
    } else {
      stack_.insert(stack_.end(), pushed, execute(at, operands));
    }
  }

  // Returns what the result may refer to.
  Parts execute(const BytecodeCursor& at, std::span<const Parts> operands) {
    using enum Bytecode;
    if (at.general_op() == aload) return locals_[at.local_index()];
    if (std::ranges::all_of(operands, [](Parts parts) { return parts == 0; })) return 0;
    if (is_invoke(at.op())) return call(at, operands);
    switch (at.general_op()) {
      case astore: grow(locals_[at.local_index()], operands[0]); return 0;
      case checkcast: return operands[0];
      case aaload: return kContents;
      case getfield: {
        const std::string_view descriptor = body_.pool().member_descriptor(at.pool_index());
        return type_of_descriptor(descriptor) == BasicType::Reference ? kContents : 0;
      }
      case areturn: effects_.returned |= operands[0]; return 0;
      case putfield:
      case putstatic:
      case aastore:
      case athrow: effects_.escaping |= operands.back(); return 0;
      default: return 0;  // tests, locks, and accesses to primitive elements
    }
  }

  Parts call(const BytecodeCursor& at, std::span<const Parts> operands) {
    const CallLink* link = peek_call(body_, at.bci());
    if (link != nullptr && (link->appendix != nullptr || link->method->is_linker())) link = nullptr;
    Parts result = 0;
    size_t slot = 0;
    for (int position = 0; slot < operands.size(); position++) {
      for (const Parts part : {kItself, kContents}) {
        if ((operands[slot] & part) != 0) result |= pass(link, position, part);
      }
      slot += link != nullptr ? slots_of(link->method->signature.types[position]) : 1;
    }
    return result;
  }

  Parts pass(const CallLink* link, int position, Parts part) {
    Class* exact = part == kItself ? argument_.exact : nullptr;
    Method* target = link != nullptr ? link->method : nullptr;
    if (target != nullptr && link->dispatch != Dispatch::Static && link->dispatch != Dispatch::Direct) {
      const bool is_known_receiver = position == 0 && exact != nullptr && exact->is_subtype_of(*target->holder);
      target = is_known_receiver ? select_method(*exact, *target) : nullptr;
    }
    const ArgumentEffects effects = target != nullptr ? callees_.estimate({target, position, exact}) : kUnknownEffects;
    const auto as_ours = [&](Parts parts) { return part == kItself || parts == 0 ? parts : kContents; };
    effects_.escaping |= as_ours(effects.escaping);
    return as_ours(effects.returned);
  }

  CalleeEffects& callees_;
  const CalleeEffects::Argument argument_;
  const MethodBody& body_;
  const MethodFlow& flow_;
  std::vector<Parts> locals_;
  std::vector<std::vector<Parts>> stack_into_;  // by FlowBlock::id
  std::vector<Parts> stack_;
  ArgumentEffects effects_;
  bool has_grown_ = true;
};

// Recursion starts from the best case, and all methods involved are read again until nothing grows.
ArgumentEffects CalleeEffects::on(const Argument& argument) {
  estimate(argument);
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (size_t i = 0; i < unsettled_.size(); i++) {
      const ArgumentEffects found = analyze(Argument(unsettled_[i]));
      ArgumentEffects& known = known_.at(unsettled_[i]);
      const ArgumentEffects before = known;
      known |= found;
      has_grown |= known != before;
    }
  }
  unsettled_.clear();
  return known_.at(argument);
}

ArgumentEffects CalleeEffects::estimate(const Argument& argument) {
  if (const auto known = known_.find(argument); known != known_.end()) return known->second;
  if (unsettled_.size() == kMaxMethodsPerQuestion) return kUnknownEffects;
  unsettled_.push_back(argument);
  return known_[argument];
}

ArgumentEffects CalleeEffects::analyze(const Argument& argument) {
  if (known_.at(argument).escaping == kUnknownEffects.escaping) return kUnknownEffects;
  if (is_blackhole(*argument.method)) return kUnknownEffects;
  if (!argument.method->has_bytecode()) return effects_of_native(argument).value_or(kUnknownEffects);
  const MethodBody& body = argument.method->body();
  if (is_left_to_interpreter(body)) return kUnknownEffects;
  heap_.depend_on(body);
  const MethodFlow*& flow = flows_[&body];
  if (flow == nullptr) flow = arena_.make<MethodFlow>(arena_, body.code);
  return ArgumentWalk(*this, argument, body, *flow).run();
}

}  // namespace minispot::c2
