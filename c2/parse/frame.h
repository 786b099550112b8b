// The parser's picture of an interpreter frame: which node is in each slot.
#pragma once

#include <vector>

#include "c2/ir/pass.h"

namespace minispot::c2 {

// A long or a double is followed by a null slot. Popping leaves the slots as they were, so until a bytecode pushes its
// result, the state from before it can still be made.
struct Frame {
  std::vector<Node*> locals;
  std::vector<Node*> stack;
  size_t depth = 0;
  std::vector<Node*> monitors;

  static size_t slots_of(const Node* value) { return bits_of(value->kind()) == 64 ? 2 : 1; }

  void push(Node* value) {
    stack[depth++] = value;
    if (slots_of(value) == 2) stack[depth++] = nullptr;
  }
  Node* pop() {
    if (stack[--depth] == nullptr) depth--;
    return stack[depth];
  }

  Node* local(size_t index) const {
    if (locals[index] == nullptr) throw Declined{"reads a local that is not set"};
    return locals[index];
  }
  void set_local(size_t index, Node* value) {
    locals[index] = value;
    if (slots_of(value) == 2) locals[index + 1] = nullptr;
  }

  void replace(const Node* value, Node* narrowed) {
    for (std::vector<Node*>* slots : {&locals, &stack}) {
      for (Node*& slot : *slots) {
        if (slot == value) slot = narrowed;
      }
    }
  }
};

}  // namespace minispot::c2
