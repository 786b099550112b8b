#include "c2/opt/known_facts.h"

#include "c2/ir/fold.h"

namespace minispot::c2 {
namespace {

constexpr int kMaxNotesSearched = 24;
constexpr int kRangeDepth = 2;

bool compares_integers(const Node* condition) {
  return condition->is(Op::Equal, Op::Less, Op::Below) && is_integer(condition->in(0)->kind());
}

}  // namespace

void KnownFacts::walk(const Graph& graph, FunctionRef<void(Block*)> visit) {
  newest_note_.assign(graph.node_limit(), kNone);
  lengths_.assign(graph.node_limit(), nullptr);
  struct Pending {
    Block* block;
    size_t fact_count;
  };
  for (std::vector<Pending> pending = {{graph.entry(), 0}}; !pending.empty();) {
    const auto [block, fact_count] = pending.back();
    pending.pop_back();
    forget_down_to(fact_count);
    const Node* branch = block->predecessors.size() == 1 ? block->predecessors[0]->last : nullptr;
    if (branch != nullptr && branch->is(Op::If))
      learn({branch->in(0), block == branch->block->successors[0], nullptr, block});
    visit(block);
    for (Block* child : block->dominated) pending.push_back({child, facts_.size()});
  }
}

// One node for all that are the same value, whatever checks they are tied to.
Node* KnownFacts::subject_of(Node* value) {
  value = value->unwrapped();
  if (!value->is(Op::ArrayLength) || value->in(0)->unwrapped()->id >= lengths_.size()) return value;
  Node*& first = lengths_[value->in(0)->unwrapped()->id];
  if (first == nullptr) first = value;
  return first;
}

const KnownFacts::Note* KnownFacts::newest_note(Node* value) {
  const Node* subject = subject_of(value);
  if (subject->id >= newest_note_.size() || newest_note_[subject->id] == kNone) return nullptr;
  return &notes_[newest_note_[subject->id]];
}

void KnownFacts::note(Node* value, const Type& type) {
  const Node* subject = subject_of(value);
  if (subject->is_constant() || subject->id >= newest_note_.size()) return;
  const int fact = static_cast<int>(facts_.size()) - 1;
  const Note* last = newest_note(value);
  Note note = {subject->id, newest_note_[subject->id], fact, last != nullptr ? last->type : subject->type,
               last != nullptr ? last->type_fact : kNone};
  if (const Type both = note.type.intersect(type); !both.is_empty() && !both.contains(note.type)) {
    note.type = both;
    note.type_fact = fact;
  }
  newest_note_[subject->id] = static_cast<int>(notes_.size());
  notes_.push_back(note);
}

void KnownFacts::learn(const Fact& fact) {
  Node* condition = fact.condition;
  if (condition->is_constant()) return;
  if (condition->is(Op::Not)) return learn({condition->in(0), !fact.outcome, fact.guard, fact.block});
  facts_.push_back(fact);
  Node* x = condition->in(0);
  if (compares_integers(condition)) return learn_ranges(condition, fact.outcome);
  if (condition->is(Op::HasType)) {
    const Type& tested = condition->tested_type();
    if (fact.outcome) return note(x, tested);
    return note(x, tested.may_be_null ? Type::non_null() : x->type);  // null would have passed
  }
  Node* y = condition->in(1);
  if (x->kind() == Kind::Ref && fact.outcome) {
    note(x, y->type);
    return note(y, x->type);
  }
  note(x, y->type.is_null() ? Type::non_null() : x->type);
  note(y, y->type);
}

void KnownFacts::learn_ranges(Node* comparison, bool outcome) {
  const auto given = comparison->is(Op::Equal)  ? ranges::given_equal
                     : comparison->is(Op::Less) ? ranges::given_less
                                                : ranges::given_below;
  const ranges::Operands left =
      given(known_range(comparison->in(0), kRangeDepth), known_range(comparison->in(1), kRangeDepth), outcome);
  note(comparison->in(0), Type::of(left.a));
  note(comparison->in(1), Type::of(left.b));
}

void KnownFacts::forget_down_to(size_t count) {
  for (; !notes_.empty() && notes_.back().fact >= static_cast<int>(count); notes_.pop_back()) {
    newest_note_[notes_.back().subject] = notes_.back().previous;
  }
  facts_.resize(count);
}

template <typename Test>
const Fact* KnownFacts::find_fact(Node* value, Test test) {
  const Note* note = newest_note(value);
  for (int searched = 0; note != nullptr && searched < kMaxNotesSearched; searched++) {
    if (test(facts_[note->fact])) {
      rely_on(note->fact);
      return &facts_[note->fact];
    }
    note = note->previous != kNone ? &notes_[note->previous] : nullptr;
  }
  return nullptr;
}

Type KnownFacts::known_type(Node* value) {
  const Note* note = newest_note(value);
  if (note == nullptr) return value->type;
  const Type both = value->type.intersect(note->type);
  if (both.is_empty()) return value->type;
  rely_on(note->type_fact);
  return both;
}

IntRange KnownFacts::known_range(Node* value, int depth) {
  const IntRange own = known_type(value).range;
  const Node* node = value->unwrapped();
  const bool is_binary_arithmetic = node->op >= Op::Add && node->op <= Op::Max && node->input_count() >= 2;
  if (depth == 0 || !is_binary_arithmetic) return own;
  const std::optional<IntRange> computed =
      infer_range(node->op, known_range(node->in(0), depth - 1), known_range(node->in(1), depth - 1));
  const IntRange both = computed ? own.intersect(*computed) : own;
  return both.is_empty() ? own : both;
}

Type KnownFacts::type_of(Node* value) {
  reason_ = kNone;
  reason_suffices_ = false;
  return known_type(value);
}

std::optional<bool> KnownFacts::decide(Node* condition) {
  reason_ = kNone;
  if (condition->is_constant()) return !condition->is_constant(0);
  if (condition->is(Op::Not)) {
    const std::optional<bool> opposite = decide(condition->in(0));
    return opposite ? std::optional(!*opposite) : std::nullopt;
  }
  const std::optional<bool> repeated = repeat_of(condition);
  reason_suffices_ = repeated.has_value();
  if (repeated) return repeated;
  if (compares_integers(condition)) return decide_integers(condition);
  return condition->in(0)->kind() == Kind::Ref ? decide_objects(condition) : std::nullopt;
}

std::optional<bool> KnownFacts::repeat_of(Node* condition) {
  Node* x = condition->in(0);
  const Fact* same = find_fact(x->is_constant() ? condition->inputs().back() : x, [&](const Fact& fact) {
    const Node* known = fact.condition;
    if (known->op != condition->op) return false;
    if (known->is(Op::HasType)) {
      const Type& tested = known->tested_type();
      return fact.outcome ? condition->tested_type().contains(tested) : tested.contains(condition->tested_type());
    }
    if (known->payload != condition->payload) return false;
    if (is_same(known->in(0), x) && is_same(known->in(1), condition->in(1))) return true;
    return known->has(kCommutes) && is_same(known->in(1), x) && is_same(known->in(0), condition->in(1));
  });
  if (same != nullptr) return same->outcome;
  const auto proves_an_object = [&](const Fact& fact) {
    return fact.outcome && fact.condition->is(Op::HasType) && fact.condition->tested_type().is_non_null();
  };
  const bool is_null_test = condition->is(Op::Equal) && condition->in(1)->type.is_null();
  return is_null_test && find_fact(x, proves_an_object) != nullptr ? std::optional(false) : std::nullopt;
}

std::optional<bool> KnownFacts::decide_objects(Node* condition) {
  const Type x = known_type(condition->in(0));
  const Type other = condition->is(Op::HasType) ? condition->tested_type() : known_type(condition->in(1));
  if (x.excludes(other)) return false;
  if (condition->is(Op::HasType) ? other.contains(x) : x.is_null() && other.is_null()) return true;
  return std::nullopt;
}

std::optional<bool> KnownFacts::decide_integers(Node* condition) {
  Node* x = condition->in(0);
  Node* y = condition->in(1);
  const IntRange x_range = known_range(x, kRangeDepth);
  if (const std::optional<bool> outcome = compare_ranges(condition->op, x_range, known_range(y, kRangeDepth))) {
    return outcome;
  }
  if (condition->is(Op::Below)) return x_range.is_non_negative() && is_less(x, y) ? std::optional(true) : std::nullopt;
  if (is_less(x, y)) return condition->is(Op::Less);
  return is_less(y, x) ? std::optional(false) : std::nullopt;
}

bool KnownFacts::is_less(Node* x, Node* y) {
  const auto says_so = [&](const Fact& fact) {
    const Node* known = fact.condition;
    const bool is_signed = known->is(Op::Less) || (known->is(Op::Below) && known->in(1)->type.range.is_non_negative());
    return fact.outcome && is_signed && is_same(known->in(0), x) && is_same(known->in(1), y);
  };
  if (find_fact(x, says_so) != nullptr) return true;
  // a - c < y, if a <= y and the subtraction does not wrap.
  Node* sum = x->unwrapped();
  if (!sum->is(Op::Add) || sum->in(1)->integer().value_or(0) >= 0) return false;
  return !ranges::add_may_overflow(known_range(sum->in(0), 0), sum->in(1)->type.range) && is_at_most(sum->in(0), y);
}

bool KnownFacts::is_at_most(Node* x, Node* y) {
  const auto says_so = [&](const Fact& fact) {
    const Node* known = fact.condition;
    return !fact.outcome && known->is(Op::Less) && is_same(known->in(0), y) && is_same(known->in(1), x);
  };
  return is_same(x, y) || find_fact(x, says_so) != nullptr || is_less(x, y);
}

}  // namespace minispot::c2
