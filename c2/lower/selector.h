// Instruction selection: writes a scheduled graph as LIR. It chooses addresses, and the forms of tests and checks; the
// back end then folds loads and compares into their users.
//
// Flags do not last, so a condition is written again at each branch, guard and select that uses it. Pointers to
// metadata are Longs in the graph and fit an Int, which is how they are loaded and compared.
#pragma once

#include <optional>

#include "c2/ir/pass.h"
#include "c2/lower/debug_states.h"
#include "c2/lower/schedule.h"
#include "jit/lir/builder.h"

namespace minispot::c2 {

lir::Type lir_type_of(const Type& type);
// The LIR operation with the same inputs and meaning, if there is one.
std::optional<lir::Op> lir_op_of(Op op);

class InstructionSelector {
 public:
  InstructionSelector(Compilation& compilation, lir::Graph& code);

  void run(const Schedule& schedule, std::span<Block* const> layout);

 private:
  // select_control.cpp
  void receive_arguments();
  void select_block(Block* block, std::span<Node* const> nodes);
  lir::Value select(Node* node);
  void select_end(Node* end);
  void jump(const Block* from, const Block* to);
  void select_switch(const Node* node);
  void select_guard(const Node* guard);
  void branch_on(Node* condition, lir::Block* if_true, lir::Block* if_false);
  lir::Value select_call(const Node* call);
  lir::Value select_runtime_call(const Node* call);
  lir::Value select_leaf_call(const Node* call);
  lir::Block* new_local_block();
  lir::Block* start_of(const Block* block) const { return starts_[block->order]; }
  const lir::State* state_of(const Node* node);

  // select_values.cpp
  lir::Value value(Node* node);
  std::vector<lir::Value> values(std::span<Node* const> nodes);
  lir::Value metadata(Node* pointer);
  lir::Value select_pure(Node* node);
  lir::Value select_arithmetic(const Node* node, lir::Op op);
  lir::Value select_conversion(const Node* node);
  lir::Value select_vector(const Node* node);
  lir::Value select_lanewise(const Node* node);
  lir::Value test(Node* condition);
  lir::Value compare(lir::Condition condition, const Node* node);
  lir::Value null_test(Node* object);
  lir::Value class_test(const Node* has_type);
  lir::Value type_test_by_branches(Node* has_type);
  static bool needs_branches(const Node* condition);

  // select_memory.cpp
  lir::Value select_load(const Node* load);
  void select_store(const Node* store);
  lir::Value select_atomic(const Node* node);
  void select_array_copy(const Node* copy);
  lir::Value select_allocation(Node* allocation);
  lir::Value select_stack_allocation(Node* allocation);
  lir::Value initialize_on_stack(const Node* allocation, lir::Value frame);
  lir::Value allocate_in_heap(const Node* allocation);
  lir::Value load_class(Node* object);
  lir::Value load_immutable(const Node* load);
  void relock(Node* object);
  lir::Address address_of(const Node* access);
  lir::Address element_address(Node* array, Node* index, BasicType element);
  lir::Address raw_address(Node* base, Node* offset);

  const CompileRequest& request_;
  Graph& graph_;
  lir::Builder builder_;
  DebugStates states_;
  std::vector<lir::Value> values_;   // by node id
  std::vector<lir::Block*> starts_;  // by Block::order
  std::vector<lir::Value> arguments_;
  const Block* block_ = nullptr;
  const Node* newest_object_ = nullptr;           // allocated with no safepoint since: it needs no card marks
  std::vector<const Node*> newest_object_after_;  // by Block::order
};

}  // namespace minispot::c2
