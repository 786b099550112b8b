// What partial escape analysis knows at one point of the program.
//
// A reference has one of three forms: a real value; a VirtualObject, which was not allocated; or a Choice between a
// virtual object and a real value, which is what a merge of the two gives.
#pragma once

#include <map>
#include <vector>

#include "c2/ir/graph.h"

namespace minispot::c2 {

inline bool is_real(const Node* value) { return !value->is(Op::VirtualObject, Op::Choice); }

// Nulls are skipped.
bool are_all_real(std::span<Node* const> values);

// Any reference, seen as a Choice. A part that it lacks is null.
struct Alternatives {
  Node* selector = nullptr;  // an Int: 1 picks `object`, and 0 picks `real`
  Node* object = nullptr;
  Node* real = nullptr;
};

Alternatives alternatives_of(Graph& graph, Node* value);
// `if_virtual` where `selector` is 1, else `if_real`, which is a real value. The result is of `type`.
Node* choose(Graph& graph, Node* selector, Node* if_virtual, Node* if_real, const Type& type);
// The same, of two real values.
Node* pick(Graph& graph, Node* selector, Node* if_virtual, Node* if_real);
// The condition that `selector` picks the real value.
Node* picks_real(Graph& graph, Node* selector);

// What is the same about a virtual object at every point.
struct Virtual {
  Node* identity;  // its VirtualObject node
  std::span<Field* const> fields;
  size_t slot_count;
  Node* allocation = nullptr;                // null if a merge made it
  std::vector<const Virtual*> sources = {};  // the objects that the merge made it of
  double presence = 1;                       // below 1 if it exists on only this share of the paths

  Class& klass() const { return *identity->type.klass; }
  bool is_box() const { return identity->payload.as<MadeBy>() == MadeBy::ValueOf; }
  bool is_conditional() const { return presence < 1; }
  bool has_shape_of(const Virtual& other) const;
  Type slot_type(size_t slot) const;
  // The allocations that it may stand for.
  std::vector<Node*> origins() const;
};

struct Contents {
  std::vector<Node*> slots;
  int lock_depth = 0;

  bool operator==(const Contents&) const = default;
};

struct ById {
  bool operator()(const Node* a, const Node* b) const { return a->id < b->id; }
};

struct VirtualHeap {
  // What each node that was not real where it was defined stands for now.
  std::map<Node*, Node*, ById> bindings;
  std::map<Node*, Contents, ById> objects;  // by identity
  // A state that re-executes up to here. It has the objects as they were then, so virtual stores leave it valid.
  Node* restart_state = nullptr;

  // The virtual objects that `value` leads to, each after those that it refers to, but for cycles.
  std::vector<Node*> reachable_from(std::span<Node* const> values) const;
};

}  // namespace minispot::c2
