// The nodes and blocks of C2's graph. Effects and control stand in basic blocks, in order; pure values float.
// Only the Graph (graph.h) makes and rewires them. ops.h says what the inputs and the payload of each operation are.
#pragma once

#include <optional>
#include <span>

#include "base/arena.h"
#include "c2/ir/payload.h"
#include "jit/view/heap_view.h"

namespace minispot::lir {
struct SourcePosition;
}

namespace minispot::c2 {

struct Block;
struct Loop;

// What a sweep for dead nodes reads stands together, at the start.
class Node {
  ArenaVector<Node*> inputs_;
  uint32_t mark_ = 0;  // the last sweep that found it needed
  bool dead_ = false;
  bool has_dead_use_ = false;
  bool numbered_ = false;

 public:
  Op op;
  uint32_t id;  // dense, below Graph::node_limit()
  Node* next = nullptr;
  Block* block = nullptr;  // null if the node floats or is not placed yet
  Node* previous = nullptr;
  Type type;
  Payload payload;
  const lir::SourcePosition* position = nullptr;  // the bytecode that it came from, if a log wants to know

  bool is(auto... any_of) const { return ((op == any_of) || ...); }
  bool has(uint32_t traits) const { return has_any(op, traits); }
  bool is_fixed() const { return has(kFixed); }
  bool is_new() const { return is(Op::New, Op::NewArray); }
  bool is_lock_operation() const { return is(Op::MonitorEnter, Op::MonitorExit, Op::Relock); }
  bool is_dead() const { return dead_; }
  // A pure node is numbered until its inputs change.
  bool is_numbered() const { return numbered_; }
  Kind kind() const { return type.kind; }

  std::span<Node* const> inputs() const { return inputs_; }
  Node* in(size_t index) const { return inputs_[index]; }
  size_t input_count() const { return inputs_.size(); }
  // One entry for each input that names this node, in no order. Editing the graph changes it, so copy it to edit.
  // A floating node that has lost its uses stays among its inputs' uses until Graph::remove_dead_nodes.
  std::span<Node* const> uses() const { return uses_; }

  // For kHasState.
  Node* state() const { return inputs_.back(); }
  // The inputs without the state.
  std::span<Node* const> operands() const { return inputs().first(input_count() - (has(kHasState) ? 1 : 0)); }

  // The commonest payloads.
  int64_t bits() const { return payload.as<Bits>().value; }
  const MemoryAccess& memory() const { return payload.as<MemoryAccess>(); }
  CallSite& call_site() const { return *payload.as<CallSite*>(); }
  const Type& tested_type() const { return *payload.as<TypeTest>().type; }
  bool expected() const { return payload.as<Expectation>().outcome; }

  bool is_constant() const { return op == Op::Constant; }
  // The value of an Int or Long constant.
  std::optional<int64_t> integer() const {
    return is_constant() && is_integer(kind()) ? std::optional(bits()) : std::nullopt;
  }
  bool is_constant(int64_t value) const { return integer() == value; }
  // Whether it is `x op c`, for a constant c.
  bool has_constant_operand(Op other) const { return is(other) && in(1)->is_constant(); }
  // The value of a Float or Double constant.
  std::optional<double> real() const;
  // Of a constant Class pointer, else null.
  Class* constant_class() const { return is_constant() ? reinterpret_cast<Class*>(bits()) : nullptr; }
  // Of a constant Ref that is not null.
  std::optional<ObjectConstant> constant_object() const {
    if (!is_constant() || kind() != Kind::Ref || bits() == 0) return std::nullopt;
    return ObjectConstant{static_cast<uint32_t>(bits())};
  }

  // See c2/parse/expected_classes.h.
  bool expects_class() const { return is(Op::Pi) && payload.as<Narrowing>().expected_class != nullptr; }
  // The value under any Pi nodes. Two nodes are the same value if this is the same.
  Node* unwrapped() {
    Node* node = this;
    while (node->is(Op::Pi)) node = node->in(0);
    return node;
  }

  // Whether it is an object of a known size that this code makes.
  bool is_fresh();
  Knowledge knowledge() { return {type.klass, type.exact, unwrapped()->is_constant()}; }

  // The memory that it may read and write. What orders memory, such as a lock or a volatile load, writes `any`.
  // A safepoint that writes nothing itself writes `written_by_collector`.
  Location reads() const;
  Location writes() const;
  // Whether it stores a reference, by which another thread may come to see what earlier stores have left.
  bool publishes() const;
  bool is_ordered() const { return std::holds_alternative<MemoryAccess>(payload) && memory().ordered; }
  // Whether executing it a second time could be noticed.
  bool has_side_effect() const { return has(kWrites) || is_ordered(); }
  bool is_removable_if_unused() const { return !is_fixed() || (has(kRemovable) && !is_ordered()); }

  bool has_exception_edge() const;
  // Where the value of a fixed node is first available: for a call with an exception edge, its normal successor.
  Block* defining_block() const;

 private:
  friend class Graph;
  friend class minispot::Arena;
  Node(Arena& arena, Op operation, uint32_t number) : inputs_(arena), op(operation), id(number), uses_(arena) {}

  ArenaVector<Node*> uses_;
};

// Of a load or a store, scalar or vector, with a second input: whether that is an offset in bytes, and not an index.
inline bool is_raw(const Node* access) { return access->in(1)->kind() == Kind::Long; }

// Walks a block's fixed nodes. The current node may be removed or moved, and nodes may be inserted before it.
class NodeRange {
 public:
  struct Iterator {
    Node* current;
    Node* following;

    Node* operator*() const { return current; }
    void operator++() { *this = starting_at(following); }
    bool operator==(const Iterator& other) const { return current == other.current; }
  };

  explicit NodeRange(Node* first) : first_(first) {}
  Iterator begin() const { return starting_at(first_); }
  Iterator end() const { return starting_at(nullptr); }

 private:
  static Iterator starting_at(Node* node) { return {node, node != nullptr ? node->next : nullptr}; }

  Node* first_;
};

// After Graph::analyze, no edge goes from a block with several successors to one with several predecessors.
struct Block {
  Block(Arena& arena, uint32_t number)
      : id(number), predecessors(arena), successors(arena), probabilities(arena), phis(arena), dominated(arena) {}

  uint32_t id;                       // dense, below Graph::block_limit()
  ArenaVector<Block*> predecessors;  // in the order of the phis' inputs
  ArenaVector<Block*> successors;
  ArenaVector<double> probabilities;  // one for each successor; they sum to 1
  ArenaVector<Node*> phis;
  Node* first = nullptr;
  Node* last = nullptr;  // ends the block: kEnds, or a Call with an exception edge

  // The rest is set by Graph::analyze.
  uint32_t order = 0;    // its place in Graph::blocks()
  double frequency = 0;  // runs for each entry of the compiled method
  Loop* loop = nullptr;  // the innermost that holds it
  Block* dominator = nullptr;
  ArenaVector<Block*> dominated;  // the children in the dominator tree, in order
  uint32_t dominator_depth = 0;
  uint32_t tree_begin = 0;  // the subtree's interval in a preorder walk of the dominator tree
  uint32_t tree_end = 0;

  NodeRange nodes() const { return NodeRange(first); }
  size_t index_of_predecessor(const Block* predecessor) const;
  // A block dominates itself.
  bool dominates(const Block* other) const { return tree_begin <= other->tree_begin && other->tree_begin < tree_end; }
  bool is_loop_header() const;
};

Block* common_dominator(Block* a, Block* b);

// One input of a node, and where a fixed user needs it: for a phi, at the end of the predecessor that gives it.
struct UseSite {
  Node* user;
  size_t index;

  Node* value() const { return user->in(index); }
  Block* block() const { return user->is(Op::Phi) ? user->block->predecessors[index] : user->block; }
  Node* position() const { return user->is(Op::Phi) ? block()->last : user; }
};

// Every loop is reducible: the parser copies blocks to make it so, also for on-stack replacement. A header has two
// predecessors, the preheader and the latch, and each of these ends in a Goto. Graph::analyze makes Loops anew.
struct Loop {
  static constexpr size_t kEntry = 0;  // indices into the header's predecessors, and into the inputs of its phis
  static constexpr size_t kBack = 1;

  Loop(Arena& arena, Block* head) : header(head), children(arena) {}

  Block* header;
  Loop* parent = nullptr;
  ArenaVector<Loop*> children;
  std::span<Block* const> blocks;  // a stretch of Graph::blocks(), with those of inner loops; the header is first

  Block* preheader() const { return header->predecessors[kEntry]; }
  Block* latch() const { return header->predecessors[kBack]; }
  bool contains(const Block* block) const { return block->order - header->order < blocks.size(); }
  bool runs_on_every_trip(const Block* block) const { return block->dominates(latch()); }
  bool is_left_from(const Block* block) const;
  // The header's. Null once the loop is known to be short.
  Node* poll() const;
};

}  // namespace minispot::c2
