// Bets that objects have the classes that the profile has seen, at casts, type tests and calls.
#include <algorithm>

#include "c2/ir/features.h"
#include "c2/parse/expected_classes.h"
#include "c2/parse/parser.h"

namespace minispot::c2 {
namespace {

constexpr uint32_t kMinTypeSamples = 20;

}  // namespace

Node* Parser::bet_on_non_null(Node* object) {
  if (object->type.is_non_null() || !may_bet(TrapReason::NullCheck)) return object;
  return narrow(object, builder_.guard(graph_.is_null(object), false, TrapReason::NullCheck, state()),
                Type::non_null());
}

// Null passes too. `klass` may be null, and then no bet is made.
Node* Parser::bet_on_class(Node* object, Class* klass, TrapReason reason) {
  if (klass == nullptr || Type::exactly(klass).excludes(object->type) || !c2::may_bet(state(), reason)) return object;
  graph_.heap().depend_on(*klass);
  const Type exact = Type::exactly(klass).or_null();
  return narrow(object, builder_.guard(graph_.has_type(object, exact), true, reason, state()), exact);
}

// Two comparisons are quicker than a search among a class's interfaces, and they decide a call that follows too.
Node* Parser::bet_on_two_classes(Node* object, const SeenClasses& seen, Class& interface) {
  const auto passes = [&](const SeenClasses::Row& row) { return row.klass->is_subtype_of(interface); };
  if (!std::ranges::all_of(seen.rows, passes) || !object->type.is_non_null() || !may_bet(TrapReason::Bimorphic))
    return object;
  for (const SeenClasses::Row& row : seen.rows) graph_.heap().depend_on(*row.klass);
  const Fork fork = builder_.branch(graph_.has_type(object, Type::exactly(seen.rows[0].klass)),
                                    std::min(seen.rows[0].count / seen.total(), 1 - Builder::kRarely));
  Join passed(builder_);
  passed.arrive_from(fork.if_true);
  builder_.continue_in(fork.if_false);
  builder_.guard(graph_.has_type(object, Type::exactly(seen.rows[1].klass)), true, TrapReason::Bimorphic, state());
  passed.arrive();
  passed.finish();
  return narrow(object, nullptr, Type::instance_of(&interface));
}

// Bets that an object which is about to be tested is like those that the profile has seen.
Node* Parser::with_profiled_type(Node* object, Class& tested) {
  const Type type = Type::instance_of(&tested);
  const SeenClasses seen = profile_.operands_at(at_.bci());
  const bool is_decided = type.or_null().contains(object->type) || type.excludes(object->type);
  if (seen.total() < kMinTypeSamples || is_decided) return object;
  if (!seen.null_seen) object = bet_on_non_null(object);
  Class* expected = expected_class_of(object);
  if (expected != nullptr && expected != seen.only_class())
    return bet_on_class(object, expected, TrapReason::CallersClass);
  if (seen.only_class() != nullptr) return bet_on_class(object, seen.only_class());
  const bool has_two = seen.rows.size() == 2 && seen.others == 0;
  return tested.is_interface() && has_two ? bet_on_two_classes(object, seen, tested) : object;
}

// The method handles behind an invokedynamic are sure to need the classes. Other callees bet if they do.
void Parser::use_argument_profile(std::span<Node*> arguments) {
  if (profile_.calls_at(at_.bci()) < kMinTypeSamples || !builder_.is_reachable()) return;
  Class* receiver = profile_.receivers_at(at_.bci()).only_class();
  int number = 0;
  for (Node*& argument : arguments) {
    if (argument->kind() != Kind::Ref) continue;
    const SeenType seen = profile_.argument_at(at_.bci(), number);
    Class* klass = number++ == 0 && receiver != nullptr ? receiver : seen.only_class();
    if (klass == nullptr || argument->type.exact) continue;
    if (at_.op() == Bytecode::invokedynamic) {
      argument = bet_on_class(seen.null_seen() ? argument : bet_on_non_null(argument), klass);
    } else if (is_on(Feature::ArgumentProfiles)) {
      argument = expecting_class(builder_, argument, *klass);
    }
  }
}

}  // namespace minispot::c2
