// The instructions that end a block: conditional branches, switches and returns.
#include "c1/parser.h"

namespace minispot::c1 {
namespace {

// In the order of ifeq to ifle, and of if_icmpeq to if_icmple.
constexpr Condition kConditions[] = {Condition::Equal,        Condition::NotEqual, Condition::Less,
                                     Condition::GreaterEqual, Condition::Greater,  Condition::LessEqual};
// Up to this many cases of a switch are tested one by one.
constexpr int kMaxChainedCases = 3;

Condition condition_of(Bytecode op, Bytecode first) {
  return kConditions[static_cast<int>(op) - static_cast<int>(first)];
}

// A switch's edges are numbered as its profile's counters are.
constexpr int kDefaultEdge = 0;
constexpr int edge_of_case(int position) { return 1 + position; }

int edge_for_key(const SwitchTable& table, int64_t key) {
  for (int i = 0; i < table.case_count(); i++) {
    if (table.key(i) == key) return edge_of_case(i);
  }
  return kDefaultEdge;
}

int target_of_edge(const SwitchTable& table, int edge) {
  return edge == kDefaultEdge ? table.default_target() : table.target(edge - edge_of_case(0));
}

}  // namespace

void Parser::parse_conditional(Bytecode op) {
  if (op == Bytecode::ifnull || op == Bytecode::ifnonnull) {
    Value object = pop_reference();
    if (op == Bytecode::ifnull) {
      return branch(compare_references(Condition::Equal, object, fold_.null()), nullptr, object);
    }
    return branch(compare_references(Condition::NotEqual, object, fold_.null()), object);
  }
  if (op <= Bytecode::ifle) {
    return branch(fold_.compare(condition_of(op, Bytecode::ifeq), pop_int(), fold_.int_constant(0)));
  }
  // A reference takes one slot too.
  Value right = pop_int();
  Value left = pop_int();
  if (op <= Bytecode::if_icmple) return branch(fold_.compare(condition_of(op, Bytecode::if_icmpeq), left, right));
  branch(compare_references(condition_of(op, Bytecode::if_acmpeq), left, right));
}

Value Parser::compare_references(Condition condition, Value left, Value right) {
  auto decided = [&](bool is_same) { return fold_.int_constant(is_same == (condition == Condition::Equal)); };
  if (right->is_constant(0) && facts_.is_non_null(left)) return decided(false);
  if (left->is(Op::ObjectConstant) && right->is(Op::ObjectConstant)) {
    return decided(facts_.object_of(left) == facts_.object_of(right));
  }
  return fold_.compare(condition, left, right);
}

std::pair<Edge, Edge> Parser::open_branch_edges() {
  const BranchProfile* counts = profile_ != nullptr ? profile_->branch_at(at_.bci()) : nullptr;
  return {open_edge(*block_->successors[0], counts != nullptr ? &counts->taken : nullptr),
          open_edge(*block_->successors[1], counts != nullptr ? &counts->not_taken : nullptr)};
}

void Parser::branch(Value test, Value non_null_if_true, Value non_null_if_false) {
  if (test->is(Op::Constant)) {
    const bool is_taken = test->immediate != 0;
    const BranchProfile* counts = profile_ != nullptr ? profile_->branch_at(at_.bci()) : nullptr;
    if (counts != nullptr) count(is_taken ? &counts->taken : &counts->not_taken);
    return go_to(*block_->successors[is_taken ? 0 : 1]);
  }
  const auto [taken, not_taken] = open_branch_edges();
  if (non_null_if_true != nullptr && has_one_edge(*taken.target)) facts_.note_non_null(non_null_if_true, taken.block);
  if (non_null_if_false != nullptr && has_one_edge(*not_taken.target)) {
    facts_.note_non_null(non_null_if_false, not_taken.block);
  }
  lir_.branch(test, taken.block, not_taken.block);
  close_edge(taken);
  close_edge(not_taken);
}

// instanceof; ifeq  =>  branches on null and on the class, with no 0 or 1 between them.
bool Parser::branch_on_instance_of(Value object, Class& klass) {
  const BytecodeCursor next(body_.code.bytecode(), at_.next_bci());
  if (next.bci() != block_->last_bci || (next.op() != Bytecode::ifeq && next.op() != Bytecode::ifne)) return false;
  at_ = next;
  const auto [taken, not_taken] = open_branch_edges();
  const Edge& is_instance = next.op() == Bytecode::ifne ? taken : not_taken;
  const Edge& is_not = next.op() == Bytecode::ifne ? not_taken : taken;
  if (!facts_.is_non_null(object)) {
    Block* non_null = new_block();
    lir_.branch(fold_.is_zero(object), is_not.block, non_null);
    start(non_null);
  }
  lir_.branch(is_subtype(object, fold_.metadata(&klass)), is_instance.block, is_not.block);
  if (has_one_edge(*is_instance.target)) facts_.note_instance(object, klass, is_instance.block);
  close_edge(taken);
  close_edge(not_taken);
  return true;
}

void Parser::parse_switch() {
  Value key = pop_int();
  const SwitchTable table = at_.switch_table();
  const int case_count = table.case_count();
  auto target_of = [&](int edge) -> const FlowBlock& { return flow_.block_at(target_of_edge(table, edge)); };
  auto counter_of = [&](int edge) { return profile_ ? profile_->switch_counts_at(at_.bci()) + edge : nullptr; };
  if (key->is(Op::Constant) || case_count == 0) {
    const int edge = edge_for_key(table, key->immediate);
    return go_to(target_of(edge), counter_of(edge));
  }

  std::span<Edge> edges = arena_.make_array<Edge>(1 + case_count);
  for (int edge = 0; edge <= case_count; edge++) edges[edge] = open_edge(target_of(edge), counter_of(edge));
  if (table.is_dense() && case_count > kMaxChainedCases) {
    jump_through_table(key, edges);
  } else {
    search_cases(key, edges, 0, case_count);
  }
  for (const Edge& edge : edges) close_edge(edge);
}

void Parser::jump_through_table(Value key, std::span<const Edge> edges) {
  const SwitchTable table = at_.switch_table();
  const int case_count = table.case_count();
  Value index = fold_.binary(Op::Sub, key, fold_.int_constant(table.key(0)));
  Block* in_range = new_block();
  Value is_outside = fold_.compare(Condition::AboveEqual, index, fold_.int_constant(case_count));
  lir_.branch(is_outside, edges[kDefaultEdge].block, in_range);
  start(in_range);
  std::span<Block*> targets = arena_.make_array<Block*>(case_count);
  for (int i = 0; i < case_count; i++) targets[i] = edges[edge_of_case(i)].block;
  lir_.table_switch(index, targets);
}

// A binary search of the cases from `first` up to, and without, `end`.
void Parser::search_cases(Value key, std::span<const Edge> edges, int first, int end) {
  auto compare_to = [&](Condition condition, int position) {
    return lir_.compare(condition, key, fold_.int_constant(at_.switch_table().key(position)));
  };
  auto try_first = [&](Block* otherwise) {
    lir_.branch(compare_to(Condition::Equal, first), edges[edge_of_case(first)].block, otherwise);
  };
  if (end - first == 1) return try_first(edges[kDefaultEdge].block);
  Block* rest = new_block();
  if (end - first <= kMaxChainedCases) {
    try_first(rest);
    start(rest);
    return search_cases(key, edges, first + 1, end);
  }
  const int middle = (first + end) / 2;
  Block* lower = new_block();
  lir_.branch(compare_to(Condition::Less, middle), lower, rest);
  start(lower);
  search_cases(key, edges, first, middle);
  start(rest);
  search_cases(key, edges, middle, end);
}

void Parser::parse_return(Bytecode op) {
  if (std::ssize(frame_.monitors) != method_lock_count()) return leave_to_interpreter(state_before());
  const BasicType type = method_.signature.result;
  Value result = op == Bytecode::return_ ? nullptr : fold_.narrow(type, pop(type));
  if (method_.is_synchronized()) unlock_newest();
  if (caller_ == nullptr) return lir_.return_value(result);

  returns_.push_back({lir_.current(), result, table_.versions()});
  const bool is_only_return = returns_.size() == 1 && waiting_joins_ == 0;
  if (is_only_return && lir_.current()->frequency == entry_frequency_) return;
  if (after_returns_ == nullptr) after_returns_ = lir_.new_block(entry_frequency_);
  lir_.jump(after_returns_);
}

// Leaves the builder after the inlined call, if that can return. Null for no result.
Value Parser::merge_returns() {
  if (returns_.empty()) return nullptr;
  if (after_returns_ != nullptr) start(after_returns_);
  table_.set_versions(returns_.front().versions);
  for (const Return& one : returns_) table_.merge_versions(one.versions);
  Value first = returns_.front().result;
  if (first == nullptr || returns_.size() == 1) return first;
  Value phi = lir_.phi(after_returns_, first->type);
  for (const Return& one : returns_) lir_.set_phi_input(phi, one.from, one.result);
  return facts_.note_source(phi, {.method = &method_});
}

}  // namespace minispot::c1
