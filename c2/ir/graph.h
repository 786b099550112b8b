// C2's graph: makes nodes, folding and value-numbering the pure ones, and is the only one to rewire nodes and blocks.
//
// A pure node may be computed anywhere below its inputs. What could fault says so by its inputs: it takes a Pi that
// proves its object non-null, or a `guard`. So a check that is found needless hands its uses to an Anchor or to the
// check that implies it (`remove_guard`), and a node whose inputs are all loop-invariant may always leave the loop.
#pragma once

#include <initializer_list>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "c2/ir/node.h"
#include "runtime/code/assumptions.h"

namespace minispot::c2 {

// A list of inputs, from braces or from any contiguous container.
struct Inputs : std::span<Node* const> {
  using span::span;
  Inputs(std::span<Node* const> nodes) : span(nodes) {}
  Inputs(std::initializer_list<Node*> nodes) : span(nodes.begin(), nodes.size()) {}
};

class Graph {
 public:
  Graph(Arena& arena, HeapView& heap);

  Arena& arena() const { return arena_; }
  HeapView& heap() const { return heap_; }
  Block* entry() const { return entry_; }
  uint32_t node_limit() const { return static_cast<uint32_t>(nodes_.size()); }
  uint32_t block_limit() const { return block_limit_; }
  Node* node(uint32_t id) const { return nodes_[id]; }  // perhaps dead
  // The source position of the nodes that are made from now on. A copy has that of its original.
  void set_position(const lir::SourcePosition* position) { position_ = position; }
  const lir::SourcePosition* position() const { return position_; }

  // Constants.
  Node* int_constant(int32_t value) { return integer_constant(Kind::Int, value); }
  Node* long_constant(int64_t value) { return integer_constant(Kind::Long, value); }
  Node* integer_constant(Kind kind, int64_t value);  // truncates to the kind
  Node* real_constant(Kind kind, double value);
  Node* constant_from_bits(Kind kind, int64_t bits);
  Node* pointer_constant(const void* pointer) { return long_constant(reinterpret_cast<intptr_t>(pointer)); }
  Node* object_constant(ObjectConstant object);
  Node* constant(const Constant& value);
  Node* zero(Kind kind);  // 0, 0.0 or null
  // How many levels of a constant array's elements never change once they are not zero, as @Stable promises.
  int& stable_dimensions(ObjectConstant array) { return stable_dimensions_[array.index]; }

  // What the code relies on without checking.
  void assume(const Assumption& assumption);
  std::span<const Assumption> assumptions() const { return assumptions_; }

  // Pure nodes. The result may be any node with that value: a constant, an input, or one made before.
  Node* make(Op op, Inputs inputs, const Payload& payload = {});
  // With a constant of the kind of `x`, or a shift's count.
  Node* make(Op op, Node* x, int64_t constant);
  Node* pi(Node* value, Node* guard, const Type& type);
  Node* has_type(Node* object, const Type& type);
  Node* negated(Node* condition) { return make(Op::Not, {condition}); }
  Node* is_null(Node* object) { return make(Op::Equal, {object, zero(Kind::Ref)}); }
  Node* convert(Node* value, Kind to) { return make(Op::Convert, {value}, basic_type_of(to)); }
  // For a pure operation whose type does not follow from its inputs, such as one on vectors. It is not folded.
  Node* make_typed(Op op, const Type& type, Inputs inputs, const Payload& payload = {});

  // A new fixed or kUnique node, not folded. A fixed one must then be placed.
  Node* create(Op op, const Type& type, Inputs inputs, const Payload& payload = {});
  // A node like `original` on other inputs: by `create` if that is fixed or unique, else by `make`.
  Node* copy(const Node* original, Inputs inputs);
  // A second node for the value of a pure one, which value numbering does not join with it.
  Node* duplicate(const Node* node) { return allocate(node->op, node->type, node->inputs(), node->payload); }
  // `inputs` may be short, and be completed by `add_input`.
  Node* add_phi(Block* block, const Type& type, Inputs inputs);

  // For a phi from `create`, whose block was not certain when it was made.
  Node* place_phi(Block* block, Node* phi);

  // Placing fixed nodes. Each returns the node.
  Node* append(Block* block, Node* node);  // to a block that has no end yet
  Node* prepend(Block* block, Node* node);
  Node* insert_before(Node* position, Node* node);
  Node* create_before(Node* position, Op op, const Type& type, Inputs inputs, const Payload& payload = {}) {
    return insert_before(position, create(op, type, inputs, payload));
  }
  // Takes a node out of its block, to be placed again. It keeps its inputs and its uses.
  void unlink(Node* node);

  // Rewiring. The nodes affected are folded and numbered again by the next `simplify`, not at once.
  void set_input(Node* node, size_t index, Node* input);
  void add_input(Node* node, Node* input);
  void remove_input(Node* node, size_t index);
  void replace_uses(Node* node, Node* replacement);
  // Replaces all uses, and then removes.
  void replace(Node* node, Node* replacement);
  // Deletes a node, which no live node may use once the pass ends.
  void remove(Node* node);
  // Deletes a Guard that cannot fail. `reason` is the fixed node below which that is so; null means where it stands.
  void remove_guard(Node* guard, Node* reason = nullptr);
  // An Anchor at the start of `block`, for what is known there. Not for loop headers and exception edges' blocks.
  Node* anchor_at(Block* block);
  Node* anchor_before(Node* position) { return create_before(position, Op::Anchor, {}, {}); }

  // Control. All of these leave the results of `analyze` stale.
  Block* add_block();
  // If `to` has phis, the caller gives each another input.
  void add_edge(Block* from, Block* to, double probability = 1);
  // Also drops the inputs that the edge gave to phis.
  void remove_edge(Block* from, size_t successor_index);
  // The edge keeps its place in `from`, and becomes the last into `to`; the old target's phis lose their inputs.
  void redirect_edge(Block* from, size_t successor_index, Block* to);
  void end_with_goto(Block* from, Block* to);
  void end_with_if(Block* from, Node* condition, Block* if_true, Block* if_false, double probability_true);
  // Turns the end of `block` into a Goto to that successor.
  void keep_only_successor(Block* block, size_t successor_index);
  // Deletes `first` and all after it in its block, with the block's edges. The caller gives the block a new end.
  void cut_from(Node* first);
  // Moves `first` and all after it, with the edges out, to a new block. The old block is left without an end.
  Block* split_before(Node* first);
  // Puts a new block, which holds just a Goto, on an edge.
  Block* split_edge(Block* from, size_t successor_index);
  // Appends the only successor of `block`, which has no other predecessor, to it.
  void absorb_successor(Block* block);

  // Deletes unreachable blocks, splits critical edges, gives each loop a preheader and one latch, and computes the
  // order, dominators, loops and frequencies. Does nothing if control has not changed. Every pass starts with its
  // results valid; a pass that changes control calls it again before it reads them.
  void analyze();
  // For a pass that has changed only probabilities.
  void control_changed() { analyzed_ = false; }
  // In reverse postorder, with the blocks of each loop together.
  std::span<Block* const> blocks() const { return blocks_; }
  // Outer loops come before those inside them.
  std::span<Loop* const> loops() const { return loops_; }
  // The fixed nodes of these operations, in the order of the blocks. No phis.
  std::vector<Node*> find_all(std::initializer_list<Op> ops) const;

  // Deletes all that no effect or control needs, cycles of phis too. Afterwards every list of uses is exact.
  void remove_dead_nodes();
  // All nodes but the constants, as of the last `remove_dead_nodes`, and those made since. Some may have died since.
  std::span<Node* const> recent_nodes() const { return recent_nodes_; }
  // The live nodes, as of the last `remove_dead_nodes`, and those made since.
  uint32_t size() const { return node_limit() - dead_count_; }

  // For `simplify`: folds and numbers a pure node again after its inputs changed, and narrows its type.
  // Returns the node to use instead, or itself.
  Node* refold(Node* node);
  // For the verifier: whether a rule still applies to the node. It leaves the node as it is.
  bool would_fold(const Node* node);

 private:
  friend class ControlAnalysis;
  struct SameValue {
    size_t operator()(const Node* node) const;
    bool operator()(const Node* a, const Node* b) const;
  };

  Node* allocate(Op op, const Type& type, Inputs inputs, const Payload& payload);
  void forget_number(Node* node);
  void mark_dead(Node* node);
  static void add_use(Node* input, Node* user);
  void mark_needed_nodes();
  void drop_use(Node* input, Node* user);
  void detach_predecessor(Block* block, const Block* predecessor);
  void move_successors(Block* from, Block* to);

  Arena& arena_;
  HeapView& heap_;
  std::vector<Assumption> assumptions_;
  std::unordered_map<uint32_t, int> stable_dimensions_;
  std::vector<Node*> nodes_;
  std::vector<Node*> recent_nodes_;
  uint32_t sweep_count_ = 0;
  bool may_have_unused_ = false;
  std::unordered_set<Node*, SameValue, SameValue, ArenaAllocator<Node*>> numbered_;
  Node* probe_;  // stands for a node that is looked up before it is made
  const lir::SourcePosition* position_ = nullptr;
  uint32_t dead_count_ = 0;
  uint32_t block_limit_ = 0;
  std::vector<Block*> all_blocks_;  // those not yet found unreachable
  Block* entry_;
  bool analyzed_ = false;
  std::vector<Block*> blocks_;
  std::vector<Loop*> loops_;
};

// The nodes made in its lifetime have the source position of `origin`.
class PositionScope {
 public:
  PositionScope(Graph& graph, const Node* origin) : graph_(graph), outer_(graph.position()) {
    graph.set_position(origin->position);
  }
  PositionScope(const PositionScope&) = delete;
  ~PositionScope() { graph_.set_position(outer_); }

 private:
  Graph& graph_;
  const lir::SourcePosition* outer_;
};

}  // namespace minispot::c2
