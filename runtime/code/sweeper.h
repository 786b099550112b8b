// Frees compiled code that can never run again, and decides what code means to a major collection.
//
// Code that has a frame is a root: it keeps its object constants and the classes that it names. Other code keeps
// nothing. It is freed when it is out of use, or when one of its constants or classes has died. A suspended frame
// counts through code_keepers.h.
#pragma once

#include <unordered_set>

#include "heap/mutator.h"

namespace minispot {

struct CompiledMethod;

// Lives within one stop of the world.
class CodeSweep {
 public:
  CodeSweep();

  void visit_strong_constants(RefVisitor visitor) const;
  void visit_weak_constants(RefVisitor visitor);
  // Those of running methods, and of the classes that their code assumes things of.
  void for_each_group_in_use(FunctionRef<void(RootGroup&)> action) const;

  void free_dead_code() const;

 private:
  std::unordered_set<const CompiledMethod*> lost_a_constant_;
};

// For a compile thread, before it starts on a method. Stops the world to sweep if much code is out of use, or the cache
// is nearly full. Then the oldest code goes too, and what is still hot is compiled again.
// False if the method has to wait: when hot code does not fit, making room at once would leave time for nothing else.
[[nodiscard]] bool make_room_for_code();

}  // namespace minispot
