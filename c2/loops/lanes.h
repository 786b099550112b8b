// Turns the scalar expressions of a loop into vectors, in which each lane holds the value of one trip.
//
// Java computes bytes and shorts as ints. An expression is asked for in the lanes that its user needs, and stays in
// narrow ones as far as its low bits depend only on its operands' low bits. All vectors have the same number of
// meaningful lanes, their lowest, which the widest lane type decides.
#pragma once

#include <map>

#include "c2/loops/loop_values.h"
#include "c2/vectors/lane_operations.h"

namespace minispot::c2 {

class Lanes : public LaneOperations {
 public:
  Lanes(LoopValues& values, int vector_bytes)
      : LaneOperations(values.graph, vector_bytes), graph_(values.graph), values_(values) {}

  // The lane type that holds an array's elements.
  static BasicType lane_for(BasicType element);
  // For a load, or a phi of an inner loop.
  void set_vector(const Node* fixed, Node* vector);

  // All of these give null if the processor cannot do it, or if an operand is null.
  // Null also for what is neither loaded, nor affine, nor computed from such values.
  Node* of(Node* scalar, BasicType lane);
  Node* select(Node* condition, BasicType lane, Node* if_true, Node* if_false);
  // What `scalar` computes: it is under its Pis, and a phi where branches meet is a Select.
  Node* flattened(Node* scalar);

  // These three need all expressions to have been asked for.
  int count() const { return type().vector_bytes / widest_; }
  bool has_inductions() const { return !inductions_.empty(); }
  void place_inductions(Block* header, int trips_at_once, int first_trip = 0);
  // Whether no lane of such a vector is left over.
  bool fills_vector(BasicType lane) const { return size_of(lane) == widest_; }

 private:
  // An affine value as a vector. `phi` has its first input, and is in no block yet.
  struct Induction {
    Node* phi;
    Node* step;  // the scalar's
    BasicType lane;
  };

  Node* value_reaching(Node* phi, const Block* block);
  Node* build(Node* scalar, BasicType lane);
  Node* induction(const Affine& affine, BasicType lane);
  Node* low_bits(Node* scalar, BasicType lane);
  Node* full_width(Node* scalar, BasicType lane);
  Node* operation(Node* scalar, BasicType lane);
  Node* shift(Op op, BasicType lane, Node* vector, Node* count);
  Node* mask(Node* condition, BasicType lane);

  Graph& graph_;
  LoopValues& values_;
  std::map<std::pair<const Node*, BasicType>, Node*> known_;
  std::map<const Node*, Node*> given_;
  std::vector<Induction> inductions_;
  int widest_ = 1;  // bytes
};

}  // namespace minispot::c2
