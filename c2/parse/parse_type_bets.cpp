// Bets that objects have the classes that the profile has seen, at casts, type tests and invokedynamic.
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
Node* Parser::bet_on_class(Node* object, Class* klass) {
  if (klass == nullptr || Type::exactly(klass).excludes(object->type) || !may_bet(TrapReason::ClassCheck))
    return object;
  graph_.heap().depend_on(*klass);
  const Type exact = Type::exactly(klass).or_null();
  return narrow(object, builder_.guard(graph_.has_type(object, exact), true, TrapReason::ClassCheck, state()), exact);
}

// Two comparisons are quicker than a search among a class's interfaces, and they decide a call that follows too.
Node* Parser::bet_on_two_classes(Node* object, const TypeProfile& seen, Class& interface) {
  const int likelier = seen.rows[0].count >= seen.rows[1].count ? 0 : 1;
  Class* first = seen.class_at(likelier);
  Class* second = seen.class_at(1 - likelier);
  const auto passes = [&](const Class* klass) { return klass != nullptr && klass->is_subtype_of(interface); };
  if (!passes(first) || !passes(second) || !object->type.is_non_null() || !may_bet(TrapReason::Bimorphic))
    return object;
  graph_.heap().depend_on(*first);
  graph_.heap().depend_on(*second);
  const double share = static_cast<double>(seen.rows[likelier].count) / static_cast<double>(seen.total());
  const Fork fork =
      builder_.branch(graph_.has_type(object, Type::exactly(first)), std::min(share, 1 - Builder::kRarely));
  Join passed(builder_);
  passed.arrive_from(fork.if_true);
  builder_.continue_in(fork.if_false);
  builder_.guard(graph_.has_type(object, Type::exactly(second)), true, TrapReason::Bimorphic, state());
  passed.arrive();
  passed.finish();
  return narrow(object, nullptr, Type::instance_of(&interface));
}

// Bets that an object which is about to be tested is like those that the profile has seen.
Node* Parser::with_profiled_type(Node* object, Class& tested) {
  if (profile_ == nullptr) return object;
  const Type type = Type::instance_of(&tested);
  const TypeProfile seen = *profile_->types_at(at_.bci());
  const bool is_decided = type.or_null().contains(object->type) || type.excludes(object->type);
  if (seen.total() < kMinTypeSamples || is_decided) return object;
  if (seen.null_seen == 0) object = bet_on_non_null(object);
  if (seen.rows[0].count == seen.total()) return bet_on_class(object, seen.class_at(0));
  return tested.is_interface() && seen.others == 0 ? bet_on_two_classes(object, seen, tested) : object;
}

// The method handles behind an invokedynamic are shared, so only its own profile knows what they are given.
void Parser::bet_on_argument_classes(std::span<Node*> arguments) {
  if (profile_ == nullptr || profile_->call_at(at_.bci())->count() < kMinTypeSamples) return;
  int position = 0;
  for (Node*& argument : arguments) {
    if (argument->kind() != Kind::Ref || position == CallProfile::kArguments) continue;
    const SeenType seen = profile_->call_at(at_.bci())->arguments[position++];
    if (seen.only_class() == nullptr || argument->type.exact) continue;
    argument = bet_on_class(seen.null_seen() ? argument : bet_on_non_null(argument), seen.only_class());
  }
}

}  // namespace minispot::c2
