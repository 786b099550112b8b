// What a method that is not inlined may do with one of its arguments, from its bytecode and that of its callees.
//
//     static Link f(Link a) { cache = a.next; return a; }      the contents of `a` escape, and it is itself returned
//
// The answer holds on all paths, and until one of the methods is redefined: a call is followed only if it is statically
// bound, or if its receiver is the argument and the exact class of that is known. Whatever is not modelled escapes.
// After HotSpot's BCEscapeAnalyzer.
#pragma once

#include <map>

#include "base/arena.h"
#include "classfile/flow.h"

namespace minispot {
struct Class;
struct Method;
struct MethodBody;
class HeapView;
}  // namespace minispot

namespace minispot::c2 {

// A set of these two.
using Parts = uint8_t;
inline constexpr Parts kItself = 1;
inline constexpr Parts kContents = 2;  // all that can be reached from its fields or elements

struct ArgumentEffects {
  Parts escaping = 0;  // stored anywhere, thrown, or given to unknown code
  Parts returned = 0;

  void operator|=(const ArgumentEffects& more) {
    escaping |= more.escaping;
    returned |= more.returned;
  }
  bool operator==(const ArgumentEffects&) const = default;
};

inline constexpr ArgumentEffects kUnknownEffects = {.escaping = kItself | kContents};

class CalleeEffects {
 public:
  struct Argument {
    Method* method;
    int position;  // the receiver is 0
    Class* exact;  // may be null

    auto operator<=>(const Argument&) const = default;
  };

  CalleeEffects(Arena& arena, HeapView& heap) : arena_(arena), heap_(heap) {}

  ArgumentEffects on(const Argument& argument);

 private:
  friend class ArgumentWalk;

  // What is known so far. It may still grow.
  ArgumentEffects estimate(const Argument& argument);
  ArgumentEffects analyze(const Argument& argument);

  Arena& arena_;
  HeapView& heap_;
  std::map<Argument, ArgumentEffects> known_;
  std::map<const MethodBody*, const MethodFlow*> flows_;
  std::vector<Argument> unsettled_;
  size_t bytes_read_ = 0;
};

}  // namespace minispot::c2
