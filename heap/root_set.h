// The roots that the runtime owns. The heap adds its own: global handles, root groups and pending references.
#pragma once

#include "heap/mutator.h"

namespace minispot {

class RootSet {
 public:
  virtual ~RootSet() = default;

  // A collection may call this twice. Objects can be read, at their old addresses, only before the visitor saw them.
  virtual void visit_strong(RefVisitor visitor) = 0;
  // The visitor clears the slots of dead objects.
  virtual void visit_weak(RefVisitor visitor) = 0;
  // The groups of classes that must stay though no object refers to them, such as those of running methods.
  virtual void for_each_group_in_use(FunctionRef<void(RootGroup&)> action) = 0;
};

}  // namespace minispot
