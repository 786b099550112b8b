// What pop, dup, swap and their variants do to the slots of the operand stack.
#pragma once

#include <string_view>

#include "classfile/bytecodes.h"

namespace minispot {

struct StackShuffle {
  static constexpr int kMaxPopped = 4;

  int popped;
  // For each slot pushed, deepest first, a digit: the popped slot that it copies, where '0' is the deepest.
  std::string_view pushed;
};

constexpr bool is_shuffle(Bytecode op) { return Bytecode::pop <= op && op <= Bytecode::swap; }

constexpr StackShuffle shuffle_of(Bytecode op) {
  switch (op) {
    case Bytecode::pop: return {1, ""};
    case Bytecode::pop2: return {2, ""};
    case Bytecode::dup: return {1, "00"};
    case Bytecode::dup_x1: return {2, "101"};
    case Bytecode::dup_x2: return {3, "2012"};
    case Bytecode::dup2: return {2, "0101"};
    case Bytecode::dup2_x1: return {3, "12012"};
    case Bytecode::dup2_x2: return {4, "230123"};
    default: return {2, "10"};  // swap
  }
}

}  // namespace minispot
